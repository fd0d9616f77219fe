// Two checkouts of one commit can differ in their line endings, where Git converts them.
import { diffHunks, endingOf, type LineEnding, type Lines } from '../../review';

export function hasMixedEndings(...texts: readonly Lines[]): boolean {
  return new Set(texts.flatMap((lines) => lines.flatMap((line) => endingOf(line) ?? []))).size > 1;
}

export function dominantEnding(lines: Lines): LineEnding | undefined {
  const endings = lines.flatMap((line) => endingOf(line) ?? []);
  if (endings.length === 0) return undefined;
  return endings.filter((ending) => ending === '\r\n').length * 2 > endings.length ? '\r\n' : '\n';
}

/** Gives each line the ending that it has in `model`, or `fallback` if it is not there. */
export function matchEndings(model: Lines, lines: Lines, fallback = dominantEnding(model)): Lines {
  if (!fallback) return lines;
  const texts = lines.map(withoutEnding);
  const endings = lines.map((): LineEnding => fallback);
  const end = { oldStart: model.length, oldEnd: model.length, newStart: lines.length, newEnd: lines.length };
  let [old, at] = [0, 0];
  for (const hunk of [...diffHunks(model.map(withoutEnding), texts), end]) {
    for (; at < hunk.newStart; at++, old++) endings[at] = endingOf(model[old] ?? '') ?? fallback;
    [old, at] = [hunk.oldEnd, hunk.newEnd];
  }
  return lines.map((line, index) => (endingOf(line) ? `${texts[index]}${endings[index]}` : line));
}

function withoutEnding(line: string): string {
  return line.slice(0, line.length - (endingOf(line)?.length ?? 0));
}
