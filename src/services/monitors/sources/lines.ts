const LINE_FEED = 0x0a;

export interface Line {
  /** Without its line ending and byte order mark. */
  readonly text: string;
  /** Byte offsets. The end is where the next line starts. */
  readonly start: number;
  readonly end: number;
  /** It was longer than what is kept. */
  readonly isCut: boolean;
}

/**
 * Splits UTF-8 in bounded memory, and yields the lines that each chunk completes. A last line without an ending
 * may be half written, and is held back unless the input `isComplete`.
 */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  { start = 0, maxBytes = Infinity, isComplete = false },
): AsyncGenerator<Line[]> {
  const decoder = new TextDecoder();
  let kept: Buffer[] = [];
  let length = 0;

  function take(endingBytes: number): Line {
    const text = decoder.decode(Buffer.concat(kept)).replace(/\r$/, '');
    const line = { text, start, end: start + length + endingBytes, isCut: length > maxBytes };
    [start, length, kept] = [line.end, 0, []];
    return line;
  }

  for await (const chunk of chunks) {
    const lines: Line[] = [];
    for (let from = 0; from < chunk.length;) {
      const ending = chunk.indexOf(LINE_FEED, from);
      const piece = chunk.subarray(from, ending < 0 ? undefined : ending);
      if (length < maxBytes) kept.push(piece.subarray(0, Math.min(piece.length, maxBytes - length)));
      length += piece.length;
      from += piece.length + 1;
      if (ending >= 0) lines.push(take(1));
    }
    yield lines;
  }
  if (isComplete && length > 0) yield [take(0)];
}
