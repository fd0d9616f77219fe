import { programName } from './programs';
import { readPosix } from './posix-shell';
import { readCmd, readPowerShell } from './windows-shells';

export type Dialect = 'posix' | 'cmd' | 'powershell';

export interface Reading {
  /** The words of each command. Nothing is expanded. */
  readonly commands: readonly (readonly string[])[];
  /** False if part of the text could not be parsed, so the script may run other commands too. */
  readonly isComplete: boolean;
}

const READERS: Readonly<Record<Dialect, (text: string) => Reading>> = {
  posix: readPosix,
  cmd: readCmd,
  powershell: readPowerShell,
};

export function readShell(text: string, dialect: Dialect): Reading {
  return READERS[dialect](text.replaceAll('\r\n', '\n'));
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
export function withOwnFolder(word: string, folder: string): string {
  const asked = /\$\(dirname [^)]*\)|\$\{?(PSScriptRoot|SCRIPT_DIR|HERE)\b\}?|%~dp0/gi;
  return word.replace(asked, () => `${folder}/`);
}
