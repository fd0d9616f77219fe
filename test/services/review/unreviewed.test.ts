// @slow
import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { exec } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';
import { createReviewFixture, lines, type ReviewFixture } from './fixture';

const THREE_HUNKS = 'sed -i "s/^2$/a/; s/^10$/b/; s/^18$/c/" a.txt';
const line = (number: number) => ({ start: number - 1, end: number });

describe('unreviewed edits', () => {
  let fixture: ReviewFixture;
  let file: string;
  const original = () => fixture.original('a.txt');
  const commit = (...args: string[]) => fixture.git('commit', '-m', 'Work', ...args);

  const rename = (from: string, to: string) => {
    renameSync(fixture.at(from), fixture.at(to));
    return fixture.review.unreviewed.followRename(fixture.at(from), fixture.at(to));
  };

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
    assert.deepEqual(await fixture.unreviewed(), []);
  });

  it('are kept and undone by the hunks of one turn, where an earlier turn changed the same line', async () => {
    const first = await fixture.turn(THREE_HUNKS);
    const second = await fixture.turn('sed -i "s/^b$/b2/; s/^c$/c2/; s/^6$/d/" a.txt');
    const { changeHunks, turns, undo } = fixture.review;
    const change = turns.turnDiffs(second.id).files[0]!;
    const open = async () => (await changeHunks.view(file, change))!.hunks.map(({ newEnd }) => newEnd);
    await assert.rejects(changeHunks.undo(file, change, line(2)), /no unreviewed edit/);
    await changeHunks.keep(file, change, line(18));
    await changeHunks.keep(file, change, line(6));
    assert.deepEqual([await open(), await original()], [[10], lines({ 6: 'd', 18: 'c2' })]);

    await changeHunks.undo(file, change, line(10));
    assert.equal(fixture.read('a.txt'), lines({ 2: 'a', 6: 'd', 10: 'b', 18: 'c2' }));
    assert.equal(await original(), lines({ 6: 'd', 18: 'c2' }));
    assert.deepEqual([first.id, second.id].flatMap(fixture.reviews), ['a.txt unreviewed', 'a.txt partly']);
    await undo.redoLast(fixture.conversation);
    assert.deepEqual([await open(), fixture.reviews(second.id)], [[10], ['a.txt unreviewed']]);
  });

  it('are undone, but not kept, by a later turn’s hunk in a file that is new', async () => {
    await fixture.turn('seq 3 > new.txt');
    const { id } = await fixture.turn('sed -i "s/2/b/" new.txt');
    const { changeHunks, turns } = fixture.review;
    const [path, change] = [fixture.at('new.txt'), turns.turnDiffs(id).files[0]!];
    await assert.rejects(changeHunks.keep(path, change, line(2)), /whole file is new/);
    await changeHunks.undo(path, change, line(2));
    assert.deepEqual([fixture.read('new.txt'), await fixture.unreviewed()], ['1\n2\n3\n', ['added new.txt']]);
  });

  it('never include the user’s lines, in or beside Codex’s, through an undo and a redo', async () => {
    await fixture.turn('sed -i "s/^3$/codex one\\ncodex two/" a.txt');
    const mine = { 4: 'four', 5: 'five', 6: 'six' };
    const edited = lines({ 3: 'codex one\ncodex two, edited', ...mine });
    const withoutCodex = lines({ 3: '3\ncodex two, edited', ...mine });
    fixture.write({ 'a.txt': edited });
    assert.equal(await original(), withoutCodex);

    await fixture.review.discard.hunks(file, line(3));
    assert.deepEqual([fixture.read('a.txt'), await fixture.unreviewed()], [withoutCodex, []]);
    await fixture.review.undo.redoLast(fixture.conversation);
    assert.deepEqual([fixture.read('a.txt'), await original()], [edited, withoutCodex]);

    await fixture.review.undo.lastTurn(fixture.conversation, { overwrite: true });
    assert.deepEqual([fixture.read('a.txt'), await fixture.unreviewed()], [lines(mine), []]);
    await fixture.review.undo.redoLast(fixture.conversation);
    assert.deepEqual([fixture.read('a.txt'), await original()], [edited, withoutCodex]);
  });

  it('stay Codex’s through a formatter, and are called partly kept where an edited line stays', async () => {
    const turn = await fixture.turn(`printf 'name: "codex"\\nsize: 1\\n' >> a.txt`);
    fixture.write({ 'a.txt': `${lines()}  name: 'codex',\n  size: 2,\n` });
    await fixture.review.discard.files([file]);
    assert.deepEqual(
      [fixture.read('a.txt'), fixture.reviews(turn.id)],
      [`${lines()}  size: 2,\n`, ['a.txt partly']],
    );
  });

  it('stay unreviewed in the file when an editor’s older text lacks them', async () => {
    fixture.unsaved.set(file, lines({ 5: 'typed' }));
    await fixture.turn(THREE_HUNKS);
    assert.equal(await original(), lines({ 5: 'typed' }));
    const [typed, saved] = await Promise.all(
      [undefined, 'saved' as const].map((version) => fixture.review.unreviewed.pendingDiff(file, version)),
    );
    assert.deepEqual(
      [saved!.hunks.length, saved!.hasSameEditsAs(typed!), await fixture.unreviewed()],
      [3, false, ['modified a.txt']],
    );
  });

  it('list a rename as one file, which is kept and undone whole', async () => {
    fixture.write({ 'b.txt': 'b\n' });
    const turn = await fixture.turn(
      'mv a.txt c.txt; sed -i "s/^2$/a/; s/^9$/b/" c.txt; cp b.txt d.txt',
      'rm b.txt',
    );
    assert.deepEqual(await fixture.unreviewed(), ['renamed c.txt', 'renamed d.txt']);
    await fixture.review.unreviewed.keepHunks(fixture.at('c.txt'), line(2));
    await fixture.review.discard.files([fixture.at('c.txt')]);
    await fixture.review.unreviewed.keep([fixture.at('d.txt')]);
    assert.deepEqual(fixture.dump(), { 'a.txt': `644 ${lines({ 2: 'a' })}`, 'd.txt': '644 b\n' });
    assert.deepEqual(
      [await fixture.unreviewed(), fixture.reviews(turn.id)],
      [[], ['c.txt partly', 'd.txt kept']],
    );
  });

  it('show on the card of each turn as they are decided', async () => {
    const first = await fixture.turn(`${THREE_HUNKS}; echo b > b; echo c > c; echo d > d`);
    const second = await fixture.turn('sed -i "s/^5$/second/" a.txt');
    await fixture.review.discard.hunks(file, line(10));
    await fixture.review.unreviewed.keep([fixture.at('b')]);
    await fixture.review.undo.turn(fixture.conversation, first.id, {}, 'c');
    assert.deepEqual(fixture.reviews(first.id), ['a.txt unreviewed', 'b kept', 'c undone', 'd unreviewed']);

    await fixture.review.turns.keep(first.id);
    assert.deepEqual(fixture.reviews(first.id), ['a.txt partly', 'b kept', 'c undone', 'd kept']);
    assert.deepEqual(
      [await original(), fixture.reviews(second.id)],
      [lines({ 2: 'a', 18: 'c' }), ['a.txt unreviewed']],
    );
    // The view gets its patches once a frame, and the file also began as unreviewed.
    await fixture.view.until(() => fixture.view.turns[0]!.changes!.files[2]!.review === 'undone');
    await fixture.review.undo.redoLast(fixture.conversation);
    await fixture.view.until(() => fixture.view.turns[0]!.changes!.files[2]!.review === 'unreviewed');
    assert.deepEqual(fixture.view.turns[0]!.changes!.reviews, { partly: 1, kept: 2, unreviewed: 1 });
  });

  it('are called partly kept after mixed decisions, whichever came last', async () => {
    const { unreviewed, discard, turns } = fixture.review;
    const orders = [
      [() => unreviewed.keepHunks(file, { start: 0, end: 10 }), () => discard.hunks(file, line(18))],
      [() => unreviewed.keepHunks(file, line(2)), () => discard.files([file])],
      [() => discard.hunks(file, line(2)), (turnId: string) => turns.keep(turnId)],
    ];
    for (const steps of orders) {
      fixture.write({ 'a.txt': lines() });
      const turn = await fixture.turn(THREE_HUNKS);
      for (const step of steps) await step(turn.id);
      assert.deepEqual([fixture.reviews(turn.id), await fixture.unreviewed()], [['a.txt partly'], []]);
    }
  });

  it('await review again after a redo, also if the user had brought them back by hand', async () => {
    const turn = await fixture.turn(THREE_HUNKS);
    const edited = fixture.read('a.txt');
    const { undo, discard } = fixture.review;
    for (const revert of [
      () => undo.turn(fixture.conversation, turn.id),
      () => discard.hunks(file, line(10)),
    ]) {
      await revert();
      fixture.write({ 'a.txt': edited });
      await undo.redoLast(fixture.conversation);
      assert.deepEqual([await original(), fixture.reviews(turn.id)], [lines(), ['a.txt unreviewed']]);
    }
  });

  it('are kept with the unsaved edits within a kept hunk', async () => {
    const turn = await fixture.turn('sed -i "s/^2$/a\\nb\\nc/" a.txt');
    const typed = lines({ 2: 'a\ntyped\nc' });
    fixture.unsaved.set(file, typed);
    for (const number of [2, 4]) await fixture.review.unreviewed.keepHunks(file, line(number));
    assert.deepEqual([await fixture.unreviewed(), fixture.reviews(turn.id)], [[], ['a.txt kept']]);
  });

  it('are not kept by an edit that is never saved', async () => {
    await fixture.turn(`${THREE_HUNKS}; printf 'one\\ntwo\\nthree\\n' > new`);
    fixture.unsaved.set(file, lines({ 2: 'a', 10: 'typed', 15: 'typed', 18: 'c' }));
    fixture.unsaved.set(fixture.at('new'), 'one\ntyped\ntwo\nthree\n');
    await fixture.review.unreviewed.keepHunks(file, line(2));
    await fixture.review.unreviewed.keepHunks(fixture.at('new'), line(1));
    fixture.unsaved.clear();
    assert.deepEqual([await original(), await fixture.original('new')], [lines({ 2: 'a' }), 'one\n']);
  });

  it('leave a line that the user has edited when their file is undone, also before it is saved', async () => {
    await fixture.turn(THREE_HUNKS);
    fixture.unsaved.set(file, lines({ 2: 'a', 10: 'typed', 18: 'c' }));
    await fixture.review.discard.files([file]);
    assert.deepEqual([fixture.read('a.txt'), fixture.unsaved.get(file)], [lines(), lines({ 10: 'typed' })]);
  });

  for (const [first, was] of [
    ['mv a.txt b.txt', 'renamed'],
    ['cp a.txt b.txt', 'added'],
  ])
    it(`still list a file that was ${was} when a later rename of it is undone and redone`, async () => {
      fixture.write({ 'a.txt': lines() });
      const { id } = await fixture.turn(first!);
      await fixture.turn('mv b.txt c.txt');
      await fixture.review.undo.lastTurn(fixture.conversation);
      assert.deepEqual(
        [await fixture.unreviewed(), fixture.reviews(id)],
        [[`${was} b.txt`], ['b.txt unreviewed']],
      );
      await fixture.review.undo.redoLast(fixture.conversation);
      assert.deepEqual(await fixture.unreviewed(), [`${was} c.txt`]);
      await fixture.review.discard.files([fixture.at('c.txt')]);
      assert.deepEqual(fixture.dump(), { 'a.txt': `644 ${lines()}` });
    });

  it('are listed again when the turn that reverted them is undone', async () => {
    fixture.write({ 'a.txt': lines(), 'c.txt': 'old\n' });
    const { id } = await fixture.turn('mv a.txt b.txt; echo new > c.txt');
    await fixture.turn('mv b.txt a.txt; echo old > c.txt');
    await fixture.review.undo.lastTurn(fixture.conversation);
    assert.deepEqual(await fixture.unreviewed(), ['renamed b.txt', 'modified c.txt']);
    assert.deepEqual(fixture.reviews(id), ['b.txt unreviewed', 'c.txt unreviewed']);
    await fixture.review.undo.redoLast(fixture.conversation);
    assert.deepEqual(await fixture.unreviewed(), []);
  });

  it('keep the user’s lines of a deleted file when an earlier deletion of it is redone', async () => {
    fixture.write({ 'a.txt': lines() });
    const { id } = await fixture.turn('rm a.txt');
    await fixture.review.undo.lastTurn(fixture.conversation);
    fixture.write({ 'a.txt': lines({ 2: 'mine' }) });
    await fixture.turn('rm a.txt');
    await fixture.review.undo.redoTurn(id);
    await fixture.review.discard.files([fixture.at('a.txt')]);
    assert.equal(fixture.read('a.txt'), lines({ 2: 'mine' }));
  });

  it('follow the user’s rename of their file or its folder, and so do undo and redo', async () => {
    fixture.write({ 'lib/b.txt': 'b\n', 'lib.txt': 'old\n' });
    const turn = await fixture.turn(`${THREE_HUNKS}; echo new | tee lib/b.txt lib/c.txt lib.txt`);
    await rename('a.txt', 'cors.txt');
    await rename('lib', 'src');
    const paths = ['cors.txt', 'lib.txt', 'src/b.txt', 'src/c.txt'];
    assert.deepEqual(
      await fixture.unreviewed(),
      paths.map((path) => `${path.endsWith('c.txt') ? 'added' : 'modified'} ${path}`),
    );
    assert.deepEqual(
      fixture.reviews(turn.id),
      paths.map((path) => `${path} unreviewed`),
    );

    await fixture.review.undo.turn(fixture.conversation, turn.id);
    assert.deepEqual(['cors.txt', 'src/b.txt', 'lib.txt'].map(fixture.read), [lines(), 'b\n', 'old\n']);
    await rename('cors.txt', 'z.txt');
    await fixture.review.undo.redoTurn(turn.id);
    assert.deepEqual(
      [fixture.read('z.txt'), await fixture.original('z.txt')],
      [lines({ 2: 'a', 10: 'b', 18: 'c' }), lines()],
    );
  });

  it('survive the user’s reversal of a rename, and a deletion keeps its path', async () => {
    fixture.write({ 'notes.txt': 'old\n' });
    const turn = await fixture.turn('mv a.txt b.txt; sed -i "s/^2$/a/" b.txt; rm notes.txt');
    fixture.write({ 'notes.txt': 'mine\n' });
    await rename('notes.txt', 'todo.txt');
    await rename('b.txt', 'a.txt');
    assert.deepEqual(
      [await fixture.unreviewed(), fixture.reviews(turn.id)],
      [
        ['modified a.txt', 'deleted notes.txt'],
        ['a.txt unreviewed', 'notes.txt unreviewed'],
      ],
    );
    await fixture.review.undo.turn(fixture.conversation, turn.id);
    assert.deepEqual(['a.txt', 'notes.txt', 'todo.txt'].map(fixture.read), [lines(), 'old\n', 'mine\n']);
  });

  it('of a turn that added a file stay unreviewed when a later turn’s edit to it is kept', async () => {
    const first = await fixture.turn('printf "one\\ntwo\\n" > new');
    const second = await fixture.turn('echo three >> new');
    await fixture.review.turns.keep(second.id);
    assert.deepEqual(
      [await fixture.original('new'), fixture.reviews(first.id), fixture.reviews(second.id)],
      ['three\n', ['new unreviewed'], ['new kept']],
    );
  });

  it('stay kept when their turn is undone and redone', async () => {
    const turn = await fixture.turn(THREE_HUNKS);
    await fixture.review.unreviewed.keepHunks(file, line(2));
    await fixture.review.undo.turn(fixture.conversation, turn.id);
    await fixture.review.undo.redoTurn(turn.id);
    assert.deepEqual([await original(), fixture.reviews(turn.id)], [lines({ 2: 'a' }), ['a.txt unreviewed']]);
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

  it('are removed from both the unsaved text and the file when a hunk is undone', async () => {
    await fixture.turn(THREE_HUNKS);
    fixture.unsaved.set(file, `typed\n${fixture.read('a.txt')}`);
    await fixture.review.discard.hunks(file, line(3));
    assert.equal(fixture.unsaved.get(file), `typed\n${lines({ 10: 'b', 18: 'c' })}`);
    assert.equal(fixture.read('a.txt'), lines({ 10: 'b', 18: 'c' }));
  });

  it('are no longer listed when the user removes them or deletes the file', async () => {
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
      const { finish } = await fixture.pausedTurn([THREE_HUNKS]);
      commit('-a');
      assert.equal((await finish()).changes!.fileCount, 1);
      assert.deepEqual(await fixture.unreviewed(), []);
    });

    it('stay unreviewed through Codex’s own commit and revert, and the user’s commits of other lines', async () => {
      commit();
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const git = 'git -c user.name=Test -c user.email=test@example.com';
      await fixture.turnAround(`sed -i "s/^2$/a/" a.txt; ${git} commit -am Codex`, fixture.unreviewed);
      fixture.write({ 'a.txt': lines({ 2: 'a', 15: 'mine' }) });
      commit('-a');
      assert.equal(await original(), lines({ 15: 'mine' }));

      await fixture.turn(`${git} revert --no-edit HEAD`);
      assert.deepEqual([fixture.read('a.txt'), await original()], [lines({ 2: 'a' }), lines({ 15: 'mine' })]);
    });

    it('stay unreviewed when a background script commits them on a branch that the user then leaves', async () => {
      commit();
      fixture.git('switch', '-c', 'feature');
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const { command, open } = shellGate();
      const commitAll = 'git -c user.name=Test -c user.email=test@example.com commit -am Codex';
      fixture.write({ 'release.sh': `${command}; ${commitAll}` });
      const turn = await fixture.turn(
        'sed -i "s/^2$/a/" a.txt',
        exec('sh release.sh', { yield_time_ms: 250 }),
      );
      open();
      await fixture.view.until(() => fixture.view.items('command').at(-1)!.exitCode === 0);
      await fixture.conversation.settled();
      fixture.git('switch', 'main');
      await fixture.turn('true');
      fixture.git('switch', 'feature');
      assert.deepEqual(
        [await fixture.unreviewed(), fixture.reviews(turn.id)],
        [['modified a.txt'], ['a.txt unreviewed']],
      );
    });

    it('can be kept from their card after Codex has stashed and popped them', async () => {
      commit();
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const turn = await fixture.turn(THREE_HUNKS);
      await fixture.turn('git -c user.name=Test -c user.email=test@example.com stash', 'git stash pop');
      assert.deepEqual(fixture.reviews(turn.id), ['a.txt unreviewed']);
      await fixture.review.turns.keep(turn.id);
      assert.deepEqual(await fixture.unreviewed(), []);
    });

    it('come back when a stash is popped, even after a later turn and a commit in the same file', async () => {
      commit();
      const turn = await fixture.turn('sed -i "s/^2$/a/" a.txt; echo new > new');
      fixture.git('stash', '--include-untracked');
      assert.deepEqual(
        [await fixture.unreviewed(), fixture.reviews(turn.id)],
        [[], ['a.txt absent', 'new absent']],
      );

      await fixture.turn('sed -i "s/^15$/hotfix/" a.txt');
      commit('-a');
      assert.deepEqual(await fixture.unreviewed(), []);
      fixture.git('stash', 'pop');
      assert.deepEqual(
        [await original(), fixture.reviews(turn.id)],
        [lines({ 15: 'hotfix' }), ['a.txt unreviewed', 'new unreviewed']],
      );
    });

    it('do not come back when the user writes similar lines in their place', async () => {
      commit();
      await fixture.turn('printf "if (a) {\\n  return;\\n}\\n" >> a.txt');
      fixture.git('restore', '.');
      await fixture.unreviewed();
      fixture.write({ 'a.txt': `${lines()}while (b) {\n  return;\n}\n` });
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
