// @slow
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { existsSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diskHas, skipWithout } from '../../support/disk';
import { commitAll, initRepository } from '../../support/git';
import { exec, patch } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';
import { tempDir } from '../../support/temp';
import { dump } from './dump';
import { createReviewFixture, lines, listed, type ReviewFixture } from './fixture';

describe('a turn’s changes', () => {
  let fixture: ReviewFixture;
  const undo = (consent = {}) => fixture.review.undo.lastTurn(fixture.conversation, consent);
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  describe('in an ordinary folder', () => {
    beforeEach(async () => (fixture = await createReviewFixture()));

    it('show while the turn runs, and again after reopening', async () => {
      fixture.write({ 'a.txt': lines() });
      const { finish } = await fixture.pausedTurn(['sed -i "s/^2$/two/; /^9$/d" a.txt']);
      const live = await fixture.view.until(() => fixture.view.turns[0]?.changes);
      assert.partialDeepStrictEqual(live, {
        state: 'live',
        files: [{ path: 'a.txt', added: 1, removed: 2 }],
      });

      await finish();
      await fixture.reopen();
      assert.deepEqual(fixture.view.turns[0]!.changes, { ...live, state: 'done' });
    });

    it('are absent from a turn that changed nothing, whatever the user did before it', async () => {
      await fixture.turn('touch first');
      fixture.write({ 'mine.txt': 'mine' });
      assert.equal((await fixture.turn('ls')).changes, undefined);
    });

    for (const ending of ['Stop', 'a crash of Codex']) {
      it(`are recorded after ${ending}`, async () => {
        const { cutOff } = await fixture.pausedTurn(['echo half > half.txt']);
        if (ending === 'Stop') await fixture.view.request({ type: 'stop' });
        else fixture.window.killCodex();
        assert.deepEqual(listed(await cutOff()), ['added half.txt +1 -0']);
        await undo();
        assert.deepEqual(fixture.dump(), {});
      });
    }

    it('are as exact when something else starts the turn', async () => {
      await fixture.turn('touch first');
      fixture.write({ 'mine.txt': 'mine' });
      const [{ threadId }] = (await fixture.window.history.list('active')).entries;
      fixture.model.push(exec('echo 2 > second'));
      const connection = await fixture.window.codex.server.connection();
      await connection.request('turn/start', {
        threadId,
        input: [{ type: 'text', text: 'Go', text_elements: [] }],
      });

      const turn = await fixture.view.until(() =>
        fixture.view.turns.slice(1).find(({ changes }) => changes?.state === 'done'),
      );
      assert.deepEqual(listed(turn), ['added second +1 -0']);
      assert.deepEqual(turn.changes!.notes, []);
    });

    it('never include a file that the turn merely un-ignored', async () => {
      fixture.write({ '.gitignore': '.env\n', '.env': 'SECRET=1\n' });
      const before = fixture.dump();
      assert.deepEqual(listed(await fixture.turn(': > .gitignore')), ['modified .gitignore +0 -1']);
      await undo();
      assert.deepEqual(fixture.dump(), before);
    });

    it('keep the only copy of a file that was moved out of an ignored path', async () => {
      fixture.write({ '.gitignore': 'local/\n', 'local/notes': 'SECRET=1\n', 'a.txt': 'a\n' });
      await fixture.turn();
      const turn = await fixture.turn('mv local/notes settings && mv a.txt b.txt && echo new > new.txt');
      const kept = ['.gitignore', 'a.txt', 'local', 'settings'];
      if (diskHas('birthTimes')) {
        assert.match(turn.changes!.notes.join(), /^Moved in .*: settings\.$/);
        assert.partialDeepStrictEqual(await undo(), { status: 'done', skipped: ['settings'] });
      } else {
        assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['new.txt', 'settings'] });
        await undo({ skipDoubtful: true });
        kept.push('new.txt');
      }
      assert.deepEqual(Object.keys(fixture.dump()).sort(), kept.sort());
    });

    it('ask about old files that came into view with no sign of a move @long', async () => {
      fixture.write({ '.gitignore': 'build/\n', 'build/notes': 'only copy\n', 'web/a.txt': 'a\n' });
      utimesSync(fixture.at('build/notes'), 1e9, 1e9);
      await fixture.turn();
      await fixture.turn('rm -r web && mv build web');
      assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['web/notes'] });
      await undo({ skipDoubtful: true });
      assert.deepEqual(['web/a.txt', 'web/notes'].map(fixture.read), ['a\n', 'only copy\n']);
    });

    it('keep the ignored files of a folder that was renamed and edited', async () => {
      const ignored = { 'app/.env': 'SECRET=1\n', 'app/data/db': 'rows\n' };
      fixture.write({ 'app/.gitignore': '.env\ndata\n', 'app/a.txt': 'a\n', ...ignored });
      await fixture.turn();
      await fixture.turn('mv app web && echo edited >> web/a.txt');
      const hasBirthTimes = diskHas('birthTimes');
      if (!hasBirthTimes)
        assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['web/data/db'] });
      assert.partialDeepStrictEqual(await undo({ skipDoubtful: !hasBirthTimes }), {
        status: 'done',
        skipped: hasBirthTimes ? ['web/data/db'] : [],
        keptFolders: ['web'],
      });
      assert.deepEqual(['app/a.txt', 'app/.env', 'web/data/db'].map(fixture.read), [
        'a\n',
        ...Object.values(ignored),
      ]);
      assert.equal(existsSync(fixture.at('web/a.txt')), false);
    });

    it('include what a command did to files that Git tracks although they are ignored', async () => {
      fixture.write({ 'dist/deep/app.js': 'app\n', 'settings.local': 'a\n' });
      initRepository(fixture.workspace);
      await fixture.turn('touch before-they-were-ignored');
      fixture.write({ '.gitignore': 'dist/\n*.local\n' });
      const before = fixture.dump();
      const turn = await fixture.turn('rm -r dist; echo b > settings.local');
      assert.deepEqual(listed(turn), ['deleted dist/deep/app.js +0 -1', 'modified settings.local +1 -1']);
      await undo();
      assert.deepEqual(fixture.dump(), before);
    });

    it('follow a patch through a link to the file that it changed', async function () {
      skipWithout(this, 'links');
      const outside = join(tempDir(), 'shared.txt');
      writeFileSync(outside, 'a\n');
      fixture.write({ '.gitignore': '*.env\n', 'real/a.txt': 'a\n', 'local.env': 'a\n' });
      const links = { folder: 'real', settings: 'local.env', shared: outside };
      for (const [name, target] of Object.entries(links)) symlinkSync(target, fixture.at(name));
      const before = fixture.dump();
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const turn = await fixture.turn(
        patch(
          ['folder/a.txt', 'settings', 'shared']
            .map((path) => `*** Update File: ${path}\n@@\n-a\n+b`)
            .join('\n'),
        ),
      );
      assert.deepEqual(listed(turn), ['modified local.env +1 -1', 'modified real/a.txt +1 -1']);
      assert.deepEqual(turn.changes!.notes, [`Outside the folder, so not reviewed or undone: ${outside}.`]);
      await undo();
      assert.deepEqual(fixture.dump(), before);
    });

    it('name a repository that the turn created, and leave out its files', async () => {
      const turn = await fixture.turn('mkdir -p lib/.git && echo a > lib/a.txt');
      assert.deepEqual(
        [listed(turn), turn.changes!.notes],
        [[], ['A repository of its own, so not reviewed or undone: lib.']],
      );
    });

    it('include files in ignored folders that Codex patched, restored where their old content is known', async () => {
      const old = {
        'out/edited.env': lines(),
        'out/moved.env': 'a\r\nb\r\n',
        'out/gone.env': 'gone',
        'out/lost.env': 'lost\n',
      };
      fixture.write({ '.gitignore': 'out/\n', ...old });
      const turn = await fixture.turn(
        patch(
          '*** Update File: out/edited.env\n@@\n-2\n+two\n*** Delete File: out/gone.env\n*** Add File: out/lost.env\n+over',
        ),
        patch('*** Update File: out/edited.env\n@@\n-19\n+nineteen\n*** Add File: out/new.env\n+new'),
        patch('*** Update File: out/moved.env\n*** Move to: out/there.env\n@@\n-a\n+c'),
      );
      // Without birth times, any file that a patch made may have replaced another.
      const hasBirthTimes = diskHas('birthTimes');
      const kept = {
        'out/lost.env': 'over\n',
        ...(!hasBirthTimes && { 'out/new.env': 'new\n', 'out/there.env': 'c\r\nb\r\n' }),
      };
      const skipped = Object.keys(kept);
      if (hasBirthTimes)
        assert.deepEqual(listed(turn), [
          'modified out/edited.env +2 -2',
          'deleted out/gone.env +0 -1',
          'modified out/lost.env +1 -0',
          'added out/new.env +1 -0',
          'renamed out/moved.env > out/there.env +1 -1',
        ]);
      assert.deepEqual(
        turn.changes!.notes,
        skipped.map((path) => `The earlier content is unknown, so not undone: ${path}.`),
      );

      assert.partialDeepStrictEqual(await undo(), { status: 'done', skipped });
      const now = Object.keys(fixture.dump()).filter((path) => path.endsWith('.env'));
      assert.deepEqual(Object.fromEntries(now.map((path) => [path, fixture.read(path)])), {
        ...old,
        ...kept,
      });
    });

    it('name a patch outside the folder, which undo leaves alone', async () => {
      const outside = join(tempDir(), 'outside.txt');
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const turn = await fixture.turn(patch(`*** Add File: ${outside}\n+out\n*** Add File: inside.txt\n+in`));
      assert.deepEqual(turn.changes!.notes, [`Outside the folder, so not reviewed or undone: ${outside}.`]);
      await undo();
      assert.deepEqual([fixture.dump(), existsSync(outside)], [{}, true]);
    });

    it('leave out what the user saved in the editor during a command', async () => {
      fixture.write({ 'both.txt': lines(), 'mine.txt': 'old\n' });
      const turn = await fixture.turnAround('sed -i "s/^2$/codex/" both.txt', async () => {
        await fixture.save('both.txt', lines({ 2: 'codex', 9: 'user' }));
        await fixture.save('mine.txt', 'new\n');
        await fixture.save('fresh.txt', 'fresh\n');
      });
      assert.deepEqual(listed(turn), ['modified both.txt +1 -1']);

      await undo();
      assert.deepEqual(['both.txt', 'mine.txt', 'fresh.txt'].map(fixture.read), [
        lines({ 9: 'user' }),
        'new\n',
        'fresh\n',
      ]);
    });

    it('conflict on undo if the user saved over Codex’s own lines meanwhile', async () => {
      fixture.write({ 'a.txt': lines() });
      const { finish } = await fixture.pausedTurn(['sed -i "s/^2$/codex/" a.txt']);
      await fixture.save('a.txt', lines({ 2: 'user' }));
      await finish();
      assert.equal((await undo()).status, 'conflict');
      assert.equal(fixture.read('a.txt'), lines({ 2: 'user' }));
    });

    it('leave out the user’s checkout during a command, and never touch .git', async () => {
      fixture.write({ 'a.txt': lines(), 'b.txt': 'b\n' });
      fixture.git('init', '-b', 'main');
      fixture.git('add', '.');
      fixture.git('commit', '-m', 'One');
      fixture.git('switch', '-c', 'other');
      fixture.write({ 'a.txt': lines({ 15: 'other' }), 'deep/c.txt': 'c\n' });
      fixture.git('add', '.');
      fixture.git('commit', '-m', 'Two');
      fixture.git('switch', 'main');

      const turn = await fixture.turnAround('echo codex > b.txt', () => fixture.git('switch', 'other'));
      const repository = dumpGit();
      assert.deepEqual(listed(turn), ['modified b.txt +1 -1']);
      assert.equal(
        turn.changes!.notes.at(-1),
        'Changed by a Git checkout, pull or reset while a command ran, and left out: a.txt, deep/c.txt.',
      );

      assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['b.txt'] });
      await undo({ confirmed: true });
      assert.deepEqual(['a.txt', 'b.txt', 'deep/c.txt'].map(fixture.read), [
        lines({ 15: 'other' }),
        'b\n',
        'c\n',
      ]);
      assert.deepEqual(dumpGit(), repository);
    });

    it('include Codex’s own reset, which undo reverts without asking', async () => {
      fixture.write({ 'a.txt': lines() });
      initRepository(fixture.workspace);
      fixture.write({ 'a.txt': lines({ 15: 'committed' }) });
      commitAll(fixture.workspace);
      fixture.write({ 'a.txt': lines({ 14: 'uncommitted', 15: 'committed' }) });
      const before = fixture.dump();
      await fixture.view.request({ type: 'configure', settings: { access: 'full' } });
      const turn = await fixture.turn('git reset --hard HEAD~');
      assert.match(
        turn.changes!.notes.join(),
        /^Codex moved Git’s HEAD from \w{7} to \w{7}\. Undo restores files/,
      );
      assert.partialDeepStrictEqual(await undo(), { status: 'done' });
      assert.deepEqual(fixture.dump(), before);
    });

    it('are kept apart when two conversations alternate in one folder', async () => {
      const first = await fixture.pausedTurn(['touch first']);
      const second = await fixture.pausedTurn(['touch second'], fixture.window.start());
      assert.deepEqual(
        [listed(await second.finish()), listed(await first.finish())],
        [['added second +0 -0'], ['added first +0 -0']],
      );
      assert.partialDeepStrictEqual(await undo(), { status: 'done', files: ['first'] });
    });

    it('are undone only after a confirmation if another conversation ran a command at the same time', async () => {
      const { command, open } = shellGate('waits');
      fixture.model.push(exec(`touch first; ${command}`, { yield_time_ms: 30_000 }));
      await fixture.view.send('Wait');
      await fixture.view.until(() => fixture.view.items('command')[0]?.outputTail);
      const other = await fixture.pausedTurn(
        [patch('*** Add File: patched\n+2'), 'touch second'],
        fixture.window.start(),
      );
      await other.finish();
      open();
      await fixture.view.ended();
      assert.partialDeepStrictEqual(await undo(), { status: 'doubt', files: ['first', 'second'] });
      assert.deepEqual(Object.keys(fixture.dump()), ['first', 'patched', 'second']);
      await undo({ confirmed: true });
      assert.deepEqual(Object.keys(fixture.dump()), ['patched']);
    });

    it('add up to the conversation’s, without undone turns', async () => {
      fixture.write({ 'a.txt': 'one\n' });
      await fixture.turn('echo two > a.txt; touch passing');
      await fixture.turn('echo three > a.txt; rm passing');
      await fixture.turn('touch undone');
      await undo();
      const [only, ...others] = await fixture.review.turns.conversationDiffs(
        fixture.view.id,
        fixture.view.state.folder,
      );
      const sides = await Promise.all(
        [only!.before, only!.after].map((entry) => fixture.review.contents.load(entry)),
      );
      assert.deepEqual(
        [sides.map((side) => side?.kind === 'file' && String(side.bytes)), others],
        [['one\n', 'three\n'], []],
      );
    });

    const dumpGit = () => dump(fixture.at('.git'));
  });

  it('name a file that is too large, and leave it alone', async () => {
    fixture = await createReviewFixture({ fileBytes: 100 });
    fixture.write({ 'big.bin': 'small for now' });
    const turn = await fixture.turn('head -c 500 /dev/zero > big.bin; touch small');
    assert.deepEqual(
      [listed(turn), turn.changes!.notes],
      [['added small +0 -0'], ['Too large to review or undo: big.bin.']],
    );
    await fixture.turn('head -c 500 /dev/zero > other.bin');
    assert.partialDeepStrictEqual(await undo(), { skipped: ['other.bin'] });
    assert.equal(fixture.read('small'), '', 'the turn before it must stay');
    assert.partialDeepStrictEqual(await undo(), { files: ['small'], skipped: ['big.bin'] });
    assert.equal(fixture.read('big.bin').length, 500);
  });

  it('cover only patches, and say so, in a folder over the limit', async () => {
    fixture = await createReviewFixture({ fileCount: 2 });
    fixture.write({ a: 'a\n', b: 'b\n', c: 'c\n' });
    const turn = await fixture.turn(patch('*** Update File: a\n@@\n-a\n+patched'), 'echo shell > b');
    assert.deepEqual(listed(turn), ['modified a +1 -1']);
    assert.match(
      turn.changes!.notes[0]!,
      /^Undo is limited here: the folder is past a limit \(more than 2 files\)/,
    );
    await undo();
    assert.deepEqual(['a', 'b'].map(fixture.read), ['a\n', 'shell\n']);
  });

  it('expire oldest first when the store is full, and leave the unreviewed edits to undo', async () => {
    fixture = await createReviewFixture({ storeBytes: 1_200_000, graceMs: 0 });
    fixture.write({ awaiting: 'original\n' });
    const turns = [];
    for (let round = 0; round < 10; round++) {
      turns.push(await fixture.turn('head -c 250000 /dev/urandom > awaiting'));
      await fixture.review.settled();
      assert.ok(storeBytes() <= 1_200_000);
    }
    const states = [turns[0], turns.at(-1)].map(({ id }) => fixture.review.turns.card(id)!.state);
    assert.deepEqual(states, ['expired', 'done']);
    await assert.rejects(fixture.review.undo.turn(fixture.conversation, turns[0]!.id), /no longer kept/);
    await fixture.review.discard.files([fixture.at('awaiting')]);
    assert.equal(fixture.read('awaiting'), 'original\n');
  });

  it('stay within the store’s limit when unreviewed edits alone exceed it, and still list those', async () => {
    fixture = await createReviewFixture({ storeBytes: 900_000, graceMs: 0 });
    for (let round = 0; round < 5; round++) {
      await fixture.turn(`head -c 250000 /dev/urandom > ${round}.bin`);
      await fixture.review.settled();
    }
    assert.ok(storeBytes() <= 900_000);
    assert.deepEqual(
      await fixture.unreviewed(),
      [0, 1, 2, 3, 4].map((name) => `added ${name}.bin`),
    );
    const outcome = await fixture.review.discard.files(['0.bin', '4.bin'].map(fixture.at));
    assert.partialDeepStrictEqual(outcome, { files: ['4.bin'], skipped: ['0.bin'] });
    await fixture.review.unreviewed.keep([fixture.at('0.bin')]);
    assert.equal((await fixture.unreviewed()).length, 3);
  });

  function storeBytes() {
    const database = new Sqlite(join(fixture.dataDir, 'snapshots.db'), { readonly: true });
    const [pages, free, size] = ['page_count', 'freelist_count', 'page_size'].map((name) =>
      Number(database.pragma(name, { simple: true })),
    );
    database.close();
    return (pages! - free!) * size!;
  }
});
