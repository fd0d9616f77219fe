import { basename, resolve } from 'node:path';
import { whichCommand } from 'which-command';
import { splitWords } from '../services/command-line/quoting';
import { InputError } from '../services/input-error';
import type { CodexSettings } from '../services/setup/settings';
import { say } from './output/terminal';

export type CodexCommand = Pick<CodexSettings, 'path' | 'wrapper'>;

/**
 * Reads `--codex-command`: the Codex program, with any wrapper before it. The bare word `codex` stands for
 * the Codex that is configured, and `rtk` alone for `rtk codex`.
 */
export async function readCodexCommand(typed: string | undefined): Promise<CodexCommand> {
  if (typed === undefined) return {};
  // A path may have spaces, and needs no quotes of its own.
  const words = (await locate(typed)) ? [typed] : splitWords(typed);
  if (isRtk(words.at(-1))) words.push('codex');
  const program = words.pop();
  if (program === undefined) throw new InputError('The Codex command is empty.');
  if (program.startsWith('-')) throw new InputError(`The Codex command must end in the program: ${typed}`);

  const binary = /^codex(\.exe|\.cmd)?$/i.test(program) ? {} : { path: await mustLocate(program) };
  const [wrapper, ...args] = words;
  if (wrapper === undefined) return binary;
  if (wrapper === 'rtk' && !(await locate(wrapper))) {
    say('rtk is not installed, so Codex runs without it.');
    return binary;
  }
  return { ...binary, wrapper: [await mustLocate(wrapper), ...args] };
}

function isRtk(word = ''): boolean {
  return /^rtk(\.exe|\.cmd)?$/i.test(basename(word));
}

/** In full, because Codex starts in another folder. */
async function locate(program: string): Promise<string | undefined> {
  const found = program.trim() && (await whichCommand(program));
  return found ? resolve(found) : undefined;
}

async function mustLocate(program: string): Promise<string> {
  const found = await locate(program);
  if (!found) throw new InputError(`The Codex command names ${program}, which is no program here.`);
  return found;
}
