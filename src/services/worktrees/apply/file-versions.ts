import { join, posix } from 'node:path';
import { isBinary } from '../../platform/files/text';
import type { Git } from '../../platform/git/git';
import { isAbsent, type GitFile } from '../../platform/git/raw-diff';
import { listSparseFiles } from '../../platform/git/trees';
import {
  FolderView,
  GitHistory,
  sameContent,
  toBytes,
  toLines,
  type FsContent,
  type Lines,
} from '../../review';
import type { WorktreeChange } from '../changes/worktree-changes';
import { dominantEnding, hasMixedEndings, matchEndings } from './line-endings';

export interface MergeVersions {
  readonly base: FsContent;
  /** The version in the target checkout. */
  readonly current: FsContent;
  /** The version in the worktree. */
  readonly incoming: FsContent;
  /** `current` is not on the disk, because a sparse checkout leaves it out. */
  readonly isSparse: boolean;
}

/** Reads the versions of files from a worktree and from the checkout that it is applied to. */
export class FileVersions {
  readonly source: FolderView;
  readonly target: FolderView;
  private readonly history: GitHistory;
  private sparseFiles?: Promise<Map<string, GitFile>>;

  constructor(
    private readonly git: Git,
    from: string,
    into: string,
    maxBytes: number,
  ) {
    this.source = new FolderView(from, maxBytes);
    this.target = new FolderView(into, maxBytes);
    this.history = new GitHistory(git);
  }

  async read(path: string, change: WorktreeChange): Promise<MergeVersions> {
    const { before, after, submodule } = change;
    const repository = join(this.source.root, submodule);
    const checkOut = (file: GitFile, likely?: FsContent): Promise<FsContent> =>
      this.history.content(repository, posix.relative(`/${submodule}`, `/${path}`), file, likely);

    const onDisk = await this.target.read(path);
    const sparse = onDisk ? undefined : await this.sparseFile(path);
    const current = sparse ? await checkOut(sparse) : onDisk;
    const written = isAbsent(after) ? undefined : await this.source.read(path);
    // If both sides are equal, the base does not matter, so save the Git call that reads it.
    if ((written || isAbsent(after)) && sameContent(current, written))
      return { base: current, current, incoming: current, isSparse: false };
    const base = await checkOut(before, current);
    let incoming =
      written?.kind === 'file' && after.mode.startsWith('100') ? written : await checkOut(after, written);
    // Git knows only the executable bit. The other permissions are the user's own.
    if (base?.kind === 'file' && incoming?.kind === 'file' && before.mode === after.mode)
      incoming = { ...incoming, mode: base.mode };
    if (!base && current?.kind === 'file' && incoming?.kind === 'file') {
      const sameExecutableBit = !((current.mode ^ incoming.mode) & 0o100);
      if (sameExecutableBit) incoming = { ...incoming, mode: current.mode };
    }
    const versions = { base, current, incoming, isSparse: sparse !== undefined };

    if (!differInEndings(base, current, incoming)) return versions;
    // If the endings differ even in Git's checkouts of both sides, changing them was part of the work.
    if (differInEndings(await checkOut(before), await checkOut(after))) return versions;
    return withCurrentEndings(versions);
  }

  private async sparseFile(path: string): Promise<GitFile | undefined> {
    return (await (this.sparseFiles ??= listSparseFiles(this.git, this.target.root))).get(path);
  }
}

function differInEndings(...contents: FsContent[]): boolean {
  const hasReturn = contents.some((content) => content?.kind === 'file' && content.bytes.includes('\r\n'));
  return hasReturn && hasMixedEndings(...contents.map((content) => linesOfAnySize(content) ?? []));
}

function withCurrentEndings(versions: MergeVersions): MergeVersions {
  const current = linesOfAnySize(versions.current) ?? [];
  const usual = dominantEnding(current);
  const base = convert(versions.base, (lines) => matchEndings(current, lines));
  const incoming = convert(versions.incoming, (lines) =>
    matchEndings(linesOfAnySize(base) ?? current, lines, usual),
  );
  return usual ? { ...versions, base, incoming } : versions;
}

function convert(content: FsContent, change: (lines: Lines) => Lines): FsContent {
  const lines = linesOfAnySize(content);
  return lines && content?.kind === 'file' ? { ...content, bytes: toBytes(change(lines)) } : content;
}

/** Unlike `textLines`, has no size limit: a file too large to merge must still compare equal to its base. */
function linesOfAnySize(content: FsContent): Lines | undefined {
  return content?.kind === 'file' && !isBinary(content.bytes) ? toLines(content.bytes) : undefined;
}
