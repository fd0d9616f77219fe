import { parsePosix } from './posix-shell';
import { programName } from './programs';
import { parseCmd, parsePowerShell } from './windows-shells';

export type Dialect = 'posix' | 'cmd' | 'powershell';

export interface ParsedScript {
  /** The words of each command. Nothing is expanded. */
  readonly commands: readonly (readonly string[])[];
  /** False if part of the text could not be parsed, so the script may run other commands too. */
  readonly isComplete: boolean;
}

const PARSERS: Readonly<Record<Dialect, (text: string) => ParsedScript>> = {
  posix: parsePosix,
  cmd: parseCmd,
  powershell: parsePowerShell,
};

export function parseShell(text: string, dialect: Dialect): ParsedScript {
  return PARSERS[dialect](text.replaceAll('\r\n', '\n'));
}

export function dialectOfShell(program: string): Dialect {
  const name = programName(program);
  if (name === 'cmd') return 'cmd';
  return name === 'powershell' || name === 'pwsh' ? 'powershell' : 'posix';
}

export function dialectOfFile(path: string): Dialect {
  if (/\.(cmd|bat)$/i.test(path)) return 'cmd';
  return /\.ps1$/i.test(path) ? 'powershell' : 'posix';
}

/** Replaces references to the script's own folder, such as `$(dirname "$0")` or `%~dp0`. */
export function withScriptFolder(word: string, folder: string): string {
  const reference = /\$\(dirname [^)]*\)|\$\{?(PSScriptRoot|SCRIPT_DIR|HERE)\b\}?|%~dp0/gi;
  return word.replace(reference, () => `${folder}/`);
}
