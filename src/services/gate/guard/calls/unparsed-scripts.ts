// Over-approximates what an unparsable script runs: extra protection only costs a question, too little a false pass.
import { posix } from 'node:path';
import { programKind } from './programs';

const PLAIN_NAME = /[\w.-]+/g;

/** Treats each word as a program. A known program also gets the rest of its line as arguments. */
export function possibleCommands(text: string): string[][] {
  return quotingVariants(text)
    .flatMap((variant) => variant.split(/[\n;&|()`]/))
    .flatMap((line) => {
      const words = line.split(/\s+/).filter(Boolean);
      return words.map((word, index) => (programKind(word) || word === 'cd' ? words.slice(index) : [word]));
    });
}

/** Matches by base name, since the script's working folder at that point is unknown. */
export function mentionedFiles(text: string, files: readonly string[]): string[] {
  const all = quotingVariants(text).join('\n');
  const words = new Set(all.match(PLAIN_NAME));
  return files.filter((path) => {
    const name = posix.basename(path);
    return name.replace(PLAIN_NAME, '') ? all.includes(name) : words.has(name);
  });
}

/** The text with and without quotes and backslashes, since each may be either syntax or part of a name. */
function quotingVariants(text: string): string[] {
  const unquoted = text.replace(/\\\r?\n/g, '').replace(/["']/g, '');
  return [text, unquoted, unquoted.replaceAll('\\', '')];
}
