// What the file and command sources make of a line.
import { stripVTControlCharacters } from 'node:util';
import { Script, createContext } from 'node:vm';
import { messageOf } from '../../../shared/errors';
import type { MonitorEvent } from '../../../shared/monitors';
import { InputError } from '../../input-error';
import type { Line } from './lines';

/** Of a longer line, only the start is filtered and delivered. */
export const MAX_LINE_BYTES = 64 * 1024;
const TITLE_CHARS = 80;
const FILTER_TIMEOUT_MS = 2000;

export type LineFilter = (lines: readonly Line[]) => Line[];

/** Keeps the lines that the regular expression matches in any letter case, without their colours. Never blank ones. */
export function lineFilter(filter: string | undefined): LineFilter {
  const matching = filter ? matcherOf(filter) : (lines: Line[]) => lines;
  return (lines) =>
    matching(
      lines
        .map((line) => ({ ...line, text: stripVTControlCharacters(line.text) }))
        .filter(({ text }) => text.trim() !== ''),
    );
}

export function contentOf({ text, isCut }: Line): Pick<MonitorEvent, 'title' | 'body'> {
  return { title: titleOf(text), body: isCut ? `${text}… (the line was cut here)` : text };
}

export function titleOf(text: string): string {
  const [first = ''] = text.trim().split(/[\r\n]/, 1);
  return first.length > TITLE_CHARS ? `${first.slice(0, TITLE_CHARS - 1).toWellFormed()}…` : first;
}

/** Only a script can be given a time limit, and some expressions would take years over an unlucky line. */
function matcherOf(filter: string): (lines: Line[]) => Line[] {
  const pattern = compile(filter);
  const script = new Script('match()');
  const context = createContext();
  return (lines) => {
    context.match = () => lines.filter(({ text }) => pattern.test(text));
    try {
      return script.runInContext(context, { timeout: FILTER_TIMEOUT_MS }) as Line[];
    } catch (error) {
      throw new Error(`The filter ${filter} takes too long over a line. Make it simpler.`, { cause: error });
    }
  };
}

function compile(filter: string): RegExp {
  try {
    return new RegExp(filter, 'i');
  } catch (error) {
    throw new InputError(`The filter cannot be used. ${messageOf(error)}.`);
  }
}
