import { isDeepStrictEqual } from 'node:util';
import { LogFile, type Fingerprint, type Place } from './log-file';
import { compareNames, COMPRESSED, earlierPaths, isUnrelated } from './log-names';

/** Some file systems and compressors round a file's time. */
const TIME_SLACK_MS = 2000;
/** Each cursor holds them. */
const MAX_FINGERPRINTS = 12;

/** The files that a log was rotated to, open, so that another rotation cannot move them. */
export class RotatedFiles implements AsyncDisposable {
  private constructor(
    /** Oldest first. */
    private readonly files: readonly LogFile[],
    /** The log's path, and the file that it leads to. */
    private readonly logs: readonly string[],
    /** Of files that are older than the place, whatever their times say. */
    private readonly older: readonly Fingerprint[],
  ) {}

  /** Only those that were written to since `place`. */
  static async open(
    path: string,
    place: Partial<Place>,
    current?: LogFile,
    older: readonly Fingerprint[] = [],
  ): Promise<RotatedFiles> {
    const list = (): Promise<string[]> => earlierPaths(path, place.path, current?.path);
    const since = (place.modifiedAt ?? 0) - TIME_SLACK_MS;
    for (;;) {
      const paths = await list();
      const files: LogFile[] = [];
      for (const each of paths) {
        const file = await LogFile.open(each).catch(() => undefined);
        if (!file) continue;
        const isKnown = [current, ...files].some(
          (other) => other?.path === file.path || other?.inode === file.inode,
        );
        if (!isKnown && (file.modifiedAt >= since || file.inode === place.inode)) files.push(file);
        else await file[Symbol.asyncDispose]();
      }
      const rotated = new RotatedFiles(files.sort(byAge), [path, current?.path ?? path], older);
      if (isDeepStrictEqual(await list(), paths)) return rotated;
      // A rotation is under way.
      await rotated[Symbol.asyncDispose]();
    }
  }

  /** The file that the one with the place was renamed, copied or compressed to, then those that came after it. */
  async from(place: Place, { mayBeCopy, knownStamp }: Search): Promise<LogFile[] | undefined> {
    const files = this.files.filter(isReadable);
    const isSame = (file: LogFile): boolean => !file.isCompressed && file.inode === place.inode;
    const copies = files.filter(
      (file) => place.offset > 0 && !isSame(file) && (mayBeCopy || file.isCompressed),
    );
    for (const file of [...files.filter(isSame), ...copies.reverse()])
      if (file.stamp === knownStamp || (await file.continues(place)))
        return [file, ...(await this.unread(files.slice(files.indexOf(file) + 1), file))];
    return undefined;
  }

  modifiedAfter(at = Infinity): Promise<LogFile[]> {
    return this.unread(this.files.filter((file) => isReadable(file) && file.modifiedAt > at));
  }

  /** Without an older file whose writer has not moved on yet. */
  async createdAfter(at = Infinity): Promise<LogFile[]> {
    return (await this.modifiedAfter(at)).filter(({ createdAt }) => createdAt > at);
  }

  /** For a place in the current file. What lies beside that now cannot hold its later lines. Newest first. */
  async fingerprints(): Promise<Fingerprint[]> {
    const newest = this.files.filter(isReadable).slice(-MAX_FINGERPRINTS).reverse();
    const taken = (await Promise.all(newest.map((file) => file.fingerprint()))).flatMap((each) => each ?? []);
    const kept = this.older.filter(({ head }) => !taken.some((each) => each.head === head));
    return [...taken, ...kept].slice(0, MAX_FINGERPRINTS);
  }

  /** One that is compressed in a way that we cannot read. */
  unreadableAfter(at = Infinity): LogFile | undefined {
    return this.files.find((file) => !isReadable(file) && file.modifiedAt > at);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.files.map((file) => file[Symbol.asyncDispose]()));
  }

  /** A late time proves little: other logs, backups, and old files that were compressed or added to have one too. */
  private async unread(candidates: readonly LogFile[], rotatedTo?: LogFile): Promise<LogFile[]> {
    const files: LogFile[] = [];
    for (const file of candidates) {
      if (this.logs.some((log) => isUnrelated(log, file.path, rotatedTo?.path))) continue;
      const original = await rotatedTo?.fingerprint();
      if (!(await file.matchesAny(original ? [original, ...this.older] : this.older))) files.push(file);
    }
    return files;
  }
}

interface Search {
  readonly mayBeCopy: boolean;
  /** Of a file that is known to have the place. */
  readonly knownStamp?: string;
}

function isReadable({ path, isCompressed }: LogFile): boolean {
  return isCompressed || !COMPRESSED.test(path);
}

/** Within one tick of the clock, the older file has the higher count, or the earlier date. */
function byAge(a: LogFile, b: LogFile): number {
  const areCounted = [a, b].every(({ path }) => /\.\d{1,3}(\.[a-z]\w*)*$/.test(path));
  return a.modifiedAt - b.modifiedAt || compareNames(a.path, b.path) * (areCounted ? -1 : 1);
}
