// Edits of small text files in which every line is unique and says who wrote it.
import fc from 'fast-check';
import { hash } from 'node:crypto';
import { exec, patch } from '../../../support/replies';

export type Files = Readonly<Record<string, string>>;

/** The numbers choose among whatever files and lines there are by then. */
export const edit = fc.record({
  kind: fc.constantFrom('replace', 'replace', 'insert', 'insert', 'delete', 'create', 'remove', 'rename'),
  file: fc.nat(11),
  line: fc.nat(23),
});
export type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never;

let written = 0;
export const restartLines = () => (written = 0);
export const newLine = (author: 'user' | 'codex') =>
  `${author} ${hash('sha1', String(++written)).slice(0, 16)}`;
export const linesIn = (text = '') => text.split('\n').filter(Boolean);
export const choose = <T>(items: readonly T[], number: number): T | undefined => items[number % items.length];

/** Says which file an edit concerns, and what it makes of it. Without `text`, the file goes. */
export function resolve(files: Files, { kind, file, line }: Edit, author: 'user' | 'codex') {
  const name = choose(Object.keys(files).sort(), file);
  const fresh = `file${++written}.txt`;
  if (!name || kind === 'create') return { name: fresh, text: `${newLine(author)}\n${newLine(author)}\n` };
  if (kind === 'remove') return { name };
  if (kind === 'rename') return { name, movedTo: fresh, text: files[name] };
  const lines = linesIn(files[name]);
  const at = line % Math.max(1, lines.length);
  const added = kind === 'delete' ? [] : [newLine(author)];
  const removed = lines.splice(at, kind === 'insert' ? 0 : 1, ...added);
  return {
    name,
    text: lines.map((each) => `${each}\n`).join(''),
    at,
    added,
    removed,
    next: lines[at + added.length],
  };
}

/** The call with which Codex makes an edit. A command first waits for `wait`. */
export function callFor(files: Files, wanted: Edit, by: 'patch' | 'command', wait = 'true') {
  const { name, movedTo, text, added, removed, next } = resolve(files, wanted, 'codex');
  if (by === 'command' || movedTo || (added && !removed.length && !next)) {
    const anchor = removed?.[0] ?? next;
    const script = removed?.length
      ? added.length
        ? `s/^${anchor}$/${added[0]}/`
        : `/^${anchor}$/d`
      : `/^${anchor}$/i ${added?.[0]}`;
    const write = anchor ? `sed -i '${script}' ${name}` : `printf '${text}' >> ${name}`;
    return exec(`${wait}; ${movedTo ? `mv ${name} ${movedTo}` : text === undefined ? `rm ${name}` : write}`, {
      yield_time_ms: 30_000,
    });
  }
  if (text === undefined) return patch(`*** Delete File: ${name}`);
  if (!added) return patch([`*** Add File: ${name}`, ...linesIn(text).map((line) => `+${line}`)].join('\n'));
  const hunk = [
    ...removed.map((line) => `-${line}`),
    ...added.map((line) => `+${line}`),
    ...(next ? [` ${next}`] : []),
  ];
  return patch([`*** Update File: ${name}`, '@@', ...hunk].join('\n'));
}
