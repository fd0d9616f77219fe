/** Only system shells are unwrapped: the model may name any program as its shell, and the user must see that. */
const SYSTEM_SHELL =
  /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(ba|z|da)?sh$|^[a-z]:\\(windows\\system32|program files)\\[\w\\.]*(powershell|pwsh)\.exe$/i;
const SCRIPT_FLAGS = /^(-l?c|(-NoProfile )?-Command)$/;
const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+/gs;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;
// These two accept a small part of each language, in which a full parser could not disagree with the shell.
const POSIX_TOKEN = / *(?:&&|\|\||[;|]|((?:[\p{L}\p{N}_@%+=:,./-]|'[^']*'|"[^"$`\\!]*")+))/guy;
/** Quotes protect only spaces: PowerShell hands the words of a batch file such as npm.cmd on to cmd.exe. */
const POWERSHELL_TOKEN =
  / *(?:&&|\|\||[;|]|([\w+=:./\\-][\w@+=:./\\-]*|'[\w @+=:./\\-]*'|"[\w @+=:./\\-]*")(?![^ ;&|]))/gy;

/** Codex reports a command as a quoted argument list, such as `/bin/bash -lc 'npm test'`. Returns the script. */
export function unwrapShell(commandLine: string): string {
  return splitShell(commandLine).script;
}

/**
 * The words of each command in a list or pipeline of commands whose every word is literal. Nothing for any other
 * text, such as one with a variable, a glob, a redirection or a substitution: what that runs cannot be read off it.
 */
export function literalCommands(commandLine: string): string[][] | undefined {
  const { script, isPowerShell } = splitShell(commandLine);
  const commands: string[][] = [[]];
  let end = 0;
  for (const { 0: token, 1: word } of script.matchAll(isPowerShell ? POWERSHELL_TOKEN : POSIX_TOKEN)) {
    end += token.length;
    if (word === undefined) commands.push([]);
    else commands.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
  }
  const isWhole = /^ *$/.test(script.slice(end)) && commands.every((words) => words.length > 0);
  return isWhole ? commands : undefined;
}

function splitShell(commandLine: string): { script: string; isPowerShell?: boolean } {
  const quotedWords = commandLine.match(WORD) ?? [];
  if (quotedWords.join(' ') !== commandLine) return { script: commandLine };
  const [shell = '', ...flags] = quotedWords.map(unquote);
  const script = flags.pop();
  const isWrapped = script !== undefined && SYSTEM_SHELL.test(shell) && SCRIPT_FLAGS.test(flags.join(' '));
  return isWrapped ? { script, isPowerShell: /\.exe$/i.test(shell) } : { script: commandLine };
}

function unquote(word: string): string {
  return word.replace(
    QUOTED,
    (_match, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? (double ?? '').replace(/\\([$`"\\])/g, '$1'),
  );
}
