import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { createReviewFixture, lines, type ReviewFixture } from './fixture';

const THREE_HUNKS = 'sed -i "s/^2$/a/; s/^10$/b/; s/^18$/c/" a.txt';
const line = (number: number) => ({ start: number - 1, end: number });

describe('unreviewed edits', () => {
  let fixture: ReviewFixture;
  let file: string;
  const original = async () => {
    await fixture.unreviewed();
    const content = (await fixture.review.unreviewed.standing(file))?.original;
    return content?.kind === 'file' ? content.bytes.toString() : undefined;
  };
  const commit = (...args: string[]) => fixture.git('commit', '-m', 'Work', ...args);

  beforeEach(async () => {
    fixture = await createReviewFixture();
    file = fixture.at('a.txt');
    fixture.write({ 'a.txt': lines() });
  });
  afterEach(() => fixture.close());

  it('are kept, undone and edited by hand a hunk at a time, across a restart', async () => {
    await fixture.turn(THREE_HUNKS);
    await fixture.review.unreviewed.keepHunks(file, line(2));
    await fixture.review.discard.hunks(file, line(10));
    fixture.write({ 'a.txt': fixture.read('a.txt').replace('c\n', 'mine\n').replace('5\n', 'also mine\n') });
    await fixture.reopen();

    assert.equal(fixture.read('a.txt'), lines({ 2: 'a', 5: 'also mine', 18: 'mine' }));
    assert.equal(await original(), lines({ 2: 'a', 5: 'also mine' }));
    assert.equal((await fixture.review.discard.files([file])).status, 'conflict');
    await fixture.review.unreviewed.keepHunks(file, line(18));
    assert.deepEqual(await fixture.unreviewed(), []);
  });

  it('add up over turns, without what the user wrote between them', async () => {
    await fixture.turn('sed -i "s/^2$/a/" a.txt; touch passing');
    fixture.write({ 'a.txt': lines({ 2: 'a', 5: 'mine' }) });
    await fixture.turn('sed -i "s/^a$/again/; s/^10$/b/" a.txt; rm passing');
    assert.deepEqual(
      [await original(), await fixture.unreviewed()],
      [lines({ 5: 'mine' }), ['modified a.txt']],
    );
  });

  it('are all undone, folders included, and come back with redo', async () => {
    const before = fixture.dump();
    await fixture.turn(`${THREE_HUNKS}; mkdir -p made/deep; touch made/deep/new`);
    const after = fixture.dump();
    await fixture.review.discard.files([file, fixture.at('made/deep/new')]);
    assert.deepEqual([fixture.dump(), await fixture.unreviewed()], [before, []]);

    await fixture.review.undo.redoLast(fixture.conversation);
    assert.deepEqual(
      [fixture.dump(), await fixture.unreviewed()],
      [after, ['modified a.txt', 'added made/deep/new']],
    );
  });

  it('do not come back when a kept turn is undone', async () => {
    const kept = await fixture.turn('sed -i "s/^2$/a/" a.txt');
    await fixture.review.unreviewed.keep([file]);
    await fixture.turn('sed -i "s/^10$/b/" a.txt');
    await fixture.review.undo.turn(fixture.conversation, kept.id);
    assert.deepEqual([await original(), fixture.read('a.txt')], [lines(), lines({ 10: 'b' })]);
  });

  it('change only the unsaved text when a hunk is undone in it', async () => {
    await fixture.turn(THREE_HUNKS);
    fixture.unsaved.set(file, `typed\n${fixture.read('a.txt')}`);
    await fixture.review.discard.hunks(file, line(3));
    assert.equal(fixture.unsaved.get(file), `typed\n${lines({ 10: 'b', 18: 'c' })}`);
    assert.equal(fixture.read('a.txt'), lines({ 2: 'a', 10: 'b', 18: 'c' }));
  });

  it('go when the user takes them out or deletes the file', async () => {
    await fixture.turn(`${THREE_HUNKS}; touch new`);
    fixture.write({ 'a.txt': lines({ 5: 'mine' }) });
    rmSync(fixture.at('new'));
    assert.deepEqual(await fixture.unreviewed(), []);
  });

  describe('in a repository', () => {
    beforeEach(() => {
      fixture.git('init', '-b', 'main');
      fixture.git('add', '.');
    });

    it('count as kept once committed, a hunk at a time', async () => {
      commit();
      await fixture.turn(`${THREE_HUNKS}; echo new > new; echo other > other`);
      const edited = fixture.read('a.txt');
      fixture.write({ 'a.txt': lines({ 10: 'b' }) });
      fixture.git('add', 'a.txt', 'new');
      fixture.write({ 'a.txt': edited });
      assert.equal(await original(), lines());
      commit();
      assert.deepEqual(
        [await original(), await fixture.unreviewed()],
        [lines({ 10: 'b' }), ['modified a.txt', 'added other']],
      );
    });

    it('count as kept after a first commit, and after one made during the turn', async () => {
      const { finish } = await fixture.heldTurn([THREE_HUNKS]);
      commit('-a');
      assert.equal((await finish()).changes!.fileCount, 1);
      assert.deepEqual(await fixture.unreviewed(), []);
    });

    it('never include what a checkout brings, whatever the line endings', async () => {
      fixture.git('config', 'core.autocrlf', 'true');
      const crlf = (text: string) => text.replaceAll('\n', '\r\n');
      commit();
      fixture.git('switch', '-c', 'other');
      fixture.write({ 'a.txt': lines({ 15: 'other' }) });
      commit('-a');
      fixture.git('switch', 'main');
      await fixture.turn('sed -i "s/^2\\r$/a\\r/" a.txt');
      fixture.git('switch', '--merge', 'other');
      assert.deepEqual(
        [await original(), fixture.read('a.txt')],
        [crlf(lines({ 15: 'other' })), crlf(lines({ 2: 'a', 15: 'other' }))],
      );
    });
  });
});
