// Tokenizers for cmd and PowerShell, which have no parser library. They handle quotes, escapes and comments.
import type { ParsedScript } from './parse-shell';
import { programKind } from './programs';

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|');

const CMD = new RegExp(
  anyOf(
    /(?<blank>[^\S\n]+|\^\n|(?<=(?:^|[&(])[ \t@]{0,99})(?:rem(?=\s)|::).*|@)/,
    /(?<separator>[\n&|()])/,
    /(?<redirect>\d?[<>]+&?)/,
    // A line's end closes a quote.
    /(?:"[^"\n]*"?|\^.|[^\s&|()<>"^])+/,
  ),
  'gimy',
);

const SUBEXPRESSION = /\$\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g;
const POWERSHELL_STRING = anyOf(
  /@'\s*?\n(?:[^]*?\n)??'@|@"\s*?\n(?:[^]*?\n)??"@/,
  /'[^']*'/,
  new RegExp(`"(?:${anyOf(/`[^]|[^"`$]|\$(?!\()/, SUBEXPRESSION)})*"`),
);
const POWERSHELL = new RegExp(
  anyOf(
    /(?<blank>[^\S\n]+|`\n|<#[^]*?#>|#.*)/,
    /(?<separator>[\n;&|(){}])/,
    /(?<redirect>[\d*]?>+&?)/,
    new RegExp(`(?:${POWERSHELL_STRING}|${anyOf(/\$\{[^}\n]*\}|`.|[^\s;&|(){}<>"'`]/)})+`),
  ),
  'gy',
);

/** After these, a command can begin in the middle of the words, as in `if exist a node b` or `$a = node b`. */
const COMMAND_PREFIX = /^(if|else|for|do|start|return|start-process|[$[].*)$/i;
const SCRIPT = /\.(cmd|bat|ps1)$/i;

export function parseCmd(text: string): ParsedScript {
  // `for /f` runs the command between ' or ` quotes. Anywhere else, those are ordinary characters.
  const opened = text.replace(/(\bin\s*\()\s*['`](.*)['`]\s*\)/gi, '$1$2)');
  return tokenize(opened, CMD, (word) => word.replace(/"([^"]*)"?|\^(.)/g, '$1$2'));
}

export function parsePowerShell(text: string): ParsedScript {
  const inner: ParsedScript[] = [];
  const outer = tokenize(text, POWERSHELL, (word) => {
    const code = /^@?'/.test(word) ? [] : (word.match(SUBEXPRESSION) ?? []);
    inner.push(...code.map((each) => parsePowerShell(each.slice(2, -1))));
    return word.replace(/'([^']*)'|"([^"]*)"|`(.)/g, '$1$2$3');
  });
  const all = [outer, ...inner];
  return { commands: all.flatMap((each) => each.commands), isComplete: all.every((each) => each.isComplete) };
}

function tokenize(text: string, tokens: RegExp, valueOf: (word: string) => string): ParsedScript {
  const source = `${text}\n\n`;
  const commands: string[][] = [];
  let words: string[] = [];
  let isRedirected = false;
  let length = 0;
  for (const { 0: token, groups = {} } of source.matchAll(tokens)) {
    length += token.length;
    if (groups.blank) continue;
    if (groups.separator) {
      if (words.length > 0) commands.push(words, ...commandsWithin(words));
      words = [];
    } else if (!groups.redirect && !isRedirected) words.push(valueOf(token));
    isRedirected = groups.redirect !== undefined;
  }
  return { commands, isComplete: length === source.length };
}

function commandsWithin(words: readonly string[]): string[][] {
  if (!COMMAND_PREFIX.test(words[0] ?? '')) return [];
  return words.flatMap((word, index) => {
    const program = word.replace(/^\$[\w:]+=/, '');
    const isProgram = (programKind(program) && program !== '.') || SCRIPT.test(program);
    const begins = isProgram || /^(do|else)$/i.test(words[index - 1] ?? '');
    return begins ? [[program, ...words.slice(index + 1)]] : [];
  });
}
