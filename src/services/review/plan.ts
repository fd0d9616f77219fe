import { messageOf } from '../../shared/errors';
import { ancestorsOf, byPath } from '../paths';
import type { Change, Entry } from '../snapshots/types';
import { isStorageError } from '../store/storage-error';
import { mergeContent, sameEntry, type Contents } from './content';
import type { FolderView } from './disk';

const NEW_FOLDER_MODE = 0o755;

/** A change that the user wants made to whatever is there now. */
export interface Wish extends Change {
  /** The user edited lines that the change covers, so it cannot be made without losing their edit. */
  readonly entangled?: boolean;
}

export interface Conflict {
  readonly path: string;
  /** Completes the sentence "<path> …". */
  readonly reason: string;
  /** What the file would become. Absent if it would be deleted. */
  readonly target?: Entry;
  /** False if going ahead would destroy something that we cannot bring back. */
  readonly canOverwrite: boolean;
}

export interface Plan {
  /** Exactly what is on the disk, and exactly what replaces it, with conflicts resolved as wished. Sorted by path. */
  readonly changes: readonly Change[];
  readonly conflicts: readonly Conflict[];
  /** The outermost folders that should have gone, but hold something else. */
  readonly keptFolders: readonly string[];
}

export function reverse<T extends Change>(change: T): T {
  return { ...change, before: change.after, after: change.before };
}

/** Works out what making `wishes`, in order, would do to a folder. Writes nothing to it. */
export async function planChanges(
  wishes: readonly Wish[],
  view: FolderView,
  contents: Contents,
): Promise<Plan> {
  const planner = new Planner(view, contents);
  for (const wish of wishes) await planner.add(wish);
  await planner.keepFoldersInUse();
  await planner.provideParents();
  return planner.finish();
}

class Planner {
  private readonly changes = new Map<string, Change>();
  private readonly conflicts = new Map<string, Pick<Conflict, 'reason' | 'canOverwrite'>>();
  private readonly keptFolders = new Set<string>();

  constructor(
    private readonly view: FolderView,
    private readonly contents: Contents,
  ) {}

  async add({ path, before, after, entangled }: Wish): Promise<void> {
    const change = await this.look(path).catch((error: unknown) => {
      if (isStorageError(error)) throw error;
      return this.block(path, `cannot be read: ${messageOf(error)}`);
    });
    if (!change || sameEntry(change.after, after)) return;
    const { entry, conflict } = await this.merge(before, change.after, after);
    this.changes.set(path, { ...change, after: entry });
    if (conflict || entangled)
      this.conflicts.set(path, { reason: describe(change.after), canOverwrite: true });
  }

  /** A folder that holds anything else, such as the user's new file or an ignored one, stays. */
  async keepFoldersInUse(): Promise<void> {
    for (const change of this.sorted().reverse()) {
      const { path, before, after } = change;
      if (before?.kind !== 'folder' || after?.kind === 'folder') continue;
      const isRemoved = (name: string): boolean => {
        const child = this.changes.get(`${path}/${name}`);
        return child !== undefined && child.after === undefined;
      };
      if ([...(await this.view.names(path))].every(isRemoved)) continue;
      if (after) {
        this.block(path, 'is a folder with other files in it now');
      } else {
        this.changes.set(path, { ...change, after: before });
        this.keptFolders.add(path);
      }
    }
  }

  /** Everything written needs real folders above it. A link there could lead out of the project. */
  async provideParents(): Promise<void> {
    for (const { path } of this.sorted().filter(({ before, after }) => after && !sameEntry(before, after))) {
      for (const folder of ancestorsOf(path)) {
        const parent = await this.look(folder);
        if (!parent.after)
          this.changes.set(folder, { ...parent, after: { kind: 'folder', mode: NEW_FOLDER_MODE } });
        else if (parent.after.kind !== 'folder')
          this.block(path, `cannot be written, because ${folder} is no longer a folder`);
      }
    }
  }

  finish(): Plan {
    return {
      changes: this.sorted().filter(({ before, after }) => !sameEntry(before, after)),
      conflicts: [...this.conflicts].map(([path, conflict]) => ({
        path,
        ...conflict,
        target: this.changes.get(path)?.after,
      })),
      keptFolders: [...this.keptFolders]
        .filter((path) => !ancestorsOf(path).some((parent) => this.keptFolders.has(parent)))
        .sort(),
    };
  }

  /** The change so far at a path, which at first is none. */
  private async look(path: string): Promise<Change> {
    const known = this.changes.get(path);
    if (known) return known;
    const entry = await this.contents.store(await this.view.read(path));
    const unchanged = { path, before: entry, after: entry };
    this.changes.set(path, unchanged);
    return unchanged;
  }

  private async merge(
    base?: Entry,
    current?: Entry,
    target?: Entry,
  ): Promise<{ entry?: Entry; conflict: boolean }> {
    if (sameEntry(base, current)) return { entry: target, conflict: false };
    const sides = await Promise.all([base, current, target].map((entry) => this.contents.load(entry)));
    const { content, conflict } = mergeContent(sides[0], sides[1], sides[2]);
    return { entry: await this.contents.store(content), conflict };
  }

  private block(path: string, reason: string): undefined {
    this.conflicts.set(path, { reason, canOverwrite: false });
  }

  private sorted(): Change[] {
    return [...this.changes.values()].sort(byPath);
  }
}

function describe(current: Entry | undefined): string {
  return current ? 'has later edits in the same place' : 'has been deleted since';
}
