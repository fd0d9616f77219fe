import { createHash } from 'node:crypto';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import type { SecretMasker } from '../../platform/secret-masker';

/** A log keeps this much of the beginning and of the end of very long output. */
const HEAD_CHARS = 16 * 1024 * 1024;
const TAIL_CHARS = 256 * 1024;
const NAME_CHARS = 60;
/** A partial line is buffered, since it may end inside a secret. Of a very long line, only this much is. */
const BUFFERED_CHARS = 16 * 1024;

/** Adds a hash if the id had to be changed: ids are free text, and some file systems ignore letter case. */
export function checkLogPath(logFolder: string, checkId: string): string {
  const slug = checkId.toLowerCase().replace(/[^\w-]+/g, '-');
  const name = slug.slice(0, NAME_CHARS);
  const suffix = name === checkId ? '' : `.${createHash('sha256').update(checkId).digest('hex').slice(0, 8)}`;
  return join(logFolder, `${name}${suffix}.log`);
}

export function isCutLog(text: string): boolean {
  return text.length > HEAD_CHARS;
}

/** Writes synchronously, which applies backpressure to a check that prints faster than the disk writes. */
export class CheckLog {
  private readonly file: number;
  private written = 0;
  private overflow = 0;
  private tail = '';
  private partialLine = '';
  /** Why the log is incomplete, such as a full disk. */
  failure?: string;

  constructor(
    readonly path: string,
    private readonly secrets: SecretMasker,
    private readonly onText?: (text: string) => void,
  ) {
    this.file = openSync(path, 'w', 0o600);
  }

  add(output: string): void {
    const text = this.partialLine + output;
    const linesEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    this.append(this.secrets.mask(text.slice(0, linesEnd)));
    this.partialLine = text.slice(linesEnd);
    if (this.partialLine.length < 2 * BUFFERED_CHARS) return;
    const long = this.secrets.mask(this.partialLine);
    this.append(long.slice(0, -BUFFERED_CHARS));
    this.partialLine = long.slice(-BUFFERED_CHARS);
  }

  close(): void {
    this.append(this.secrets.mask(this.partialLine));
    const dropped = this.overflow - this.tail.length;
    if (dropped > 0) this.write(`\n[${dropped} characters of output are left out here]\n`);
    if (this.tail) this.write(this.tail);
    closeSync(this.file);
  }

  private append(text: string): void {
    if (text === '') return;
    if (this.written < HEAD_CHARS) return this.write(text);
    this.overflow += text.length;
    this.tail += text;
    if (this.tail.length > 2 * TAIL_CHARS) this.tail = this.tail.slice(-TAIL_CHARS);
  }

  private write(text: string): void {
    this.written += text.length;
    try {
      writeFileSync(this.file, text);
    } catch (error) {
      this.failure ??= messageOf(error);
    }
    this.onText?.(text);
  }
}
