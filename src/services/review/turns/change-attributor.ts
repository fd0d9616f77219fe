import { realpath } from 'node:fs/promises';
import { isAbsolute, posix } from 'node:path';
import type { TimeSpan } from '../../codex/protocol';
import { ancestorPaths, byPath, pathWithin } from '../../platform/files/paths';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import type { Omission, PathLookup, Snapshot, Snapshots } from '../../snapshots';
import { DOUBTS, limitedUndoNote, noteWithPaths, omissionNotes } from '../changes/card-notes';
import { affectsFile } from '../changes/file-diffs';
import { markRenames } from '../changes/mark-renames';
import { omitEdits, type UserEdits } from '../checkpoints/user-edits';
import { sameContent, type ContentStore } from '../files/content';
import { FolderView } from '../files/folder-view';
import type { GitHistory } from '../files/git-history';
import type { Checkpoint, TurnRef } from '../store/checkpoint-store';
import type { TurnChange } from '../store/turn-store';
import { placeInSpan } from './file-times';
import { mayLoseData, reviewable } from './ignored-changes';
import { findMovedInFiles } from './moved-in-files';
import { changesFromPatches, revertUpdate, type LocatedPatch } from './patch-changes';
import type { RunningCommands } from './running-calls';

/** Codex's sandbox creates these empty folders while a command runs. They remain only if it is killed. */
const SANDBOX_FOLDERS = new Set(['.agents', '.aws', '.codex']);

export interface IntervalActivity {
  readonly commands?: RunningCommands;
  readonly patches?: { readonly turn: TurnRef; readonly list: readonly LocatedPatch[] };
  /** The span in which the only running command was waiting for its automatic approval review, or had not begun. */
  readonly idle?: TimeSpan;
  /** Why changes in this interval may not all be Codex's. */
  readonly doubt?: string;
}

export interface CheckpointInterval {
  readonly folder: string;
  readonly from: Checkpoint;
  readonly to: Checkpoint;
  readonly activity: IntervalActivity;
}

export interface AttributedChanges {
  readonly turn: TurnRef;
  /** In order. A file has several steps if someone else edited it in between. */
  readonly steps: readonly TurnChange[];
  readonly remarks: readonly string[];
  readonly leftOut: readonly string[];
}

/** A change is Codex's if one of its patches made it, or it happened while one of its commands ran. */
export class ChangeAttributor {
  /** The omitted paths that each turn's commands created. Deleting those again loses nothing of the user's. */
  private readonly created = new WeakMap<TurnRef, Set<string>>();

  constructor(
    private readonly snapshots: Snapshots,
    private readonly contents: ContentStore,
    private readonly git: GitHistory,
    private readonly userEdits: UserEdits,
  ) {}

  async attribute(interval: CheckpointInterval): Promise<AttributedChanges[]> {
    const { commands, patches } = interval.activity;
    if (!commands && !patches) return [];
    const { steps, omissions } = await this.compare(interval);
    const paths = new Set(patches?.list.flatMap(({ path, movedTo = path }) => [path, movedTo]));
    const parents = new Set([...paths].flatMap(ancestorPaths));
    const isPatched = (step: TurnChange): boolean =>
      paths.has(step.path) || (parents.has(step.path) && !step.before);
    const { patched = [], other = [] } = Object.groupBy(steps, (step) =>
      isPatched(step) ? 'patched' : 'other',
    );
    const unpatched = omissions.filter(({ path }) => !paths.has(path));
    const found: AttributedChanges[] = [];
    if (patches) found.push(await this.attributePatches(interval, patches, patched));
    if (commands) found.push(await this.attributeCommands(interval, commands, other, unpatched));
    return found;
  }

  /** The changes between the two snapshots, minus the edits whose author is known. */
  private async compare({
    folder,
    from,
    to,
  }: CheckpointInterval): Promise<{ steps: TurnChange[]; omissions: readonly Omission[] }> {
    if (!from.snapshot || !to.snapshot) return { steps: [], omissions: [] };
    const compared = await this.snapshots.compare(from.snapshot, to.snapshot);
    const changes = new Map(compared.changes.map((change) => [change.path, change]));
    const known = await this.userEdits.since(from.at);
    const edits = Map.groupBy(known, ({ path }) => pathWithin(folder, path) ?? '');
    // A file can look unchanged because a command reverted what someone saved while it ran.
    const omitted = new Set(pathsOf(compared.omissions));
    const unchanged = [...edits.keys()].filter((path) => !changes.has(path) && !omitted.has(path));
    for (const [path, { isCovered, entry }] of await this.find(to.snapshot, unchanged))
      if (isCovered) changes.set(path, { path, before: entry, after: entry });
    const steps = [...changes.values()]
      .sort(byPath)
      .flatMap((change) => omitEdits(change, edits.get(change.path) ?? [], to.at));
    return { steps, omissions: compared.omissions };
  }

  private async attributePatches(
    interval: CheckpointInterval,
    { turn, list: patches }: NonNullable<IntervalActivity['patches']>,
    observed: readonly TurnChange[],
  ): Promise<AttributedChanges> {
    const finished = patches.filter(({ isUnfinished }) => !isUnfinished);
    const uncovered = await this.uncoveredChanges(interval, finished);
    const steps: TurnChange[] = [];
    for (const step of [...observed, ...uncovered]) {
      const own = patches.filter(({ path, movedTo }) => path === step.path || movedTo === step.path);
      const isOnlyEdit = own.length === 1 && observed.filter(({ path }) => path === step.path).length === 1;
      const exact = isOnlyEdit && own[0] ? await this.narrowToPatch(step, own[0], interval) : step;
      steps.push({ ...exact, from: own.find(({ movedTo }) => movedTo === step.path)?.path });
    }
    const outside = patches.flatMap(({ path, movedTo = path }) => [path, movedTo]).filter(isAbsolute);
    const unknown = pathsOf(uncovered.filter(({ unrestorable }) => unrestorable));
    const remarks = [
      ...noteWithPaths('The earlier content is unknown, so not undone', unknown),
      ...noteWithPaths('Outside the folder, so not reviewed or undone', [...new Set(outside)]),
    ];
    return { turn, steps: await markRenames(steps, this.contents), remarks, leftOut: [] };
  }

  /** Another program may have saved the file too. The patch itself says which lines are Codex's. */
  private async narrowToPatch(
    step: TurnChange,
    patch: LocatedPatch,
    { folder, from, activity: { commands, idle, doubt } }: CheckpointInterval,
  ): Promise<TurnChange> {
    if (patch.isUnfinished) return { ...step, doubt };
    if (patch.change !== 'update' || patch.movedTo) return step;
    // Without slack, since the patch's own write comes in the span's last moment.
    const isLater = !idle || placeInSpan(folder, step, from.at, idle, 0) === 'outside';
    if (commands?.inBackground === false && isLater) return step;
    const before = revertUpdate(patch, await this.contents.load(step.after));
    return before
      ? { ...step, before: await this.contents.store(before, step.before) }
      : { ...step, doubt: DOUBTS.patched };
  }

  private async uncoveredChanges(
    { folder, from, to }: CheckpointInterval,
    patches: readonly LocatedPatch[],
  ): Promise<TurnChange[]> {
    const inside = patches.filter(({ path, movedTo = path }) => !isAbsolute(path) && !isAbsolute(movedTo));
    const paths = inside
      .flatMap(({ path, movedTo = path }) => [path, movedTo])
      .filter((path) => !/(^|\/)\.git(\/|$)/i.test(path));
    const [before, after] = await Promise.all([
      this.find(from.snapshot, paths),
      this.find(to.snapshot, paths),
    ]);
    const uncovered = new Set(
      paths.filter((path) => !before.get(path)?.isCovered || !after.get(path)?.isCovered),
    );
    if (uncovered.size === 0) return [];
    const view = new FolderView(await realpath(folder), this.contents.maxBytes);
    return (await changesFromPatches(inside, view, this.contents)).filter(({ path }) => uncovered.has(path));
  }

  private async attributeCommands(
    interval: CheckpointInterval,
    commands: RunningCommands,
    observed: readonly TurnChange[],
    omissions: readonly Omission[],
  ): Promise<AttributedChanges> {
    const { folder, from, to, activity } = interval;
    const { turn } = commands;
    if (!from.snapshot || !to.snapshot)
      return { turn, steps: [], remarks: [limitedUndoNote(to.problem ?? from.problem ?? '')], leftOut: [] };
    const doubt = commands.inBackground
      ? DOUBTS.background
      : commands.duringApproval
        ? DOUBTS.approval
        : activity.doubt;
    const used = new Set(observed.map(({ path }) => posix.dirname(path)));
    const isSandboxFolder = (step: TurnChange): boolean =>
      !affectsFile(step) && SANDBOX_FOLDERS.has(step.path) && !used.has(step.path);
    const marked = (await excludeIdleChanges(interval, observed, this.contents))
      .filter((step) => !isSandboxFolder(step) || doubt === DOUBTS.cutOff)
      // A deletion is dated by its folder, whose time a patch beside it changes too.
      .map((step) =>
        activity.idle && activity.patches && !step.after ? { ...step, doubt: DOUBTS.patched } : step,
      )
      .map((step) => (doubt ? { ...step, doubt } : step));

    const lookups = await this.find(from.snapshot, pathsOf([...marked.filter(affectsFile), ...omissions]));
    const { ignored = [], notIgnored = [] } = Object.groupBy(marked, (step) =>
      affectsFile(step) && lookups.get(step.path)?.isIgnored ? 'ignored' : 'notIgnored',
    );
    const relevant = [...notIgnored, ...(await reviewable(ignored, this.contents))];
    const { own, fromGit } = commands.usesGit
      ? { own: relevant, fromGit: [] }
      : await this.excludeGitChanges(interval, commands, relevant);
    const steps = await this.markMoves(folder, own, from.snapshot, from.at);
    const moved = steps.filter(({ unrestorable }) => unrestorable);

    const lookupsAfter = await this.find(to.snapshot, pathsOf(omissions));
    const listed = new Set(pathsOf(steps));
    const created = this.created.get(turn) ?? new Set();
    this.created.set(turn, created);
    const reported = omissions.filter(({ path }) => {
      const [before, after] = [lookups.get(path), lookupsAfter.get(path)];
      if (listed.has(path) || created.has(path)) return false;
      if (!before?.isIgnored && !after?.isIgnored) return true;
      if (before?.entry ?? before?.isOmitted) return mayLoseData(path, before, after);
      created.add(path);
      return false;
    });
    const repositories = await this.snapshots.repositories(from.snapshot);
    const nested = repositories.map((path): Omission => ({ path, reason: 'nestedRepository' }));
    const hasMovedHead = commands.usesGit && from.git?.head !== to.git?.head;
    const remarks = [
      ...omissionNotes([...reported, ...nested]),
      ...noteWithPaths('Moved in from an ignored path or from outside, so not undone', pathsOf(moved)),
      ...noteWithPaths('Changed by a Git checkout, pull or reset while a command ran, and left out', fromGit),
      ...(hasMovedHead ? [headMovedNote(from, to)] : []),
    ];
    const files = reported.filter(({ reason }) => reason !== 'nestedRepository' && reason !== 'special');
    return { turn, steps, remarks, leftOut: pathsOf(files) };
  }

  /** Marks renames, the files that were moved in from outside the snapshot, and those that may have been. */
  private async markMoves(
    folder: string,
    changes: readonly TurnChange[],
    snapshot: Snapshot,
    since: number,
  ): Promise<TurnChange[]> {
    const origins = await findMovedInFiles(folder, changes, since);
    const steps = await markRenames(
      changes.map((step) => (origins.get(step.path) === 'moved' ? { ...step, unrestorable: true } : step)),
      this.contents,
    );
    const isUndated = ({ path, from }: TurnChange): boolean => origins.get(path) === 'undated' && !from;
    // Such a file is new, unless the snapshot left out something that it could have come from.
    const hasSource = steps.some(isUndated) && (await this.snapshots.omissions(snapshot)).length > 0;
    return steps.map((step) =>
      origins.get(step.path) === 'older' || (hasSource && isUndated(step))
        ? { ...step, doubt: step.doubt ?? DOUBTS.movedIn }
        : step,
    );
  }

  /** Drops the files that exactly match Git's move between two commits. If HEAD moved, the rest get a doubt. */
  private async excludeGitChanges(
    { folder, from }: CheckpointInterval,
    { areSandboxed, inBackground }: RunningCommands,
    steps: readonly TurnChange[],
  ): Promise<{ own: TurnChange[]; fromGit: string[] }> {
    const moves = from.git ? await this.git.movesSince(from.git) : [];
    const [first, last] = [moves[0], moves.at(-1)];
    if (!first || !last) return { own: [...steps], fromGit: [] };
    const commits = await this.git.diff(folder, first.from, last.to);
    const fromGit = new Set<string>();
    // Outside the sandbox, a script that Codex waits for may well have run Git itself.
    for (const { path, before, after } of areSandboxed || inBackground ? steps : []) {
      const committed = commits.get(path);
      if (!committed) continue;
      const [old, current] = await Promise.all([this.contents.load(before), this.contents.load(after)]);
      const isExact =
        sameContent(old, await this.git.content(folder, path, committed.before, old)) &&
        sameContent(current, await this.git.content(folder, path, committed.after, current));
      if (isExact) fromGit.add(path);
    }
    const folders = new Set([...fromGit].flatMap(ancestorPaths));
    const own = steps
      .filter(({ path }) => !fromGit.has(path) && !folders.has(path))
      .map((step) => ({ ...step, doubt: DOUBTS.git }));
    return { own, fromGit: [...fromGit] };
  }

  private async find(
    snapshot: Snapshot | undefined,
    paths: readonly string[],
  ): Promise<Map<string, PathLookup>> {
    const lookups = snapshot && paths.length > 0 ? await this.snapshots.lookup(snapshot, paths) : [];
    return new Map(lookups.map((lookup, index) => [paths[index] ?? '', lookup]));
  }
}

/** Drops the changes that were made while Codex was idle. Those that the disk cannot date get a doubt. */
async function excludeIdleChanges(
  { folder, from, activity: { idle } }: CheckpointInterval,
  steps: readonly TurnChange[],
  contents: ContentStore,
): Promise<readonly TurnChange[]> {
  if (!idle) return steps;
  const kept: TurnChange[] = [];
  const deleted: TurnChange[] = [];
  for (const step of steps) {
    await yieldIfDue();
    const place = placeInSpan(folder, step, from.at, idle);
    if (place !== 'inside') kept.push(place === 'unknown' ? { ...step, doubt: DOUBTS.undated } : step);
    else if (!step.after) deleted.push(step);
  }
  if (deleted.length === 0) return kept;
  // A file that the user moved and the command then edited looks added, and undoing that would delete it.
  const paired = await markRenames([...deleted, ...kept.filter(({ before }) => !before)], contents);
  const moved = new Set(pathsOf(paired.filter((step) => step.from)));
  return kept.map((step) => (moved.has(step.path) ? { ...step, doubt: DOUBTS.undated } : step));
}

function pathsOf(items: readonly { readonly path: string }[]): string[] {
  return items.map(({ path }) => path);
}

function headMovedNote(from: Checkpoint, to: Checkpoint): string {
  const name = ({ git }: Checkpoint): string => git?.head?.slice(0, 7) ?? 'no commit';
  return `Codex moved Git’s HEAD from ${name(from)} to ${name(to)}. Undo restores files, and leaves commits as they are.`;
}
