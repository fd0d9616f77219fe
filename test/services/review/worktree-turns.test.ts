// @slow
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../../../src/services/worktrees/worktree-store';
import { initRepository } from '../../support/git';
import { approved, read } from '../worktrees/fixture';
import { createReviewFixture, lines, type ReviewFixture } from './fixture';

describe('the card of a turn in a worktree @long', () => {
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
    fixture.write({ 'a.txt': lines({ 2: 'mine' }) });
    assert.equal((await fixture.review.undo.redoTurn(turnId)).status, 'conflict');
    assert.deepEqual(both(), [lines({ 2: 'mine' }), lines()]);
    fixture.write({ 'a.txt': lines() });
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

  it('is listed for review in exactly one checkout through an apply, its undo and another apply', async () => {
    ({ id: turnId } = await fixture.turn('mv a.txt c.txt; sed -i "s/^9$/codex/" c.txt; echo more >> b.txt'));
    const inWorktree = async () => (await fixture.review.unreviewed.list([worktree.path])).length;
    assert.deepEqual([...(await worktrees().previewApply(worktree, {})).renames], [['c.txt', 'a.txt']]);
    const apply = () => worktrees().apply(worktree);
    for (const step of [apply, apply, () => worktrees().redoApply(worktrees().listApplies()[0]!.id)]) {
      await step();
      assert.deepEqual(
        [fixture.reviews(turnId), await fixture.unreviewed(), await inWorktree()],
        [['b.txt unreviewed', 'c.txt unreviewed'], ['added b.txt', 'renamed c.txt'], 0],
      );
      await worktrees().undoApply(worktrees().listApplies()[0]!.id);
      assert.deepEqual([await fixture.unreviewed(), await inWorktree()], [[], 2]);
    }
  });

  for (const chosen of ['mine', 'codex', 'mine\ncodex', 'codex\nmine'])
    it(`does not put up for review what the user typed in the merge editor, beside ${JSON.stringify(chosen)}`, async () => {
      fixture.write({ 'a.txt': lines({ 2: 'mine' }) });
      const [conflict] = (await worktrees().previewApply(worktree, {})).conflicts;
      const { result } = await worktrees().conflicts.writeMergeFiles(worktree.name, conflict!);
      writeFileSync(result, lines({ 2: chosen, 9: 'typed' }));
      await worktrees().conflicts.resolve(worktree.name, conflict!.id, 'merged');
      await worktrees().apply(worktree);
      await fixture.review.discard.files(['a.txt', 'b.txt'].map(fixture.at));
      assert.equal(fixture.read('a.txt'), lines({ 2: 'mine', 9: 'typed' }));
    });

  it('asks before an undo in the main checkout removes lines that the user wrote in the worktree', async () => {
    writeFileSync(join(worktree.path, 'b.txt'), 'b\nmine\n');
    writeFileSync(join(worktree.path, 'c.txt'), 'mine\n');
    await fixture.turn('sed -i "s/^9$/later/" a.txt; echo later >> b.txt');
    await worktrees().apply(worktree);
    const discard = () => fixture.review.discard.files(['a.txt', 'b.txt', 'c.txt'].map(fixture.at));
    const question = { status: 'doubt', files: ['b.txt', 'c.txt'], hasOthers: true };
    assert.partialDeepStrictEqual(await discard(), question);
    assert.deepEqual(
      (await fixture.review.unreviewed.list([fixture.workspace])).map(({ doubt }) => !!doubt),
      [false, true, true],
    );

    const { id } = worktrees().listApplies()[0]!;
    await worktrees().undoApply(id);
    await worktrees().redoApply(id);
    assert.partialDeepStrictEqual(await discard(), question);
  });

  it('asks about every kind of manual edit, and about nothing that only turns changed', async () => {
    await fixture.turn(
      'seq 30 40 > n; seq 50 60 > r; for f in twice cut gone named; do seq 1 9 | sed s/^/$f/ > $f; done',
    );
    await worktrees().apply(worktree);
    await fixture.review.unreviewed.keep(
      (await fixture.review.unreviewed.list([fixture.workspace])).map(({ path }) => path),
    );
    await fixture.turn('mv n n2; mv r r2; echo new > new');
    await fixture.turn('echo more >> n2; echo rewritten > r2; mv new new2');
    await fixture.turn('mv n2 n3');
    execSync('echo twice1 >> twice; sed -i 2d cut; rm gone; mv named mine', { cwd: worktree.path });
    await worktrees().apply(worktree);
    const doubtful = (await fixture.review.unreviewed.list([fixture.workspace])).filter(({ doubt }) => doubt);
    assert.deepEqual(
      doubtful.map(({ path }) => path),
      ['cut', 'gone', 'mine', 'twice'].map(fixture.at),
    );
  });

  it('leaves an earlier turn in the review of the main checkout alone when a later one is undone', async () => {
    ({ id: turnId } = await fixture.turn('sed -i "s/^codex$/better/" a.txt'));
    await worktrees().apply(worktree);
    await undo();
    assert.deepEqual(
      [both(), await fixture.unreviewed()],
      [
        [edited, edited],
        ['modified a.txt', 'added b.txt'],
      ],
    );
    assert.deepEqual(await fixture.review.unreviewed.list([worktree.path]), []);
  });

  it('asks before removing the user’s lines that undoing a turn restored from the worktree', async () => {
    writeFileSync(join(worktree.path, 'a.txt'), lines({ 9: 'mine' }));
    ({ id: turnId } = await fixture.turn('rm a.txt'));
    await worktrees().apply(worktree);
    await undo();
    assert.equal(fixture.read('a.txt'), lines({ 9: 'mine' }));
    assert.equal((await fixture.review.discard.files([fixture.at('a.txt')])).status, 'doubt');
  });

  it('leaves applied work out of the review of a later turn in the worktree', async () => {
    await worktrees().apply(worktree);
    await fixture.turn('sed -i "s/^18$/later/" a.txt');
    await fixture.review.discard.files([join(worktree.path, 'a.txt')]);
    assert.deepEqual(both(), [edited, edited]);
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

  it('matches a restored worktree after an undo and a redo made while it was removed', async () => {
    await worktrees().apply(worktree);
    writeFileSync(join(worktree.path, 'a.txt'), lines({ 2: 'mine' }));
    await worktrees().remove(worktree);
    assert.partialDeepStrictEqual(await undo(), { conflicts: [{ name: 'a.txt in the removed worktree' }] });
    await worktrees().restore(worktree);
    writeFileSync(join(worktree.path, 'a.txt'), edited);
    await worktrees().remove(worktree);
    await undo();
    await worktrees().restore(worktree);
    assert.deepEqual([both(), existsSync(join(worktree.path, 'b.txt'))], [[lines(), lines()], false]);
    await worktrees().remove(worktree);
    await fixture.review.undo.redoTurn(turnId);
    await worktrees().restore(worktree);
    assert.deepEqual([both(), read(worktree.path, 'b.txt')], [[edited, edited], 'b\n']);
    assert.deepEqual(await fixture.review.unreviewed.list([worktree.path]), []);
    assert.deepEqual(await fixture.unreviewed(), ['modified a.txt', 'added b.txt']);
  });

  const rename = (root: string, from: string, to: string) => {
    renameSync(join(root, from), join(root, to));
    return fixture.review.unreviewed.followRename(join(root, from), join(root, to));
  };

  it('follows files that the user renames in the main checkout, as does undoing the apply', async () => {
    await worktrees().apply(worktree);
    await rename(fixture.workspace, 'a.txt', 'x.txt');
    await rename(fixture.workspace, 'b.txt', 'y.txt');
    const [before, after] = [{ 'x.txt': `644 ${lines()}` }, fixture.dump()];
    assert.deepEqual(fixture.reviews(turnId), ['a.txt unreviewed', 'b.txt unreviewed']);
    assert.deepEqual(await fixture.review.unreviewed.list([worktree.path]), []);

    const { id } = worktrees().listApplies()[0]!;
    await worktrees().undoApply(id);
    assert.deepEqual(fixture.dump(), before);
    await worktrees().redoApply(id);
    assert.deepEqual(fixture.dump(), after);

    await fixture.review.turns.keep(turnId, 'b.txt');
    assert.deepEqual(fixture.reviews(turnId), ['a.txt unreviewed', 'b.txt kept']);
    assert.deepEqual(await fixture.unreviewed(), ['modified x.txt']);
    await undo();
    assert.deepEqual([fixture.dump(), read(worktree.path, 'a.txt')], [before, lines()]);
    await fixture.review.undo.redoTurn(turnId);
    assert.deepEqual(fixture.dump(), after);
  });

  it('asks before an undo that would leave an added file which the user moved out of the folder', async () => {
    await worktrees().apply(worktree);
    await rename(fixture.workspace, 'b.txt', '../moved.txt');
    const reason = `has been moved to ${join(fixture.workspace, '../moved.txt')}, and would stay there`;
    assert.partialDeepStrictEqual(await undo(), { conflicts: [{ path: fixture.at('b.txt'), reason }] });
    assert.deepEqual([both(), fixture.review.turns.card(turnId)!.state], [[edited, edited], 'done']);
    await undo({ overwrite: true });
    assert.deepEqual([both(), read(fixture.workspace, '../moved.txt')], [[lines(), lines()], 'b\n']);
  });

  for (const isAppliedAgain of [false, true])
    it(`follows a file that the user renames in the worktree${isAppliedAgain ? ' and applies' : ''}`, async () => {
      await worktrees().apply(worktree);
      await rename(worktree.path, 'b.txt', 'y.txt');
      if (isAppliedAgain) await worktrees().apply(worktree);
      assert.deepEqual(fixture.reviews(turnId), ['a.txt unreviewed', 'y.txt unreviewed']);
      await undo();
      assert.deepEqual(fixture.dump(), { 'a.txt': `644 ${lines()}` });
      assert.equal(existsSync(join(worktree.path, 'y.txt')), false);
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

  it('restores unsaved text that undoing the apply overwrote, on redo', async () => {
    const applied = await worktrees().apply(worktree);
    assert.equal(applied.status, 'done');
    fixture.unsaved.set(fixture.at('a.txt'), lines({ 2: 'typed', 3: 'neighbour' }));
    await worktrees().undoApply(applied.id, { overwrite: true });
    assert.deepEqual([...fixture.unsaved.values()], [lines({ 3: 'neighbour' })]);
    await worktrees().redoApply(applied.id);
    assert.deepEqual([...fixture.unsaved.values()], [lines({ 2: 'typed', 3: 'neighbour' })]);
  });
});
