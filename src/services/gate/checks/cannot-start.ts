import { stripVTControlCharacters } from 'node:util';
import { firstLine } from '../../../shared/format';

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

/** The line that shows that a failed check never started, as with a mistyped command. */
export function findStartFailure(rawOutput: string, exitCode: number | undefined): string | undefined {
  const output = stripVTControlCharacters(rawOutput).replaceAll('\r', '');
  const isNotFound = exitCode === 126 || exitCode === 127 || RELAYED_NOT_FOUND.test(output);
  const line = (UNKNOWN.exec(output) ?? (isNotFound ? NOT_FOUND_LINE.exec(output) : undefined))?.[0];
  return line && firstLine(line.replace(/^\[(.*)\]$/, '$1'));
}
