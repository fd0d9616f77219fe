export interface DiffLine {
  /** A `gap` stands for the unchanged lines between two hunks. */
  readonly kind: 'added' | 'removed' | 'context' | 'gap';
  readonly text: string;
  /** The line number in the new file, or in the old file for a removed line. */
  readonly number?: number;
}

/** Reads unified hunks that have no file header. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let oldNumber = 1;
  let newNumber = 1;
  for (const line of diff === '' ? [] : diff.replace(/\n$/, '').split('\n')) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(line);
    const text = line.slice(1).replace(/\r$/, '');
    if (header) {
      oldNumber = Number(header[1]);
      newNumber = Number(header[2]);
      if (lines.length > 0) lines.push({ kind: 'gap', text: '' });
    } else if (line.startsWith('+')) {
      lines.push({ kind: 'added', text, number: newNumber++ });
    } else if (line.startsWith('-')) {
      lines.push({ kind: 'removed', text, number: oldNumber++ });
    } else if (!line.startsWith('\\')) {
      lines.push({ kind: 'context', text, number: newNumber++ });
      oldNumber++;
    }
  }
  return lines;
}

export function firstChangedLine(diff: string): number | undefined {
  const lines = diffLines(diff);
  return (lines.find(({ kind }) => kind === 'added') ?? lines.find(({ kind }) => kind === 'removed'))?.number;
}
