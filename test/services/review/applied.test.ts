import assert from 'node:assert/strict';
import type { Worktree } from '../../../src/services/store/worktree-store';
import { initRepository } from '../../support/git';
import { approved, read } from '../worktrees/fixture';
import { createReviewFixture, lines, type ReviewFixture } from './fixture';

describe('the card of a turn in a worktree', () => {
  let fixture: ReviewFixture;
  let worktree: Worktree;
  let turnId: string;
  const worktrees = () => fixture.window.checkouts.worktrees;
  const undo = (consent = {}) => fixture.review.undo.turn(fixture.conversation, turnId, consent);
  const both = () => [fixture.read('a.txt'), read(worktree.path, 'a.txt')];
  const edited = lines({ 2: 'codex' });

  beforeEach(async () => {
    fixture = await createReviewFixture();
    fixture.write({ 'a.txt': lines() });
    initRepository(fixture.workspace);
    worktree = await worktrees().prepare(await worktrees().create(fixture.workspace), approved);
    fixture.view = fixture.window.start(worktree.folder);
    ({ id: turnId } = await fixture.turn('sed -i "s/^2$/codex/" a.txt; echo b > b.txt'));
  });
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  it('undoes and redoes in both checkouts after an apply, or in neither', async () => {
    await worktrees().apply(worktree);
    fixture.write({ 'a.txt': lines({ 2: 'mine' }) });
    assert.partialDeepStrictEqual(await undo(), { conflicts: [{ path: fixture.at('a.txt') }] });
    assert.deepEqual(both(), [lines({ 2: 'mine' }), edited]);

    fixture.write({ 'a.txt': edited });
    await undo();
    assert.deepEqual([both(), await fixture.unreviewed()], [[lines(), lines()], []]);
    const redone = await fixture.review.undo.redoLast(fixture.conversation);
    assert.ok(redone.status === 'done');
    await fixture.review.undo.reverseRedo(redone.redoId);
    assert.deepEqual([both(), await fixture.unreviewed()], [[lines(), lines()], []]);
    await fixture.review.undo.redoLast(fixture.conversation);
    assert.deepEqual(
      [both(), await fixture.unreviewed()],
      [
        [edited, edited],
        ['modified a.txt', 'added b.txt'],
      ],
    );
  });

  it('follows the review in the main checkout, and undoes there after the worktree is removed', async () => {
    await worktrees().apply(worktree);
    await worktrees().remove(worktree);
    await fixture.review.unreviewed.keep([fixture.at('b.txt')]);
    assert.deepEqual(fixture.reviews(turnId), ['a.txt unreviewed', 'b.txt kept']);
    await fixture.review.turns.keep(turnId);
    assert.deepEqual(await fixture.unreviewed(), []);
    await undo();
    assert.deepEqual(fixture.dump(), { 'a.txt': `644 ${lines()}` });
  });

  it('says how to go on after a removal without an apply, and awaits review again after a restore', async () => {
    await worktrees().remove(worktree);
    await assert.rejects(undo(), /no longer exists.*Restore Removed Worktree/);
    assert.deepEqual(await fixture.review.unreviewed.list([worktree.path]), []);
    await worktrees().restore(worktree);
    assert.deepEqual(fixture.reviews(turnId), ['a.txt unreviewed', 'b.txt unreviewed']);
    await undo();
    assert.deepEqual(both(), [lines(), lines()]);
  });

  it('gets unsaved text back that undoing the apply overwrote', async () => {
    const applied = await worktrees().apply(worktree);
    assert.equal(applied.status, 'done');
    fixture.unsaved.set(fixture.at('a.txt'), lines({ 2: 'typed', 3: 'neighbour' }));
    await worktrees().undoApply(applied.id, { overwrite: true });
    assert.deepEqual([...fixture.unsaved.values()], [lines({ 3: 'neighbour' })]);
    await worktrees().redoApply(applied.id);
    assert.deepEqual([...fixture.unsaved.values()], [lines({ 2: 'typed', 3: 'neighbour' })]);
  });
});
