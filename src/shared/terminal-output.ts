/* eslint-disable no-control-regex -- This file is about control characters. */

const HEAD_CHARS = 8000;
const TAIL_CHARS = 40_000;

/** Titles, links, images and the shell integration's own marks. One that is cut short ends with its line. */
const CONTROL_STRING = /\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)?/g;
const CONTROL_SEQUENCE = /\x1b\[([0-?]*)[ -/]*([@-~]|$)/g;
const OTHER_ESCAPE = /\x1b[ -/]*[0-~]?/g;

/** What a command writes to a terminal, in bounded memory: its start and its end. */
export class TerminalOutput {
  private head = '';
  private tail = '';
  private isCut = false;

  append(data: string): void {
    const room = HEAD_CHARS - this.head.length;
    this.head += data.slice(0, room);
    this.tail += data.slice(room);
    // Cut only now and then, since each cut copies the rest.
    if (this.tail.length <= 2 * TAIL_CHARS) return;
    this.tail = this.tail.slice(-TAIL_CHARS);
    this.isCut = true;
  }

  get isEmpty(): boolean {
    return this.head === '';
  }

  get text(): string {
    if (!this.isCut) return plainTerminalText(this.head + this.tail);
    const wholeLines = this.tail.replace(/^[^\n]{0,500}\n/, '');
    return `${plainTerminalText(this.head)}\n[… part left out …]\n${plainTerminalText(wholeLines)}`;
  }
}

/** The text without escape codes. Of a line that was redrawn, such as a progress bar, only the last state is kept. */
export function plainTerminalText(raw: string): string {
  return raw
    .replace(CONTROL_STRING, '')
    .replace(CONTROL_SEQUENCE, (_, amount: string, action: string) =>
      cursorMoveAsText(action, Number(amount) || 1),
    )
    .replace(OTHER_ESCAPE, '')
    .split('\n')
    .map((line) => line.split('\r').findLast((state) => state.trim() !== '') ?? '')
    .map((line) =>
      line
        .replace(/[^\x08]\x08/gu, '')
        .replace(/[^\P{Cc}\t]/gu, '')
        .trimEnd(),
    )
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd()
    .toWellFormed();
}

/** Windows' console moves the cursor where a program wrote spaces or line breaks. */
function cursorMoveAsText(action: string, amount: number): string {
  if (action === 'C') return ' '.repeat(Math.min(amount, 200));
  if (action === 'G') return amount === 1 ? '\r' : ' ';
  return action === 'H' ? '\n' : '';
}
