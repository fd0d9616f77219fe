import { TextDecoder } from 'node:util';
import { InputError } from '../../../platform/input-error';

/** Decodes a source's bytes, and remembers whether any were invalid in that encoding. */
export class SourceDecoder {
  private readonly decoder: TextDecoder;
  private hasFailed = false;

  constructor(encoding = 'utf-8') {
    try {
      this.decoder = new TextDecoder(encoding);
    } catch {
      throw new InputError(
        `There is no encoding “${encoding}”. Name one such as utf-8, utf-16le, windows-1252 or shift_jis.`,
      );
    }
  }

  /** The encoding's standard name. */
  get encoding(): string {
    return this.decoder.encoding;
  }

  /** Invalid bytes become U+FFFD. With `isCut`, the bytes may end inside a character. */
  decode(bytes: Uint8Array, isCut = false): string {
    const text = this.decoder.decode(bytes);
    const whole = isCut ? text.slice(0, -1) : text;
    // NULs at the start of a line are a hole in a sparse file, not a sign of the wrong encoding.
    this.hasFailed ||= whole.includes('\ufffd') || (whole.includes('\0') && /[^\0\r\n]\0/.test(whole));
    return text;
  }

  describeFault(subject: string): string | undefined {
    if (!this.hasFailed) return undefined;
    return `${subject} has text that is not ${this.encoding}, so events may be garbled or missed. Set the monitor’s encoding.`;
  }

  clearFault(): void {
    this.hasFailed = false;
  }
}
