import { posix } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { isStorageError } from '../../platform/database/storage-error';
import { lockDeadline, retryWhileLocked } from '../../platform/files/file-locks';
import { ancestorPaths, byPath, pathPrefixes } from '../../platform/files/paths';
import type { SnapshotChange, SnapshotEntry } from '../../snapshots';
import { toFileDiffs } from '../changes/file-diffs';
import { blobId, mergeContent, sameEntry, type ContentStore } from '../files/content';
import type { FolderView } from '../files/folder-view';
import type { TurnChange } from '../store/turn-store';
import type { WriteJournal } from '../store/undo-store';

export const NEW_FOLDER_MODE = 0o755;

/** A change to merge into the file's current content. */
export interface WriteRequest extends SnapshotChange {
  /** The path that has `before`. The file moves from there to `path`, along with any later edits. */
  readonly movedFrom?: string;
  /** The absolute path outside the folder to which the user has moved the file. Nothing is written there. */
  readonly movedOutTo?: string;
  /** For text that was unsaved: the change to make to that text, in its editor or wherever it has been saved. */
  readonly unsaved?: SnapshotChange;
}

export interface WriteConflict {
  readonly path: string;
  /** A name to show, if the path would mean nothing to the user. */
  readonly name?: string;
  /** Completes the sentence "<path> …". */
  readonly reason: string;
  /** What the file would become. Absent if it would be deleted. */
  readonly target?: SnapshotEntry;
  /** False if going ahead would destroy something that we cannot bring back. */
  readonly canOverwrite: boolean;
}

export interface WritePlan {
  /** The exact content on disk and its replacement, sorted by path. The request wins any conflict. */
  readonly changes: readonly SnapshotChange[];
  readonly conflicts: readonly WriteConflict[];
  /** The outermost folders that were to be removed, but contain other files. */
  readonly keptFolders: readonly string[];
}

export function reverseChange<T extends SnapshotChange>(change: T): T {
  return { ...change, before: change.after, after: change.before };
}

export function undoRequests(changes: readonly TurnChange[]): WriteRequest[] {
  const addedOrDeleted = changes.filter(({ before, after }) => !before || !after);
  const moves = toFileDiffs(addedOrDeleted).filter(({ from }) => from);
  const moved = new Set(moves.flatMap(({ from, path }) => [from, path]));
  return [
    ...changes.flatMap(({ path, before, after }) =>
      moved.has(path) ? [] : { path, before: after, after: before },
    ),
    ...moves.map(({ from = '', path, before, after }) => ({
      path: from,
      movedFrom: path,
      before: after,
      after: before,
    })),
  ];
}

/** The requests that revert what a transaction wrote, to the disk and to unsaved text. */
export function revertRequests(written: Pick<WriteJournal, 'changes' | 'unsaved'>): WriteRequest[] {
  const { changes, unsaved = [] } = written;
  const requests = new Map(undoRequests(changes).map((request) => [request.path, request]));
  for (const text of unsaved)
    requests.set(text.path, { path: text.path, ...requests.get(text.path), unsaved: reverseChange(text) });
  return [...requests.values()];
}

/** What a redo wrote, plus the changes that it found already redone, as after Ctrl+Z in an editor. */
export function redoneChanges(
  undo: readonly SnapshotChange[],
  written: readonly SnapshotChange[],
): SnapshotChange[] {
  const paths = new Set(written.map(({ path }) => path));
  return [...written, ...undo.filter(({ path }) => !paths.has(path)).map(reverseChange)].sort(byPath);
}

/** Plans what `requests`, in order, would do to a folder. Writes nothing to the folder. */
export async function planChanges(
  requests: readonly WriteRequest[],
  view: FolderView,
  contents: ContentStore,
): Promise<WritePlan> {
  const planner = new Planner(view, contents);
  for (const request of requests) await planner.add(request);
  planner.keepFoldersInUse();
  await planner.ensureParents();
  await planner.resolveOtherSpellings();
  return planner.finish();
}

class Planner {
  private readonly changes = new Map<string, SnapshotChange>();
  private readonly conflicts = new Map<string, Omit<WriteConflict, 'path'>>();
  private readonly keptFolders = new Set<string>();
  private readonly deadline = lockDeadline();

  constructor(
    private readonly view: FolderView,
    private readonly contents: ContentStore,
  ) {}

  async add({ path, before, after, movedFrom, movedOutTo, unsaved }: WriteRequest): Promise<void> {
    const change = await this.plannedChange(movedFrom ?? path, before, after).catch((error: unknown) => {
      if (isStorageError(error)) throw error;
      return this.block(movedFrom ?? path, `cannot be read: ${messageOf(error)}`);
    });
    if (!change) return;
    const current = change.after;
    if (movedOutTo && !current && !after)
      this.addConflict(path, `has been moved to ${movedOutTo}, and would stay there`);
    if (movedFrom && !blobId(current)) {
      if (!(await this.plannedChange(path)).after) this.addConflict(movedFrom, explain(undefined), after);
      return this.add({ path, after });
    }
    const wasSaved =
      current?.kind === 'file' &&
      current.blob === blobId(unsaved?.before) &&
      current.blob !== blobId(unsaved?.after);
    const { entry, conflict } = wasSaved
      ? { entry: { ...current, blob: blobId(unsaved?.after) ?? current.blob }, conflict: false }
      : await this.merge(before, current, after);
    this.changes.set(change.path, { ...change, after: movedFrom ? undefined : entry });
    if (conflict) this.addConflict(change.path, explain(current, before), entry);
    if (movedFrom) await this.add({ path, after: entry });
  }

  /** A folder that holds anything else, such as the user's new file or an ignored one, stays. */
  keepFoldersInUse(): void {
    const renamed = this.foldersRenamedInPlace();
    for (const change of this.sorted().reverse()) {
      const { path, before, after } = change;
      if (before?.kind !== 'folder' || after?.kind === 'folder') continue;
      if (!after && renamed.has(path)) continue;
      if ([...this.view.names(path)].every((name) => this.isRemoved(`${path}/${name}`))) continue;
      if (after) {
        this.block(path, 'is a folder with other files in it now');
      } else {
        this.changes.set(path, { ...change, after: before });
        this.keptFolders.add(path);
      }
    }
  }

  /** Everything written needs real folders above it. A link there could lead out of the project. */
  async ensureParents(): Promise<void> {
    for (const { path } of this.sorted().filter(({ before, after }) => after && !sameEntry(before, after))) {
      for (const folder of ancestorPaths(path)) {
        const parent = this.changes.get(folder) ?? (await this.plannedChange(folder));
        if (!parent.after)
          this.changes.set(folder, { ...parent, after: { kind: 'folder', mode: NEW_FOLDER_MODE } });
        else if (parent.after.kind !== 'folder')
          this.block(path, `cannot be written, because ${folder} is no longer a folder`);
      }
    }
  }

  /** On a disk that ignores case, a new path may be taken by something that the plan does not remove. */
  async resolveOtherSpellings(): Promise<void> {
    const blocked = new Set<string>();
    for (const { path, after } of this.additions()) {
      const other = this.view.otherSpelling(path);
      if (!other || this.isRemoved(other) || ancestorPaths(path).some((folder) => blocked.has(folder)))
        continue;
      const isInRenamedFolder = this.isRemoved(posix.dirname(other));
      const found = isInRenamedFolder ? (await this.plannedChange(other, after)).before : undefined;
      if (found?.kind === after?.kind) {
        // It moves along with its folder. An ignored file that did so was recorded only as deleted.
        this.changes.set(other, { path: other, before: found });
        if (blobId(found) !== blobId(after)) this.addConflict(path, explain(found));
      } else {
        blocked.add(path);
        this.block(
          path,
          `cannot be written, because this disk takes ${other} for the same name. Rename that first`,
        );
      }
    }
  }

  finish(): WritePlan {
    return {
      changes: this.sorted().filter(({ before, after }) => !sameEntry(before, after)),
      conflicts: [...this.conflicts].map(([path, conflict]) => ({
        path,
        ...conflict,
        target: this.changes.get(path)?.after ?? conflict.target,
      })),
      keptFolders: [...this.keptFolders]
        .filter((path) => !ancestorPaths(path).some((parent) => this.keptFolders.has(parent)))
        .sort(),
    };
  }

  /** The folders that are in the place of a new one, as `Src` is for `src`. They take their other files along. */
  private foldersRenamedInPlace(): Set<string> {
    const needed = this.additions().flatMap(({ path, after }) =>
      after?.kind === 'folder' ? pathPrefixes(path) : ancestorPaths(path),
    );
    return new Set([...new Set(needed)].flatMap((path) => this.view.otherSpelling(path) ?? []));
  }

  private isRemoved(path: string): boolean {
    const change = this.changes.get(path);
    return change !== undefined && change.after === undefined;
  }

  private additions(): SnapshotChange[] {
    return this.sorted().filter(({ before, after }) => after && !before);
  }

  /** The change planned so far for a path. At first both of its sides are the content on disk. */
  private async plannedChange(
    path: string,
    ...likely: (SnapshotEntry | undefined)[]
  ): Promise<SnapshotChange> {
    const known = this.changes.get(path);
    if (known) return known;
    const content = await retryWhileLocked(path, () => this.view.read(path), this.deadline);
    const entry = await this.contents.store(content, ...likely);
    const unchanged = { path, before: entry, after: entry };
    this.changes.set(path, unchanged);
    return unchanged;
  }

  private async merge(
    base?: SnapshotEntry,
    current?: SnapshotEntry,
    target?: SnapshotEntry,
  ): Promise<{ entry?: SnapshotEntry; conflict: boolean }> {
    if (sameEntry(base, current) || sameEntry(current, target)) return { entry: target, conflict: false };
    const sides = await this.contents.loadAll([base, current, target]);
    const { content, conflict } = mergeContent(sides[0], sides[1], sides[2]);
    return { entry: await this.contents.store(content), conflict };
  }

  private addConflict(path: string, reason: string, target?: SnapshotEntry): void {
    this.conflicts.set(path, { reason, canOverwrite: true, target });
  }

  private block(path: string, reason: string): undefined {
    this.conflicts.set(path, { reason, canOverwrite: false });
  }

  private sorted(): SnapshotChange[] {
    return [...this.changes.values()].sort(byPath);
  }
}

function explain(current: SnapshotEntry | undefined, expected?: SnapshotEntry): string {
  if (current && !expected) return 'is a new file now, which would be replaced whole';
  return current ? 'has changed in the same place since' : 'has been deleted since';
}
