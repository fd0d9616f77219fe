import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { BoundedMap } from '../../platform/bounded-map';
import { lstatIfExists } from '../../platform/files/if-exists';
import type { Git } from '../../platform/git/git';
import { isGitlinkChange, parseRawDiff, type GitChange, type GitFile } from '../../platform/git/raw-diff';
import { repositoryStamp } from '../../platform/git/repository-stamp';
import type { FsContent } from './content';

const NO_OBJECT = /^0+$/;
const MODES = { executable: '100755', symlink: '120000' };

export interface HeadPosition {
  /** Absent before the first commit. */
  readonly head?: string;
  /** The path of HEAD's reflog file. `logSize` is its length in bytes. */
  readonly log: string;
  readonly logSize: number;
}

export interface HeadMove {
  readonly from: string;
  readonly to: string;
}

const MAX_CACHED = 50;

/** Reads what the user did with Git, so that it is not taken for Codex's work. Never writes to a repository. */
export class GitHistory {
  private readonly positions = new BoundedMap<string, { stamp: string; mark?: HeadPosition }>(MAX_CACHED);
  private readonly fileModeSettings = new BoundedMap<string, Promise<string | undefined>>(MAX_CACHED);

  constructor(private readonly git: Git) {}

  /** Returns nothing without a repository, or without Git. */
  async mark(folder: string): Promise<HeadPosition | undefined> {
    const stamp = await repositoryStamp(folder);
    const known = this.positions.get(folder);
    // Without a reflog, HEAD can move without changing the stamp, so the cache cannot be trusted.
    if (known?.stamp === stamp && known.mark?.logSize !== 0) return known.mark;
    const mark = await this.readPosition(folder);
    this.positions.set(folder, { stamp, mark });
    return mark;
  }

  /** The pulls, checkouts, merges and resets since a position. Consecutive ones merge unless a commit is between. */
  async movesSince({ log, logSize }: HeadPosition): Promise<HeadMove[]> {
    if ((lstatIfExists(log)?.size ?? 0) <= logSize) return [];
    const moves: HeadMove[] = [];
    for (const line of (await text(createReadStream(log, { start: logSize }))).split('\n')) {
      const [, from, to, action = ''] = /^([0-9a-f]{40,}) ([0-9a-f]{40,}) [^\t]*\t?(.*)/.exec(line) ?? [];
      if (!from || !to || action.startsWith('commit')) continue;
      const continued = moves.at(-1)?.to === from ? moves.pop() : undefined;
      moves.push({ from: continued?.from ?? from, to });
    }
    return moves.filter(({ from, to }) => from !== to && !NO_OBJECT.test(to));
  }

  async diff(folder: string, from: string | undefined, to: string): Promise<Map<string, GitChange>> {
    const start =
      from && !NO_OBJECT.test(from)
        ? from
        : await this.git.text(folder, ['hash-object', '-t', 'tree', '--stdin']);
    const args = ['diff-tree', '-r', '-z', '--no-renames', '--relative', start, to];
    const changes = parseRawDiff((await this.git.tryText(folder, args)) ?? '');
    return new Map(changes.filter(([, change]) => !isGitlinkChange(change)));
  }

  /** The file as a checkout would write it. `likely` supplies permissions, and saves a Git call if it matches. */
  async content(
    folder: string,
    path: string,
    { mode, object }: GitFile,
    likely: FsContent,
  ): Promise<FsContent> {
    if (NO_OBJECT.test(object)) return undefined;
    const isLikely = likely && 'bytes' in likely && objectId(likely.bytes, object.length) === object;
    const bytes = isLikely ? likely.bytes : await this.checkOut(folder, path, object);
    if (mode === MODES.symlink) return { kind: 'symlink', bytes };
    const isExecutable = mode === MODES.executable;
    // Git tracks only the executable bit, and not even that on a disk without one.
    const fits =
      likely?.kind === 'file' &&
      (Boolean(likely.mode & 0o100) === isExecutable || (await this.ignoresModes(folder)));
    return { kind: 'file', bytes, mode: fits ? likely.mode : isExecutable ? 0o755 : 0o644 };
  }

  private async ignoresModes(folder: string): Promise<boolean> {
    if (process.platform === 'win32') return true;
    const setting =
      this.fileModeSettings.get(folder) ?? this.git.tryText(folder, ['config', '--bool', 'core.fileMode']);
    this.fileModeSettings.set(folder, setting);
    return (await setting) === 'false';
  }

  private async readPosition(folder: string): Promise<HeadPosition | undefined> {
    const args = ['rev-parse', '--git-path', 'logs/HEAD', '--revs-only', 'HEAD'];
    const output = await this.git.tryText(folder, args);
    if (output === undefined) return undefined;
    const [logPath = '', head] = output.split(/\r?\n/);
    const log = resolve(folder, logPath);
    return { head, log, logSize: lstatIfExists(log)?.size ?? 0 };
  }

  private async checkOut(folder: string, path: string, object: string): Promise<Buffer> {
    const prefix = await this.git.text(folder, ['rev-parse', '--show-prefix']);
    return this.git.bytes(folder, ['cat-file', '--filters', `--path=${prefix}${path}`, object]);
  }
}

function objectId(bytes: Buffer, digits: number): string {
  return createHash(digits === 40 ? 'sha1' : 'sha256')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');
}
