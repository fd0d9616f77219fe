import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash';
import type { ParsedScript } from './parse-shell';
import { programKind } from './programs';

/** A backslash as in `tools\judge.js` is a path separator, not an escape, when the script runs on Windows. */
const WINDOWS_PATH = /\\[\w.]/;

/** Every command in a text for sh or Bash, also those in substitutions, functions and branches. */
export function parsePosix(text: string): ParsedScript {
  const commands: string[][] = [];
  let isComplete = true;
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Script' && node.errors?.length) isComplete = false;
    if ('script' in node && !node.script) isComplete = false;
    if (node.type === 'Command') commands.push(...interpretations(node));
    forEachChild(node, visit);
  };
  visit(parse(text));
  return { commands, isComplete };
}

function interpretations({ prefix, name, args, redirects }: Command): string[][] {
  const words = [...prefix.filter((part) => part.type === 'Assignment'), ...(name ? [name] : []), ...args];
  const values = words.map((word) => {
    if (word.type === 'Word') return word.value;
    return `${word.name}=${word.value.type === 'Word' ? word.value.value : ''}`;
  });
  const variants = [values];
  if (words.some(({ text }) => WINDOWS_PATH.test(text)))
    variants.push(words.map(({ text }) => text.replace(/["']/g, '')));
  if (name && programKind(name.value) === 'shell') {
    for (const input of redirects) {
      if (input.type === 'HereDoc') variants.push([name.value, '-c', input.body.text]);
      if (input.type === 'HereString') variants.push([name.value, '-c', input.target?.value ?? '']);
    }
  }
  return variants;
}
