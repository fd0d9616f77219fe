import { LogFile } from './log-file';
import type { FileMark } from './log-position';

/** Owns the files that a read opens, and remembers the marked ones for the next read. */
export class OpenLogFiles implements AsyncDisposable {
  /** Keeps marked files open between reads, so that they stay readable after a move or a deletion. */
  keepOpen = false;
  private readonly opened = new Set<LogFile>();
  private remembered: readonly LogFile[] = [];

  async open(path: string): Promise<LogFile | undefined> {
    const file = await LogFile.open(path);
    if (file) this.opened.add(file);
    return file;
  }

  /** The mark's file from the last read, if it is still open or still has the same name. */
  async findRemembered(mark: FileMark): Promise<LogFile | undefined> {
    const known = this.remembered.find((file) => file.isSameFile(mark));
    if (!known || this.opened.has(known)) return known;
    const file = await this.open(known.path).catch(() => undefined);
    return file?.isSameFile(mark) ? file : undefined;
  }

  /** Updates the sizes and times of the files that are kept open. True if one was deleted since the last refresh. */
  async refresh(): Promise<boolean> {
    const keptOpen = this.remembered.filter((file) => this.opened.has(file));
    const named = keptOpen.filter((file) => !file.isDeleted);
    await Promise.all(keptOpen.map((file) => file.refresh()));
    return named.some((file) => file.isDeleted);
  }

  remember(files: readonly LogFile[]): void {
    this.remembered = files;
  }

  /** Closes all files except those that are kept open. */
  async close(): Promise<void> {
    const files = [...this.opened].filter((file) => !this.keepOpen || !this.remembered.includes(file));
    for (const file of files) this.opened.delete(file);
    await Promise.all(files.map((file) => file[Symbol.asyncDispose]()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.keepOpen = false;
    return this.close();
  }
}
