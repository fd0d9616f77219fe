// @slow
import assert from 'node:assert/strict';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { writeFiles } from '../../support/codex-fixture';
import { diskHas } from '../../support/disk';
import { commitAll, initRepository } from '../../support/git';
import { poll } from '../../support/poll';
import { escalatedExec, exec, gate, patch, text } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';
import { tempDir } from '../../support/temp';
import { createReviewFixture, delegating, lines, listed, type ReviewFixture } from './fixture';

describe('the attribution of a change', () => {
  let fixture: ReviewFixture;
  const undo = (consent = {}) => fixture.review.undo.lastTurn(fixture.conversation, consent);
  const giveFullAccess = () => fixture.view.request({ type: 'configure', settings: { access: 'full' } });
  /** A reply before which the user does something. */
  const after = (meanwhile: () => unknown, step: ReturnType<typeof exec>) => [meanwhile, step];
  beforeEach(async () => (fixture = await createReviewFixture()));
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  it('is the user’s while an approval waits', async () => {
    fixture.write({ 'a.txt': lines() });
    initRepository(fixture.workspace);
    fixture.write({ 'a.txt': lines({ 15: 'stashed' }) });
    fixture.git('stash');
    const turn = fixture.turn(escalatedExec('sed -i "s/^2$/codex/" a.txt'));
    const { id } = await fixture.view.prompt();
    fixture.git('stash', 'pop');
    fixture.write({ 'notes.txt': 'mine\n' });
    await fixture.view.request({
      type: 'answer',
      promptId: id,
      answer: { kind: 'decision', decision: 'accept' },
    });

    assert.deepEqual(listed(await turn), ['modified a.txt +1 -1']);
    assert.equal((await undo()).status, 'done');
    assert.deepEqual(['a.txt', 'notes.txt'].map(fixture.read), [lines({ 15: 'stashed' }), 'mine\n']);
  });

  it('is the user’s while a model reviews an approval', async () => {
    fixture.write({ 'a.txt': lines(), 'b.txt': 'old\n', 'notes/old/c.txt': 'c\n', 'lib/d.txt': 'd\n' });
    fixture.write({ 'notes/drafts/e.txt': 'e\n' });
    await fixture.view.request({ type: 'configure', settings: { access: 'auto-review' } });
    const edit = () => {
      rmSync(fixture.at('notes/old'), { recursive: true });
      renameSync(fixture.at('notes/drafts'), fixture.at('notes/final'));
      fixture.write({ 'b.txt': 'mine\n', 'notes/new.txt': 'mine\n' });
      // File times are too coarse to place an edit in the review's last moment.
      const later = Date.now() + 50;
      return poll('the clock', () => Date.now() > later);
    };
    const turn = await fixture.turn(
      escalatedExec('sed -i "s/^2$/codex/" a.txt; rm lib/d.txt'),
      after(edit, text('{"outcome":"allow"}')),
    );
    if (diskHas('changeTimes')) {
      assert.deepEqual(listed(turn), ['modified a.txt +1 -1', 'deleted lib/d.txt +0 -1']);
      await undo();
      assert.equal(fixture.read('a.txt'), lines());
    } else {
      const files = ['b.txt', 'notes/final/e.txt', 'notes/new.txt', 'notes/old/c.txt'];
      assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files });
    }
    assert.deepEqual(['b.txt', 'notes/new.txt'].map(fixture.read), ['mine\n', 'mine\n']);
  });

  // The last two leave the same times behind.
  for (const [mover, first, doubted] of [
    ['the user', 'true', 'lib/a.txt'],
    ['the user', 'touch new.txt', 'lib/b.txt'],
    ['Codex', 'mv src lib && touch new.txt', 'lib/b.txt'],
  ] as const)
    it(`is in doubt for ${doubted} if ${mover} moves a folder in which a reviewed command then edits @long`, async () => {
      fixture.write({ 'src/a.txt': lines(), 'src/b.txt': 'b\n' });
      await fixture.view.request({ type: 'configure', settings: { access: 'auto-review' } });
      const review = () => {
        if (mover === 'the user') renameSync(fixture.at('src'), fixture.at('lib'));
        const later = Date.now() + 50;
        return poll('the clock', () => Date.now() > later);
      };
      await fixture.turn(
        escalatedExec(`${first} && sed -i "s/^2$/codex/" lib/a.txt`),
        after(review, text('{"outcome":"allow"}')),
      );
      assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: [doubted] });
      assert.deepEqual(['lib/a.txt', 'lib/b.txt'].map(fixture.read), [lines({ 2: 'codex' }), 'b\n']);
    });

  it('is in doubt while an approval waits and another command runs', async () => {
    const { command, open } = shellGate();
    const turn = fixture.turn([
      exec(`touch started; ${command}`, { yield_time_ms: 30_000 }),
      escalatedExec('touch codex'),
    ]);
    const { id } = await fixture.view.prompt();
    await poll('the other command', () => existsSync(fixture.at('started')));
    fixture.write({ mine: '' });
    await fixture.view.request({
      type: 'answer',
      promptId: id,
      answer: { kind: 'decision', decision: 'accept' },
    });
    open();
    await turn;
    assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['mine'] });
  });

  it('is Codex’s for a patch that fails halfway', async () => {
    fixture.write({ 'notes.md': 'only copy\n', 'a.txt': lines(), LICENSE: 'a file\n' });
    const before = fixture.dump();
    const turn = await fixture.turn(
      patch('*** Delete File: notes.md\n*** Update File: a.txt\n@@\n-2\n+codex\n*** Add File: LICENSE/x\n+x'),
    );
    assert.deepEqual(listed(turn), ['modified a.txt +1 -1', 'deleted notes.md +0 -1']);
    await undo();
    assert.deepEqual(fixture.dump(), before);
  });

  it('stays certain when the user stashes and pops while a background command runs', async () => {
    fixture.write({ 'a.txt': lines() });
    initRepository(fixture.workspace);
    const turn = await fixture.turn(
      patch('*** Update File: a.txt\n@@\n-2\n+codex'),
      exec(shellGate().command, { yield_time_ms: 250 }),
    );
    const seen = [];
    for (const action of ['push', 'pop']) {
      fixture.git('stash', action);
      await fixture.turn();
      await fixture.unreviewed();
      seen.push(...fixture.reviews(turn.id), ...fixture.review.turns.card(turn.id)!.notes);
    }
    assert.deepEqual(seen, ['a.txt absent', 'a.txt unreviewed']);
  });

  it('is in doubt when a script outside the sandbox moves Git', async () => {
    fixture.write({ 'a.txt': 'one\n', 'sync.sh': 'git reset --hard HEAD~\n' });
    initRepository(fixture.workspace);
    fixture.write({ 'a.txt': 'two\n' });
    commitAll(fixture.workspace);
    await giveFullAccess();
    await fixture.turn('sh sync.sh');
    assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['a.txt'] });
  });

  it('is the user’s when the turn is stopped at an approval', async () => {
    fixture.model.push(escalatedExec('touch codex'));
    await fixture.view.send('Go');
    await fixture.view.prompt();
    fixture.write({ 'notes.txt': 'mine\n' });
    await fixture.conversation.stop();
    await fixture.conversation.settled();
    assert.deepEqual(await fixture.unreviewed(), []);
  });

  it('is the user’s while the model thinks, by line in a file that Codex patches', async () => {
    fixture.write({ 'a.txt': lines() });
    const turn = await fixture.turn(
      after(
        () => fixture.write({ 'a.txt': lines({ 1: 'mine' }) }),
        patch('*** Update File: a.txt\n@@\n-2\n+codex'),
      ),
      after(
        () => fixture.write({ 'a.txt': lines({ 1: 'mine', 2: 'codex', 3: 'mine too' }), 'b.txt': 'b\n' }),
        exec('sed -i "s/^4$/codex/" a.txt'),
      ),
    );
    assert.deepEqual([listed(turn), turn.changes!.notes], [['modified a.txt +2 -2'], []]);
    await undo();
    assert.deepEqual(['a.txt', 'b.txt'].map(fixture.read), [lines({ 1: 'mine', 3: 'mine too' }), 'b\n']);
  });

  it('is Codex’s for a command that the sandbox then denies, and the time after that is the user’s again', async () => {
    const turn = await fixture.turn(
      'echo codex > written; touch /denied',
      after(() => fixture.write({ mine: '' }), patch('*** Update File: written\n@@\n-no such line\n+b')),
      after(() => fixture.write({ 'mine too': '' }), exec('true')),
    );
    assert.deepEqual(listed(turn), ['added written +1 -0']);
  });

  describe('undo restores what Codex destroys', () => {
    it('also if it was saved during the turn, from outside or during the command itself', async () => {
      fixture.write({ 'a.txt': lines(), 'b.txt': 'b\n' });
      initRepository(fixture.workspace);
      await giveFullAccess();
      const saved = { 'a.txt': lines({ 5: 'mine' }), 'new/file.txt': 'mine\n' };
      const first = await fixture.turn(
        after(() => fixture.write(saved), exec('git restore . && git clean -fd')),
      );
      assert.deepEqual(listed(first), ['modified a.txt +1 -1', 'deleted new/file.txt +0 -1']);
      await undo();
      assert.deepEqual(Object.keys(saved).map(fixture.read), Object.values(saved));

      const second = await fixture.turnAround(
        'true',
        () => fixture.save('b.txt', 'typed\n'),
        'git restore b.txt',
      );
      assert.deepEqual(listed(second), ['modified b.txt +1 -1']);
      await undo();
      assert.equal(fixture.read('b.txt'), 'typed\n');
    });

    it('in small, isolated ignored files, but not in folders, logs or build output', async () => {
      const data = Object.fromEntries(
        Array.from({ length: 60 }, (_, index) => [`data/${index}.csv`, 'old\n']),
      );
      const alone = {
        '.env': 'SECRET=1\n',
        '.vscode/settings.json': '{}\n',
        'cut.log': 'old\n',
        'app.local': 'a\n',
      };
      const rules = '.env\n*.log\n*.local\n*.o\n*.js\n.vscode/*\ndata/*\nnode_modules/\n';
      fixture.write({
        '.gitignore': rules,
        ...alone,
        ...data,
        'grows.log': 'old\n',
        'node_modules/a': 'old\n',
      });
      const turn = await fixture.turn(
        'echo X=1 > .env; echo b >> app.local; rm .vscode/settings.json; : > cut.log',
        'echo more | tee -a grows.log new.log node_modules/a data/1.csv a.o; for n in $(seq 12); do echo > $n.js; done',
      );
      assert.deepEqual(
        [listed(turn), turn.changes!.notes],
        [
          [
            'modified .env +1 -1',
            'deleted .vscode/settings.json +0 -1',
            'modified app.local +1 -0',
            'modified cut.log +0 -1',
          ],
          ['Ignored, so not reviewed or undone: data/1.csv.'],
        ],
      );
      await undo();
      assert.deepEqual(Object.keys(alone).map(fixture.read), Object.values(alone));
      assert.equal(fixture.read('grows.log'), 'old\nmore\n');
    });

    it('or names it, on the card and after the undo, if no snapshot had it', async () => {
      const large = 'x'.repeat(2 * 1024 * 1024);
      const many = (type: string) =>
        Array.from({ length: 60 }, (_, index) => [`data/${index}.${type}`, 'old\n']);
      fixture.write({
        '.gitignore': '*.db\n*.log\n*.js\ndata/*\nuploads/\nmail/\ncache/\nmade/\nnode_modules/\nstore/\n',
        ...Object.fromEntries([...many('csv'), ...many('js')]),
        ...Object.fromEntries(
          ['a.db', 'b.db', 'c.db', 'cut.log', 'grows.log', 'app.js'].map((name) => [name, large]),
        ),
        'uploads/photo': 'only copy\n',
        'cache/a': 'old\n',
        'mail/1': 'only copy\n',
        'node_modules/a': '',
        store: 'a script\n',
      });
      const turn = await fixture.turn(
        'mkdir made; cp c.db new.db; rm a.db data/1.csv; echo | tee b.db data/2.csv data/3.js data/new.csv cut.log cache/a',
        'echo | tee -a grows.log app.js; rm -r uploads mail store made new.db node_modules; mkdir mail store',
      );
      assert.deepEqual(listed(turn), ['deleted store +0 -1']);
      assert.deepEqual(turn.changes!.notes, [
        'Too large to review or undo: a.db, b.db, cut.log.',
        'Ignored, so not reviewed or undone: data/1.csv, data/2.csv.',
        'Ignored, so not reviewed or undone: mail, uploads.',
      ]);
      await fixture.turn('rmdir store');
      assert.partialDeepStrictEqual(await fixture.review.undo.turn(fixture.conversation, turn.id), {
        status: 'done',
        files: ['store'],
        skipped: ['a.db', 'b.db', 'cut.log', 'data/1.csv', 'data/2.csv', 'mail', 'uploads'],
      });
    });

    it('in the settings of many packages, and beside many logs', async () => {
      const settings = Array.from({ length: 12 }, (_, index) => [`packages/${index}/.env`, `KEY=${index}\n`]);
      const logs = Array.from({ length: 60 }, (_, index) => [`packages/0/${index}.log`, '']);
      fixture.write({ '.gitignore': '.env\n*.log\n', ...Object.fromEntries([...settings, ...logs]) });
      const before = fixture.dump();
      await fixture.turn('for each in packages/*; do echo KEY= > $each/.env; done');
      await undo();
      assert.deepEqual(fixture.dump(), before);
    });

    it('in submodules and nested repositories, under their own rules and commits', async () => {
      const library = tempDir();
      writeFiles(library, { 'src/lib.txt': 'old\n' });
      initRepository(library);
      fixture.write({
        '.gitignore': 'build/\n',
        'nested/.gitignore': 'out/\n',
        'nested/build/a.txt': 'old\n',
      });
      initRepository(fixture.at('nested'));
      fixture.git('init');
      fixture.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'sub');
      const before = fixture.dump();
      const turn = await fixture.turn('echo new | tee sub/src/lib.txt nested/build/a.txt');
      assert.deepEqual(
        [listed(turn), turn.changes!.notes],
        [['modified nested/build/a.txt +1 -1', 'modified sub/src/lib.txt +1 -1'], []],
      );
      commitAll(fixture.at('nested'));
      assert.deepEqual(await fixture.unreviewed(), ['modified sub/src/lib.txt']);
      await undo();
      assert.deepEqual(fixture.dump(), before);
      assert.equal((await fixture.turn('mkdir nested/out; touch nested/out/a')).changes, undefined);
    });
  });

  it('belongs to the turn that started a background command, and is asked about', async () => {
    const { command, open } = shellGate();
    const first = await fixture.turn('touch sure', exec(`${command}; touch late`, { yield_time_ms: 250 }));
    const second = await fixture.turn(patch('*** Add File: patched\n+2'));
    await fixture.save('saved', 'in the editor\n');
    fixture.write({ outside: 'from another program\n' });
    open();
    const card = await fixture.view.until(
      () => fixture.view.turns[0]!.changes!.fileCount === 3 && fixture.view.turns[0]!.changes,
    );
    assert.deepEqual(
      card.files.map(({ path, uncertain }) => [path, uncertain]),
      [
        ['late', true],
        ['outside', true],
        ['sure', undefined],
      ],
    );
    assert.deepEqual(listed(second), ['added patched +1 -0']);

    const undoFirst = (consent = {}) => fixture.review.undo.turn(fixture.conversation, first.id, consent);
    assert.partialDeepStrictEqual(await undoFirst(), {
      status: 'doubt',
      files: ['late', 'outside'],
      hasOthers: true,
    });
    assert.equal((await fixture.review.discard.files([fixture.at('outside')])).status, 'doubt');
    await undoFirst({ skipDoubtful: true });
    assert.deepEqual(Object.keys(fixture.dump()), ['late', 'outside', 'patched', 'saved']);
    assert.deepEqual(fixture.reviews(first.id), ['late unreviewed', 'outside unreviewed', 'sure undone']);
  });

  it('belongs to the turn that started a subagent, also after that turn’s end', async () => {
    const pause = gate();
    await fixture.close();
    fixture = await createReviewFixture(
      undefined,
      delegating([pause.step, exec('echo sub > by-subagent')], text('Helped.')),
    );
    await fixture.view.send('Delegate');
    await pause.reached;
    await fixture.view.until(() => fixture.view.turns[0]?.status === 'completed');
    fixture.write({ mine: '' });
    pause.open();
    await fixture.view.until(() => fixture.view.turns[0]!.changes);
    assert.deepEqual(
      [listed(fixture.view.turns[0]!), fixture.view.turns[0]!.changes!.notes],
      [['added by-subagent +1 -0'], []],
    );
  });

  it('is in doubt for a command when hooks are off, but stays exact for a patch', async () => {
    fixture.configure({ features: 'hooks = false' });
    fixture.write({ 'a.txt': lines() });
    const patched = await fixture.turn(
      after(
        () => fixture.write({ 'a.txt': lines({ 9: 'mine' }), mine: '' }),
        patch('*** Update File: a.txt\n@@\n-2\n+codex'),
      ),
    );
    assert.deepEqual([listed(patched), patched.changes!.notes], [['modified a.txt +1 -1'], []]);
    await fixture.turn(after(() => fixture.write({ 'also mine': '' }), exec('touch codex')));
    assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['also mine', 'codex'] });
  });
});
