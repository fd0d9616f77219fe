// All that a text which cannot be parsed might run. Protecting too much asks a person; too little is a false pass.
import { posix } from 'node:path';
import { kindOf } from './programs';

const PLAIN_NAME = /[\w.-]+/g;

/** Any word may be a program, and one that we know may take the rest of its line. */
export function possibleCommands(text: string): string[][] {
  return spellingsOf(text)
    .flatMap((spelling) => spelling.split(/[\n;&|()`]/))
    .flatMap((line) => {
      const words = line.split(/\s+/).filter(Boolean);
      return words.map((word, index) => (kindOf(word) || word === 'cd' ? words.slice(index) : [word]));
    });
}

/** By its name alone, since the folder that the text is in at that point is unknown. */
export function mentionedFiles(text: string, files: readonly string[]): string[] {
  const all = spellingsOf(text).join('\n');
  const words = new Set(all.match(PLAIN_NAME));
  return files.filter((path) => {
    const name = posix.basename(path);
    return name.replace(PLAIN_NAME, '') ? all.includes(name) : words.has(name);
  });
}

/** Any quote may be part of a name or not, and any backslash an escape or a part of a path. */
function spellingsOf(text: string): string[] {
  const unquoted = text.replace(/\\\r?\n/g, '').replace(/["']/g, '');
  return [text, unquoted, unquoted.replaceAll('\\', '')];
}
