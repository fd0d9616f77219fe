import { programName } from './programs';
import { readPosix } from './posix-shell';
import { readCmd, readPowerShell } from './windows-shells';

export type Dialect = 'posix' | 'cmd' | 'powershell';

export interface Reading {
  /** Each as its words. Enough to see what they call; nothing is expanded. */
  readonly commands: readonly (readonly string[])[];
  /** False if a part of the text could not be parsed, so that it may run more than these. */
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

/** Puts the script's own folder where a word of the script asks for it. */
export function withOwnFolder(word: string, folder: string): string {
  const asked = /\$\(dirname [^)]*\)|\$\{?(PSScriptRoot|SCRIPT_DIR|HERE)\b\}?|%~dp0/gi;
  return word.replace(asked, () => `${folder}/`);
}
