import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { firstLine } from '../../../shared/format';
import type { Check } from '../profiles/profile-types';

/** A test's own output may say "not found", so this counts only beside the shell's exit code for it. */
const NOT_FOUND_LINE = /^.*(not found|No such file or directory|Permission denied).*$/m;
const RELAYED_NOT_FOUND = /\bError 127$|^npm (error|ERR!) code 127$|exit code 127\b/m;
/** How each tool says that it does not know the program, script, target or subcommand that it was given. */
const UNKNOWN = new RegExp(
  [
    /^\[".*" (was not found|is not executable|could not be started).*\]$|^\[the working folder .*\]$/,
    /^.*python[\d.]*(\.exe)?: (No module named|can't open file) .*$|^.* is not recognized as an internal.*$/,
    /^npm (error|ERR!) Missing script.*$|^Unknown command: ".*$|^.*ERR_PNPM_NO_SCRIPT.*$|^error Command ".*" not found.*$/,
    /^.*(Couldn't find a script named|Script not found) .*$|^make\S*: \*\*\* No rule to make target '[^']*'\. .*$/,
    /^error: no such (sub)?command.*$|^go \S+: unknown command$|^Error: Cannot find module .*$(?=[^]*requireStack: \[\])/,
    /^\S*node\S*: bad option: .*$|^ERROR: file or directory not found: .*$|^Could not find '.*'$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

const SILENT_OPTION = /^(-s|--silent)$/;

/** The line that shows that a failed check never started, as with a mistyped command. */
export function findStartFailure(rawOutput: string, exitCode: number | undefined): string | undefined {
  const output = stripVTControlCharacters(rawOutput).replaceAll('\r', '');
  const isNotFound = exitCode === 126 || exitCode === 127 || RELAYED_NOT_FOUND.test(output);
  const line = (UNKNOWN.exec(output) ?? (isNotFound ? NOT_FOUND_LINE.exec(output) : undefined))?.[0];
  return line && firstLine(line.replace(/^\[(.*)\]$/, '$1'));
}

/** With `--silent`, or that level in an `.npmrc`, npm fails without a word if it has no such script. */
export async function findMissingScript(
  root: string,
  { command, workdir }: Check,
): Promise<string | undefined> {
  const [program, verb, script, next = '--'] = command.filter((word) => !SILENT_OPTION.test(word));
  // Any other option may choose another package.
  if (program !== 'npm' || verb !== 'run' || !script || script.startsWith('-') || next !== '--')
    return undefined;
  try {
    const text = await readFile(resolve(root, workdir, 'package.json'), 'utf8');
    const { scripts = {} } = JSON.parse(text) as { scripts?: object };
    return Object.hasOwn(scripts, script) ? undefined : `package.json has no script "${script}"`;
  } catch {
    // npm may have used the manifest of a parent folder.
    return undefined;
  }
}
