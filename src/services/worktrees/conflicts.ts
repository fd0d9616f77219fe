import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { pathWithin } from '../platform/files/paths';
import { linesOf, type Content } from '../review/content';
import { toBytes, toLines } from '../review/lines';
import type { Backups } from './backups';
import type { Versions } from './file-versions';
import { usualEnding, withEndingsOf } from './line-endings';

/** Long enough to tell versions apart, and short enough for Windows paths. */
const ID_CHARS = 16;
const RESOLUTIONS = ['current', 'incoming', 'merged'] as const;
const BOM = '\ufeff';

/** The target checkout's version, the worktree's, or the result in the merge files. */
export type Resolution = (typeof RESOLUTIONS)[number];

export interface ApplyConflict {
  /** Changes with any of the three versions, so that a resolution never outlives what it resolved. */
  readonly id: string;
  readonly path: string;
  /** Only `text` can be merged by lines. */
  readonly kind: 'text' | 'binary' | 'deletedInTarget' | 'deletedInWorktree';
  readonly versions: Versions;
  readonly resolution?: Resolution;
}

/** Absolute paths. */
export type MergeFiles = Readonly<Record<'base' | 'current' | 'incoming' | 'result', string>>;

/** Conflicts are resolved in copies, so that neither checkout changes until all of them are. */
export class Conflicts {
  constructor(private readonly backups: Backups) {}

  async describe(name: string, path: string, versions: Versions): Promise<ApplyConflict> {
    const hash = createHash('sha256').update(path);
    for (const side of [versions.base, versions.current, versions.incoming])
      hash.update(`\0${side?.kind} ${bytesOf(side).length}\0`).update(bytesOf(side));
    const id = hash.digest('hex').slice(0, ID_CHARS);
    const saved = await readFile(this.resolutionFile(name, id), 'utf8').catch(() => undefined);
    return {
      id,
      path,
      versions,
      kind: kindOf(versions),
      resolution: RESOLUTIONS.find((each) => each === saved),
    };
  }

  /** Does not overwrite a result file that the user has already begun. */
  async writeMergeFiles(name: string, conflict: ApplyConflict): Promise<MergeFiles> {
    const files = this.filesOf(name, conflict);
    for (const file of Object.values(files)) await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    for (const side of ['base', 'current', 'incoming'] as const)
      await writeFile(files[side], bytesOf(conflict.versions[side]));
    if (!existsSync(files.result)) await writeFile(files.result, withMarkers(conflict.versions));
    return files;
  }

  ownerOf(file: string): { name: string; id: string } | undefined {
    const [name, , id] = pathWithin(this.backups.root, file)?.split('/') ?? [];
    return name && id ? { name, id } : undefined;
  }

  /** An undefined resolution reopens the conflict. */
  async resolve(name: string, id: string, resolution: Resolution | undefined): Promise<void> {
    const file = this.resolutionFile(name, id);
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(file, resolution ?? '');
  }

  async resultOf(name: string, conflict: ApplyConflict): Promise<Content> {
    const { resolution = 'current', versions } = conflict;
    if (resolution !== 'merged') return versions[resolution];
    const { base, current, incoming } = versions;
    if (current?.kind !== 'file' || incoming?.kind !== 'file')
      throw new Error(`${conflict.path} cannot be merged by lines.`);
    // An editor saves only one kind of line ending, so restore those of the target's file.
    const lines = withEndingsOf(
      toLines(current.bytes),
      toLines(await readFile(this.filesOf(name, conflict).result)),
    );
    const mode = base?.kind === 'file' && base.mode === current.mode ? incoming.mode : current.mode;
    return { kind: 'file', bytes: toBytes(lines), mode };
  }

  clear(name: string): Promise<void> {
    return rm(this.backups.merges(name), { recursive: true, force: true });
  }

  private filesOf(name: string, { id, path }: ApplyConflict): MergeFiles {
    const of = (side: string): string => join(this.backups.merges(name), id, side, posix.basename(path));
    return { base: of('base'), current: of('current'), incoming: of('incoming'), result: of('result') };
  }

  private resolutionFile(name: string, id: string): string {
    return join(this.backups.merges(name), id, 'resolution');
  }
}

function kindOf({ base, current, incoming }: Versions): ApplyConflict['kind'] {
  if (!current) return 'deletedInTarget';
  if (!incoming) return 'deletedInWorktree';
  // An editor would save what it cannot decode as replacement characters.
  const isText = (side: Content): boolean => !side || (linesOf(side) !== undefined && isUtf8(bytesOf(side)));
  return [base, current, incoming].every(isText) ? 'text' : 'binary';
}

/** Conflict markers in the result make the merge editor recompute it, merging all that does not conflict. */
function withMarkers({ current, incoming }: Versions): string {
  const ending = usualEnding(toLines(bytesOf(current))) ?? '\n';
  const [ours, theirs] = [current, incoming].map((side) => new TextDecoder().decode(bytesOf(side)));
  const mark = bytesOf(current).toString().startsWith(BOM) ? BOM : '';
  return mark + ['<<<<<<< Current', ours, '=======', theirs, '>>>>>>> Worktree', ''].join(ending);
}

function bytesOf(content: Content): Buffer {
  return content && 'bytes' in content ? content.bytes : Buffer.alloc(0);
}
