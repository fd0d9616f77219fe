// A checkout and its worktree, each with a conversation, and the steps that the user and Codex take in them.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DOUBTS } from '../../../../src/services/review/changes/card-notes';
import type { Consent, UndoResult } from '../../../../src/services/review/undo/undo-result';
import type { View } from '../../../support/chat-fixture';
import { initRepository } from '../../../support/git';
import { text, type Reply } from '../../../support/replies';
import { shellGate } from '../../../support/shell-gate';
import { approved } from '../../worktrees/fixture';
import { createReviewFixture } from '../fixture';
import { callFor, choose, linesIn, newLine, resolve, restartLines, type Edit, type Files } from './edits';

export type World = Awaited<ReturnType<typeof createWorld>>;
export type Place = 'main' | 'worktree';
export type Way = 'saved' | 'unsaved' | 'outside';

export interface Call {
  readonly edit: Edit;
  readonly by: 'patch' | 'command';
  /** What the user does while the model thinks about it. */
  readonly before?: { readonly edit: Edit; readonly way: Way };
  /** What the user saves in the editor while the command runs. */
  readonly during?: Edit;
}

const linesOf = (files: Files) => Object.values(files).flatMap(linesIn);
const isUsers = (line: string) => line.startsWith('user');

export async function createWorld() {
  restartLines();
  /** Each request of Codex's waits until the test has its reply. */
  let asked = Promise.withResolvers<(reply: Reply) => void>();
  const fixture = await createReviewFixture(undefined, () => new Promise((reply) => asked.resolve(reply)));
  async function answer(reply: Reply): Promise<void> {
    const send = await asked.promise;
    asked = Promise.withResolvers();
    send(reply);
  }
  const { review, unsaved, model } = fixture;
  const { worktrees } = fixture.window.checkouts;
  const sixLines = () => Array.from({ length: 6 }, () => `${newLine('user')}\n`).join('');
  fixture.write({ 'a.txt': sixLines(), 'b.txt': sixLines() });
  initRepository(fixture.workspace);
  const worktree = await worktrees.prepare(await worktrees.create(fixture.workspace), approved);
  const folders = { main: fixture.workspace, worktree: worktree.path };
  const views: Record<Place, View> = { main: fixture.view, worktree: fixture.window.start(worktree.path) };
  /** Lines of the user's that Codex removed. Redoing or applying that work removes them again. */
  const removedByCodex = new Set<string>();
  /** Lines of the user's that Codex, an apply or a forced redo took to another file, where they can show as added. */
  const moved = new Set<string>();
  const everInWorktree = new Set(linesOf(onDisk('worktree')));

  function onDisk(place: Place): Files {
    const names = existsSync(folders[place])
      ? readdirSync(folders[place]).filter((name) => name.endsWith('.txt'))
      : [];
    return Object.fromEntries(names.map((name) => [name, readFileSync(join(folders[place], name), 'utf8')]));
  }
  const state = () => ({
    main: onDisk('main'),
    worktree: onDisk('worktree'),
    unsaved: Object.fromEntries(unsaved),
  });

  /** Returns whether it touched a line of Codex's, or a whole file. */
  async function userEdits(place: Place, edit: Edit, way: Way): Promise<boolean> {
    const at = (name: string) => join(folders[place], name);
    const seen = Object.entries(onDisk(place)).map(([name, saved]) => [
      name,
      (way !== 'outside' && unsaved.get(at(name))) || saved,
    ]);
    const { name, movedTo, text: content, removed } = resolve(Object.fromEntries(seen), edit, 'user');
    if (way === 'unsaved' && removed) {
      unsaved.set(at(name), content);
      return false;
    }
    const wasUnsaved = way !== 'outside' && unsaved.delete(at(name));
    const finishEdit =
      way === 'outside' ? undefined : await review.userEdits.begin([at(name), at(movedTo ?? name)]);
    if (movedTo || content === undefined) rmSync(at(name));
    if (content !== undefined) writeFileSync(at(movedTo ?? name), content);
    await finishEdit?.();
    return wasUnsaved || !removed?.every(isUsers);
  }

  /** Answers every question with yes. */
  async function forceThrough(attempt: (consent: Consent) => Promise<UndoResult>) {
    let consent: Consent = {};
    for (;;) {
      const outcome = await attempt(consent);
      const isBlocked =
        outcome.status === 'conflict' && outcome.conflicts.some(({ canOverwrite }) => !canOverwrite);
      if (outcome.status === 'done' || isBlocked)
        return { outcome, wasAsked: Object.keys(consent).length > 0 };
      consent = { ...consent, [outcome.status === 'doubt' ? 'confirmed' : 'overwrite']: true };
    }
  }

  function assertNothingLost(before: ReturnType<typeof state>): void {
    const after = state();
    for (const part of ['main', 'worktree', 'unsaved'] as const) {
      const left = new Set(linesOf(after[part]));
      const lost = linesOf(before[part]).filter(
        (line) => isUsers(line) && !left.has(line) && !removedByCodex.has(line),
      );
      assert.deepEqual(lost, [], `Lines of the user’s went without a question (${part})`);
    }
  }

  /** Runs a step, which must lose no line without asking, and which `revert` must reverse exactly. */
  async function checked<T>(
    step: () => Promise<{ outcome: T & { status: string }; wasAsked?: boolean }>,
    revert: (outcome: T, orphans: string[]) => unknown,
  ) {
    const before = state();
    const orphans = [...unsaved.keys()].filter((path) => !existsSync(path));
    const { outcome, wasAsked } = await step();
    if (outcome.status !== 'done') return assert.deepEqual(state(), before, 'A refusal changed something');
    if (!wasAsked) assertNothingLost(before);
    await revert(outcome, orphans);
    assert.deepEqual(state(), before, 'The step could not be taken back');
    return true;
  }

  /** Closes editors that still have a renamed file's old name, or the redo would ask about their text. */
  async function redoAtOnce({ undoId }, orphans: string[]): Promise<void> {
    const outcome = await review.undo.redo(undoId);
    if (outcome.status !== 'conflict') return;
    const stale = outcome.conflicts.map(({ path, reason }) => {
      assert.ok(orphans.includes(path), reason);
      return [path, unsaved.get(path)!] as const;
    });
    for (const [path] of stale) unsaved.delete(path);
    assert.equal((await review.undo.redo(undoId)).status, 'done');
    for (const [path, content] of stale) unsaved.set(path, content);
  }

  /** Undoes, checks that against a redo, and undoes again. */
  async function undo(attempt: (consent: Consent) => Promise<UndoResult>) {
    if (!(await checked(() => forceThrough(attempt), redoAtOnce))) return undefined;
    const before = state();
    const { outcome, wasAsked } = await forceThrough(attempt);
    if (wasAsked) recordOldCopies(before);
    return outcome;
  }

  /** A forced step can bring back an old copy of a file, with lines that the user has removed since. */
  function recordOldCopies(before: ReturnType<typeof state>): void {
    for (const place of ['main', 'worktree'] as const)
      for (const line of linesOf(onDisk(place)))
        if (!linesOf(before[place]).includes(line)) removedByCodex.add(line);
  }

  async function turn(place: Place, calls: readonly Call[]): Promise<void> {
    const view = views[place];
    const count = view.turns.length + 1;
    const [destroyed, written] = [new Set<string>(), new Set<string>()];
    let isContested = false;
    await view.send(`Turn ${count}`);
    for (const { edit, by, before, during } of calls) {
      await asked.promise;
      if (before) isContested = (await userEdits(place, before.edit, before.way)) || isContested;
      const marker = `waits ${model.requests.length}`;
      const command = by === 'command' && during ? shellGate(marker) : undefined;
      let files = onDisk(place);
      await answer(callFor(files, edit, by, command?.command));
      if (command) {
        await view.until(() => view.items('command').at(-1)?.outputTail.includes(marker));
        isContested = (await userEdits(place, during!, 'saved')) || isContested;
        files = onDisk(place);
        command.open();
      }
      await asked.promise;
      const [start, end] = [linesOf(files), linesOf(onDisk(place))];
      for (const [name, content] of Object.entries(files))
        if (!(name in onDisk(place)))
          for (const line of linesIn(content)) if (end.includes(line)) moved.add(line);
      for (const line of start) if (isUsers(line) && !end.includes(line)) destroyed.add(line);
      for (const line of end) if (!start.includes(line)) written.add(line);
    }
    await answer(text('Done.'));
    const { id } = await view.ended(count);
    await view.conversation.settled();
    for (const line of destroyed) removedByCodex.add(line);
    if (!review.turns.card(id))
      return assert.ok(isContested || destroyed.size === 0, 'A change is on no card');

    const check = async (outcome, orphans) => {
      const left = linesOf(onDisk(place));
      if (!isContested) {
        assert.deepEqual(
          [...destroyed].filter((line) => !left.includes(line)),
          [],
          'Undo did not restore these',
        );
        assert.deepEqual(
          left.filter((line) => written.has(line)),
          [],
          'Undo left these',
        );
      }
      await redoAtOnce(outcome, orphans);
    };
    await checked(() => forceThrough((consent) => review.undo.turn(view.conversation, id, consent)), check);
  }

  /** No diff may show a line of the user's as one that Codex wrote. */
  async function assertAuthorship(): Promise<void> {
    for (const line of linesOf(onDisk('worktree'))) everInWorktree.add(line);
    for (const { path, doubt } of await review.unreviewed.list(Object.values(folders))) {
      // This doubt already warns that the lines may be the user's, and undo asks first.
      if (doubt === DOUBTS.restored) continue;
      const standing = (await review.unreviewed.pendingDiff(path, 'saved'))!;
      const [original, current] = [standing.original, standing.current].map((side) =>
        linesIn(side && 'bytes' in side ? String(side.bytes) : ''),
      );
      const shown = current!.filter((line) => !original!.includes(line));
      assert.deepEqual(
        shown.filter((line) => isUsers(line) && !moved.has(line)),
        [],
        `${path} shows these as Codex’s`,
      );
    }
  }

  /** Redoes, checks that against its reversal, and redoes again. */
  async function redo(undoId: string | undefined): Promise<void> {
    const before = state();
    const step = () => forceThrough((consent) => review.undo.redo(undoId, consent));
    const reverse = async ({ redoId }) => {
      const outcome = await review.undo.reverseRedo(redoId);
      assert.ok(outcome.status === 'done');
      undoId = outcome.undoId;
    };
    let wasAsked = false;
    await checked(async () => {
      const result = await step();
      wasAsked = result.wasAsked;
      return result;
    }, reverse);
    const renamed = (await review.unreviewed.list(Object.values(folders))).filter(({ from }) => from);
    await step();
    if (wasAsked) recordOldCopies(before);
    // Once its old name is in use again, a renamed file shows as a new one.
    for (const { path } of renamed.filter(
      ({ from, path }) => wasAsked && existsSync(from!) && existsSync(path),
    ))
      for (const line of linesIn(readFileSync(path, 'utf8'))) moved.add(line);
    for (const place of wasAsked ? (['main', 'worktree'] as const) : [])
      for (const [name, content] of Object.entries(onDisk(place)))
        if (!(name in before[place])) for (const line of linesIn(content)) moved.add(line);
  }

  async function apply(): Promise<void> {
    for (const [name, content] of Object.entries(onDisk('worktree')))
      for (const line of linesIn(content))
        if (!linesIn(onDisk('main')[name] ?? '').includes(line)) moved.add(line);
    // What the user removed in the worktree is part of its work.
    for (const line of linesOf(onDisk('main')))
      if (everInWorktree.has(line) && !linesOf(onDisk('worktree')).includes(line)) removedByCodex.add(line);
    const step = async () => ({ outcome: await worktrees.apply(worktree) });
    let id: string | undefined;
    await checked(
      step,
      (outcome) =>
        worktrees.listApplies().some((each) => each.id === outcome.id) &&
        worktrees.undoApply((id = outcome.id)),
    );
    if (id) await worktrees.redoApply(id);
  }

  async function pending(place: Place, number: number) {
    const file = choose(await review.unreviewed.list([folders[place]]), number);
    const hunk = file && choose((await review.unreviewed.pendingDiff(file.path))!.hunks, number);
    return file && { path: file.path, range: { start: hunk?.newStart ?? 0, end: hunk?.newEnd ?? 0 } };
  }

  return {
    fixture,
    worktree,
    worktrees,
    views,
    state,
    userEdits,
    undo,
    turn,
    pending,
    assertAuthorship,
    redo,
    apply,
  };
}
