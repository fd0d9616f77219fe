/** Only system shells are unwrapped: the model may name any program as its shell, and the user must see that. */
const SYSTEM_SHELL =
  /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(ba|z|da)?sh$|^[a-z]:\\(windows\\system32|program files)\\[\w\\.]*(powershell|pwsh)\.exe$/i;
const SCRIPT_FLAGS = /^(-l?c|(-NoProfile )?-Command)$/;
const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+/gs;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs;

/** Codex reports a command as a quoted argument list, such as `/bin/bash -lc 'npm test'`. Returns the script. */
export function unwrapShell(commandLine: string): string {
  const quotedWords = commandLine.match(WORD) ?? [];
  if (quotedWords.join(' ') !== commandLine) return commandLine;
  const [shell = '', ...flags] = quotedWords.map(unquote);
  const script = flags.pop();
  const isWrapped = script !== undefined && SYSTEM_SHELL.test(shell) && SCRIPT_FLAGS.test(flags.join(' '));
  return isWrapped ? script : commandLine;
}

function unquote(word: string): string {
  return word.replace(
    QUOTED,
    (_match, single?: string, double?: string, escaped?: string) =>
      single ?? escaped ?? (double ?? '').replace(/\\([$`"\\])/g, '$1'),
  );
}
