// @slow
import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { userTexts } from '../../support/chat-fixture';
import { skipWithout } from '../../support/disk';
import { patch } from '../../support/replies';
import { tempDir } from '../../support/temp';
import { dump } from './dump';
import { createReviewFixture, lines, listed, type ReviewFixture } from './fixture';

describe('undo', () => {
  let fixture: ReviewFixture;
  const undo = (consent = {}) => fixture.review.undo.lastTurn(fixture.conversation, consent);
  const redo = (consent = {}) => fixture.review.undo.redoLast(fixture.conversation, consent);
  const notes = () =>
    JSON.stringify(fixture.model.requests.at(-1)!.body.input).match(/The user (undid|brought)[^.]*\.txt/g) ??
    [];
  beforeEach(async () => (fixture = await createReviewFixture()));
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  it('restores every byte and mode without Git, stays undone after reopening, and can be redone', async function () {
    skipWithout(this, 'links', 'modes');
    fixture.write({
      ...{ 'crlf.txt': '\ufeffone\r\ntwo\r\n', 'bare.txt': 'no final newline', 'gone/deep/file': 'gone\n' },
      ...{ 'old 名.txt': 'moves\n', 'run.sh': 'echo\n', 'over.txt': 'precious\n', 'swap/inner': 'inner\n' },
    });
    writeFileSync(fixture.at('image.bin'), Buffer.from([0, 255, 1]));
    chmodSync(fixture.at('gone/deep'), 0o750);
    chmodSync(fixture.at('gone/deep/file'), 0o600);
    mkdirSync(fixture.at('empty'));
    symlinkSync('run.sh', fixture.at('link'));
    const before = fixture.dump();

    const turn = await fixture.turn(
      'sed -i s/two/2/ crlf.txt; rm -r gone swap empty; mv "old 名.txt" new.txt; chmod 755 run.sh; echo file > swap',
      'printf "\\0\\1" > image.bin; ln -sfn bare.txt link; mkdir -p made/deep; echo new > made/deep/file',
      patch(
        '*** Update File: bare.txt\n@@\n-no final newline\n+patched\n*** Add File: over.txt\n+overwritten',
      ),
    );
    const after = fixture.dump();
    assert.deepEqual(listed(turn), [
      'modified bare.txt +1 -1',
      'modified crlf.txt +1 -1',
      'deleted gone/deep/file +0 -1',
      'modified image.bin +0 -0',
      'modified link +1 -1',
      'added made/deep/file +1 -0',
      'renamed old 名.txt > new.txt +0 -0',
      'modified over.txt +1 -1',
      'mode run.sh +0 -0',
      'added swap +1 -0',
      'deleted swap/inner +0 -1',
    ]);

    assert.equal((await undo()).status, 'done');
    assert.deepEqual([fixture.dump(), await fixture.unreviewed()], [before, []]);
    await fixture.reopen();
    assert.equal(fixture.view.turns[0]!.changes!.state, 'undone');
    assert.ok(fixture.view.turns[0]!.changes!.undoneAt! >= turn.startedAt!);

    await fixture.review.undo.redoTurn(turn.id);
    assert.deepEqual(fixture.dump(), after);
    await fixture.view.until(() => fixture.view.turns[0]!.changes!.state === 'done');
    await assert.rejects(redo(), /nothing to redo/);
  });

  it('of an earlier turn keeps later turns, the user’s edits and their new files', async () => {
    fixture.write({ 'a.txt': lines() });
    const first = await fixture.turn('sed -i "s/^2$/first/" a.txt; mkdir made; touch made/codex');
    await fixture.turn('sed -i "s/^10$/second/" a.txt');
    fixture.write({ 'a.txt': lines({ 2: 'first', 3: 'user', 10: 'second' }), 'made/user': '' });

    await fixture.review.undo.turn(fixture.conversation, first.id);
    assert.equal(fixture.read('a.txt'), lines({ 3: 'user', 10: 'second' }));
    assert.deepEqual(Object.keys(fixture.dump()), ['a.txt', 'made', 'made/user']);
  });

  it('goes further back each time, and forward again', async () => {
    fixture.write({ 'a.txt': '0\n' });
    await fixture.turn('echo 1 > a.txt');
    await fixture.turn('echo 2 > a.txt');
    await fixture.turn('ls');
    const seen: string[] = [];
    for (const step of [undo, undo, redo, redo]) {
      await step();
      seen.push(fixture.read('a.txt'));
    }
    assert.deepEqual(seen, ['1\n', '0\n', '1\n', '2\n']);
  });

  it('changes nothing in a conflict, and brings back what it overwrote on request', async () => {
    fixture.write({ 'a.txt': lines(), 'b.txt': 'b\n' });
    await fixture.turn('sed -i "s/^2$/codex/" a.txt; echo codex > b.txt; echo codex > new.txt');
    fixture.write({ 'a.txt': lines({ 2: 'user' }), 'new.txt': 'codex\nuser\n' });
    const edited = fixture.dump();

    assert.partialDeepStrictEqual(await undo(), {
      status: 'conflict',
      conflicts: [fixture.at('a.txt'), fixture.at('new.txt')].map((path) => ({ path, canOverwrite: true })),
    });
    assert.deepEqual(fixture.dump(), edited);
    await undo({ overwrite: true });
    assert.deepEqual(['a.txt', 'b.txt', 'new.txt'].map(fixture.read), [lines(), 'b\n', 'user\n']);
    await redo();
    assert.deepEqual(fixture.dump(), edited);
  });

  it('also changes unsaved text, and stops at a conflict with it', async () => {
    fixture.write({ 'a.txt': lines() });
    await fixture.turn('sed -i "s/^2$/codex/" a.txt');
    fixture.unsaved.set(fixture.at('a.txt'), lines({ 2: 'typed' }));
    assert.partialDeepStrictEqual(await undo(), {
      conflicts: [{ reason: 'has unsaved edits in the same place' }],
    });

    fixture.unsaved.set(fixture.at('a.txt'), lines({ 2: 'codex', 9: 'typed' }));
    await undo();
    assert.deepEqual([fixture.read('a.txt'), ...fixture.unsaved.values()], [lines(), lines({ 9: 'typed' })]);
  });

  it('takes Codex’s lines out of unsaved text when told to, and brings that text back', async () => {
    fixture.write({ 'a.txt': lines() });
    await fixture.turn('sed -i "s/^2$/codex/; s/^9$/codex/" a.txt');
    const typed = lines({ 2: 'typed', 3: 'neighbour', 9: 'codex' });
    fixture.unsaved.set(fixture.at('a.txt'), typed);
    await undo({ overwrite: true });
    assert.deepEqual(
      [fixture.read('a.txt'), ...fixture.unsaved.values()],
      [lines(), lines({ 3: 'neighbour' })],
    );
    await redo();
    assert.deepEqual([...fixture.unsaved.values()], [typed]);

    await undo({ overwrite: true });
    fixture.write({ 'a.txt': lines({ 3: 'neighbour' }) });
    fixture.unsaved.clear();
    await redo();
    assert.equal(fixture.read('a.txt'), typed, 'also once it has been saved');
  });

  it('brings back the edit that a forced redo overwrote', async () => {
    fixture.write({ 'a.txt': lines() });
    await fixture.turn('sed -i "s/^2$/codex/" a.txt');
    await undo();
    fixture.write({ 'a.txt': lines({ 2: 'mine' }) });
    assert.partialDeepStrictEqual(await redo(), { status: 'conflict' });
    const reverse = ({ redoId }) => fixture.review.undo.reverseRedo(redoId);
    for (const [index, revert] of [reverse, () => undo(), () => undo()].entries()) {
      const redone = await redo({ overwrite: index === 0 });
      assert.ok(redone.status === 'done');
      assert.equal(fixture.read('a.txt'), lines({ 2: 'codex' }));
      await revert(redone);
      assert.deepEqual([fixture.read('a.txt'), await fixture.unreviewed()], [lines({ 2: 'mine' }), []]);
      await assert.rejects(fixture.review.undo.reverseRedo(redone.redoId), /undone already/);
    }
  });

  it('reverts the whole turn after a forced redo, even with another undo in between', async () => {
    fixture.write({ 'a.txt': lines(), 'b.txt': lines() });
    const turn = await fixture.turn('sed -i "s/^2$/codex/" a.txt b.txt');
    await undo();
    fixture.write({ 'a.txt': lines({ 2: 'mine' }), 'b.txt': lines({ 2: 'codex' }) });
    await redo({ overwrite: true });
    await fixture.turn('touch later');
    await undo();
    await fixture.review.undo.turn(fixture.conversation, turn.id);
    assert.deepEqual(['a.txt', 'b.txt'].map(fixture.read), [lines({ 2: 'mine' }), lines()]);
  });

  it('of a rename moves the user’s later edits with the file, unless they are unsaved', async () => {
    fixture.write({ 'old.txt': lines() });
    const turn = await fixture.turn('mv old.txt new.txt', 'sed -i "s/^2$/codex/" new.txt');
    assert.deepEqual(listed(turn), ['renamed old.txt > new.txt +1 -1']);
    fixture.write({ 'new.txt': lines({ 2: 'codex', 9: 'mine' }) });
    fixture.unsaved.set(fixture.at('new.txt'), 'typed');
    assert.partialDeepStrictEqual(await undo({ overwrite: true }), { conflicts: [{ canOverwrite: false }] });

    fixture.unsaved.clear();
    await undo();
    assert.deepEqual(
      [fixture.dump(), await fixture.unreviewed()],
      [{ 'old.txt': `644 ${lines({ 9: 'mine' })}` }, []],
    );
    await redo();
    assert.deepEqual(
      [await fixture.unreviewed(), await fixture.original('new.txt')],
      [['renamed new.txt'], lines({ 9: 'mine' })],
    );
  });

  it('names a later turn as the cause of a conflict', async () => {
    fixture.write({ 'a.txt': '0\n' });
    const first = await fixture.turn('echo 1 > a.txt');
    await fixture.turn('echo 2 > a.txt');
    assert.partialDeepStrictEqual(await fixture.review.undo.turn(fixture.conversation, first.id), {
      conflicts: [{ reason: 'has changed in the same place since, and a later turn changed it too' }],
    });
  });

  it('never writes through a link that has replaced a folder', async function () {
    skipWithout(this, 'links');
    const outside = tempDir();
    writeFileSync(`${outside}/added`, 'codex\n');
    fixture.write({ 'sub/deleted': 'old\n', 'sub/kept': '' });
    await fixture.turn('rm sub/deleted; echo codex > sub/added');
    rmSync(fixture.at('sub'), { recursive: true });
    symlinkSync(outside, fixture.at('sub'));
    const untouched = dump(outside);

    const conflicts = [{ path: fixture.at('sub/deleted'), canOverwrite: false }];
    assert.partialDeepStrictEqual(await undo({ overwrite: true }), { status: 'conflict', conflicts });
    assert.deepEqual(dump(outside), untouched);
  });

  it('never writes through a link that has replaced the project', async function () {
    skipWithout(this, 'links');
    const [project, other] = [fixture.at('.'), tempDir()];
    writeFileSync(`${other}/added`, 'codex\n');
    fixture.write({ deleted: 'old\n' });
    await fixture.turn('rm deleted; echo codex > added');
    renameSync(project, `${project}.old`);
    symlinkSync(other, project);
    const untouched = dump(other);

    await assert.rejects(undo(), /now leads to .* through a link/);
    assert.deepEqual(dump(other), untouched);
  });

  it('reverts a link to outside the folder without writing through it', async function () {
    skipWithout(this, 'links');
    const outside = tempDir();
    fixture.write({ 'sub/file': 'old\n' });
    const before = fixture.dump();
    await fixture.turn(`rm -r sub; ln -s ${outside} sub`);
    await undo();
    assert.deepEqual([fixture.dump(), dump(outside)], [before, {}]);
  });

  it('is refused while the conversation runs', async () => {
    await fixture.turn('touch first');
    const { finish } = await fixture.pausedTurn([]);
    await assert.rejects(undo(), /Stop the conversation first/);
    await finish();
  });

  it('is reported to Codex once, with the next message, unless it was redone by then', async () => {
    await fixture.turn('touch a.txt');
    await undo();
    await redo();
    await fixture.turn();
    assert.deepEqual(notes(), []);

    await undo();
    await fixture.reopen();
    await fixture.turn();
    await redo();
    await fixture.turn();
    await fixture.turn();
    assert.deepEqual(notes(), [
      'The user undid your edits to these files: \\"a.txt',
      'The user brought back your undone edits to these files: \\"a.txt',
    ]);
    assert.deepEqual(fixture.view.texts('user').at(-1), 'Turn 5');
  });

  describe('to before a message', () => {
    const restore = (index: number, scope) =>
      fixture.review.undo.restoreBefore(fixture.conversation, fixture.view.turns[index]!.id, scope);
    const shown = (count: number) => fixture.view.until(() => fixture.view.turns.length === count);
    const titles = async (filter) =>
      (await fixture.window.history.list(filter)).entries.map(({ title }) => title);
    beforeEach(async () => {
      for (const number of [1, 2, 3]) await fixture.turn(`echo ${number} > a.txt`);
    });

    it('restores the files alone', async () => {
      await restore(1, 'files');
      await fixture.view.until(() => fixture.view.turns[2]!.changes!.state === 'undone');
      assert.deepEqual(
        fixture.view.turns.map(({ changes }) => changes!.state),
        ['done', 'undone', 'undone'],
      );
      assert.equal(fixture.read('a.txt'), '1\n');
    });

    it('restores the conversation alone, with the message back in the draft', async () => {
      await restore(1, 'conversation');
      await shown(1);
      assert.deepEqual([fixture.read('a.txt'), fixture.view.draft], ['3\n', 'Turn 2']);
      await fixture.view.run('Instead');
      assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Turn 1', 'Instead']);
      assert.deepEqual([await titles('active'), await titles('archived')], [['Turn 1'], []]);
    });

    it('leaves the files too when the conversation cannot go back', async () => {
      const { id } = fixture.view.turns[1]!;
      await restore(1, 'conversation');
      await shown(1);
      await assert.rejects(
        fixture.review.undo.restoreBefore(fixture.conversation, id, 'both'),
        /no longer in/,
      );
      assert.equal(fixture.read('a.txt'), '3\n');
    });

    for (const index of [0, 1]) {
      it(`restores both to before message ${index + 1}, and redoes both after reopening`, async () => {
        await restore(index, 'both');
        await shown(index);
        assert.deepEqual(Object.values(fixture.dump()), index === 0 ? [] : ['644 1\n']);

        await fixture.reopen();
        await redo();
        await shown(3);
        assert.equal(fixture.read('a.txt'), '3\n');
        await fixture.view.run('On');
        assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Turn 1', 'Turn 2', 'Turn 3', 'On']);
        assert.deepEqual(notes(), []);
      });
    }
  });
});
