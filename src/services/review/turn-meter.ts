import { realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { messageOf } from '../../shared/errors';
import type { AppliedPatch } from '../codex/file-edits';
import { ancestorsOf, byPath, pathWithin } from '../paths';
import type { Snapshots } from '../snapshots/snapshots';
import type { Omission, Snapshot } from '../snapshots/types';
import type { LoosePatch, TurnChange, TurnRecord, TurnStart } from '../store/turn-store';
import { mergeContent, sameContent, sameEntry, type Content, type Contents } from './content';
import { FolderView, statOrNothing } from './disk';
import type { GitHistory } from './git-history';
import { looseChanges } from './loose-files';
import { movedIn } from './moved-in';
import { naming, omissionNotes, reducedUndo } from './notes';
import type { UserEdits } from './user-edits';

export interface Measurement {
  readonly changes: readonly TurnChange[];
  readonly notes: readonly string[];
  readonly leftOut: TurnRecord['leftOut'];
  /** How the folder stands now. */
  readonly end: TurnStart;
}

/** Finds what a turn did: the difference between two snapshots, less what the user and Git did meanwhile. */
export class TurnMeter {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly contents: Contents,
    private readonly git: GitHistory,
    private readonly userEdits: UserEdits,
  ) {}

  /** Never rejects: a turn runs even where undo cannot follow it. */
  async survey(folder: string, rulesFrom?: Snapshot): Promise<TurnStart> {
    const at = Date.now();
    try {
      const [taken, git] = await Promise.all([
        this.snapshots.take(await realpath(folder), rulesFrom),
        this.git.mark(folder),
      ]);
      return 'snapshot' in taken
        ? { at, git, ...taken }
        : { at, git, problem: `the folder is past a limit (${taken.limit})` };
    } catch (error) {
      return { at, problem: `no snapshot could be taken (${messageOf(error)})` };
    }
  }

  /** Call it as soon as the patch is applied. Paths inside the folder become relative. */
  async loosen({ folder, start }: TurnRecord, patch: AppliedPatch): Promise<LoosePatch> {
    const source = await resolveLinks(patch.path, patch.change !== 'delete' && !patch.movedTo);
    const destination = patch.movedTo && (await resolveLinks(patch.movedTo, true));
    // Codex overwrites a file in place, which keeps the time of its birth.
    const born = (await statOrNothing(destination ?? source))?.birthtimeMs ?? 0;
    const root = await realpath(folder);
    const within = (path: string): string => pathWithin(folder, path) ?? pathWithin(root, path) ?? path;
    return {
      ...patch,
      path: within(source),
      movedTo: destination && within(destination),
      createdFile: born >= start.at,
    };
  }

  async measure(turn: TurnRecord, ranCommands: boolean): Promise<Measurement> {
    const { folder, start } = turn;
    const end = start.snapshot ? await this.survey(folder, start.snapshot) : { ...start, at: Date.now() };
    const compared =
      start.snapshot && end.snapshot && (await this.snapshots.compare(start.snapshot, end.snapshot));
    const loose = await this.uncovered(turn, compared ? start.snapshot : undefined);
    const changes = new Map<string, TurnChange>(
      [...(compared?.changes ?? []), ...loose].map((change) => [change.path, change]),
    );

    const fromGit = await this.subtractGit(turn, changes);
    await this.subtractUserEdits(turn, changes, end.at);
    const moved = await movedIn(folder, compared ? [...changes.values()] : [], start.at);
    for (const change of moved) changes.set(change.path, { ...change, unrestorable: true });
    const unseen = ranCommands && start.snapshot ? await this.nestedRepositories(start.snapshot) : [];

    const outside = turn.patches.flatMap(({ path, movedTo = path }) => [path, movedTo]).filter(isAbsolute);
    const unknown = loose.filter(({ unrestorable }) => unrestorable).map(({ path }) => path);
    const notes = [
      ...(end.problem ? [reducedUndo(end.problem)] : []),
      ...omissionNotes([...(compared?.omissions ?? []), ...unseen]),
      ...naming('The earlier content is unknown, so not undone', unknown),
      ...naming(
        'Moved in from an ignored path or from outside, so not undone',
        moved.map(({ path }) => path),
      ),
      ...naming('Outside the folder, so not reviewed or undone', [...new Set(outside)]),
      ...naming('Changed by a Git checkout, pull or reset, so left out', fromGit),
    ];
    const leftOut = (compared?.omissions ?? [])
      .filter(({ reason }) => reason === 'tooLarge' || reason === 'unreadable')
      .map(({ path }) => path);
    return { changes: [...changes.values()].sort(byPath), notes, leftOut, end };
  }

  /** A command may have changed anything in these, with nothing to show for it in a snapshot. */
  private async nestedRepositories(snapshot: Snapshot): Promise<Omission[]> {
    return (await this.snapshots.repositories(snapshot)).map((path) => ({
      path,
      reason: 'nestedRepository',
    }));
  }

  /** Ignored files that Codex patched, or all that it patched if there is no snapshot. */
  private async uncovered(
    { folder, patches }: TurnRecord,
    snapshot: Snapshot | undefined,
  ): Promise<TurnChange[]> {
    const isLoose = async (path: string): Promise<boolean> =>
      !isAbsolute(path) &&
      !/(^|\/)\.git(\/|$)/i.test(path) &&
      !(snapshot && (await this.snapshots.covers(snapshot, path)));
    const paths = new Set<string>();
    for (const path of patches.flatMap(({ path, movedTo = path }) => [path, movedTo])) {
      if (await isLoose(path)) paths.add(path);
    }
    if (paths.size === 0) return [];
    const inside = patches.filter(({ path, movedTo = path }) => !isAbsolute(path) && !isAbsolute(movedTo));
    const view = new FolderView(await realpath(folder), this.contents.maxBytes);
    return (await looseChanges(inside, view, this.contents)).filter(({ path }) => paths.has(path));
  }

  /** Returns the files that turned out to be Git's work alone. */
  private async subtractGit(
    { folder, start }: TurnRecord,
    changes: Map<string, TurnChange>,
  ): Promise<string[]> {
    const moved = new Set<string>();
    for (const { from, to, hasReset } of start.git ? await this.git.movesSince(start.git) : []) {
      for (const [path, { before, after }] of await this.git.diff(folder, from, to)) {
        const change = changes.get(path);
        if (!change) continue;
        const old = await this.git.content(folder, path, before, await this.contents.load(change.before));
        const onDisk = await this.contents.load(change.after);
        const current = await this.git.content(folder, path, after, onDisk);
        if (hasReset && !holdsChange(onDisk, old, current)) continue;
        changes.set(path, await this.without(change, old, current));
        moved.add(path);
      }
    }
    const dropped = [...moved].filter((path) => dropIfEmpty(changes, path));
    for (const path of dropped.flatMap(ancestorsOf)) changes.delete(path);
    return dropped;
  }

  private async subtractUserEdits(
    { folder, start }: TurnRecord,
    changes: Map<string, TurnChange>,
    endedAt: number,
  ): Promise<void> {
    const edited = new Set<string>();
    for (const edit of await this.userEdits.since(start.at)) {
      const change = changes.get(pathWithin(folder, edit.path) ?? '');
      const missedBySnapshot = edit.at >= endedAt && !sameEntry(change?.after, edit.after);
      if (!change || change.unrestorable || missedBySnapshot) continue;
      const [before, after] = await Promise.all([
        this.contents.load(edit.before),
        this.contents.load(edit.after),
      ]);
      changes.set(change.path, await this.without(change, before, after));
      edited.add(change.path);
    }
    for (const path of edited) dropIfEmpty(changes, path);
  }

  /** Moves someone else's edit to the turn's `before` side, where undo leaves it alone. */
  private async without(change: TurnChange, from: Content, to: Content): Promise<TurnChange> {
    const { content, conflict } = mergeContent(from, to, await this.contents.load(change.before));
    return {
      ...change,
      before: await this.contents.store(content),
      entangled: change.entangled || conflict || undefined,
    };
  }
}

function holdsChange(content: Content, from: Content, to: Content): boolean {
  const merged = mergeContent(from, content, to);
  return !merged.conflict && sameContent(merged.content, content);
}

/** A patch writes through links, but deleting or moving a link leaves its target alone. */
async function resolveLinks(path: string, followsLast: boolean): Promise<string> {
  const resolved = followsLast
    ? realpath(path)
    : realpath(dirname(path)).then((parent) => join(parent, basename(path)));
  return resolved.catch(() => path);
}

function dropIfEmpty(changes: Map<string, TurnChange>, path: string): boolean {
  const change = changes.get(path);
  return sameEntry(change?.before, change?.after) && changes.delete(path);
}
