import { basename } from 'node:path';
import type { CodexSettings } from '../../services/codex/setup';
import { InputError } from '../../services/platform/input-error';
import { findProgram } from '../../services/platform/process/programs';
import { splitWords } from '../../services/platform/process/quoting';
import { printErr } from '../output/terminal';

export type CodexCommand = Pick<CodexSettings, 'path' | 'wrapper'>;

/**
 * Reads `--codex-command`: the Codex program, with any wrapper before it. The bare word `codex` stands for
 * the Codex that is configured, and `rtk` alone for `rtk codex`.
 */
export function readCodexCommand(typed: string | undefined): CodexCommand {
  if (typed === undefined) return {};
  // Try the whole text as a path first, so that a path with spaces needs no inner quotes.
  const words = locate(typed) ? [typed] : splitWords(typed);
  if (isRtk(words.at(-1))) words.push('codex');
  const program = words.pop();
  if (program === undefined) throw new InputError('The Codex command is empty.');
  if (program.startsWith('-')) throw new InputError(`The Codex command must end in the program: ${typed}`);

  const binary = /^codex(\.exe|\.cmd)?$/i.test(program) ? {} : { path: requireProgram(program) };
  const [wrapper, ...args] = words;
  if (wrapper === undefined) return binary;
  if (wrapper === 'rtk' && !locate(wrapper)) {
    printErr('rtk is not installed, so Codex runs without it.');
    return binary;
  }
  return { ...binary, wrapper: [requireProgram(wrapper), ...args] };
}

function isRtk(word = ''): boolean {
  return /^rtk(\.exe|\.cmd)?$/i.test(basename(word));
}

/** Returns an absolute path, because Codex starts in another folder. */
function locate(program: string): string | undefined {
  return program.trim() ? findProgram(program, process.env) : undefined;
}

function requireProgram(program: string): string {
  const found = locate(program);
  if (!found) throw new InputError(`The Codex command names ${program}, which is no program here.`);
  return found;
}
