import fc from 'fast-check';
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../../../src/services/worktrees';
import { dueBackups, dueWorktrees } from '../../../src/services/worktrees/removal/expiry-rules';
import { writeFiles } from '../../support/codex-fixture';
import { writeGatedProject } from '../../support/gated-project';
import { commitAll, git } from '../../support/git';
import { poll } from '../../support/poll';
import { tempDir } from '../../support/temp';
import { createRepositoryFixture, DAY_MS, edit, read, type RepositoryFixture } from './fixture';

describe('A worktree goes by itself', () => {
  let f: RepositoryFixture;
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());
  const make = async (title: string) => f.worktrees.prepare(await f.worktrees.create(f.main, { title }));
  const names = (worktrees: Worktree[]) => worktrees.map(({ name }) => name).sort();

  it('at once if it has no change, and then leaves nothing but can still be restored', async () => {
    const worktree = await make('Look around');
    assert.equal(await f.worktrees.removeIfUnchanged(worktree), true);
    assert.deepEqual(
      [
        git(f.main, 'for-each-ref', 'refs/wheelhouse'),
        git(f.main, 'worktree', 'list').split('\n').length,
        ...['worktrees', 'worktree-backups'].flatMap((name) => readdirSync(join(f.dataDir, name))),
      ],
      ['', 1],
    );
    assert.equal((await f.worktrees.restore(worktree)).worktree.state, 'ready');

    edit(worktree.path, 'one', 'ONE');
    assert.equal(await f.worktrees.removeIfUnchanged(worktree), false);
    commitAll(worktree.path);
    git(worktree.path, 'checkout', '--detach', 'main');
    assert.equal(await f.worktrees.removeIfUnchanged(worktree), false);

    const built = await make('Look around');
    writeFiles(built.path, { built: 'a report' });
    assert.equal(await f.worktrees.removeIfUnchanged(built), true);
    // The user's own worktree of the same name has a Git folder too.
    const own = join(tempDir(), built.name);
    git(f.main, 'worktree', 'add', own);
    await f.worktrees.restore(built);
    assert.deepEqual(
      [built.name, read(built.path, 'built'), git(own, 'branch', '--show-current')],
      ['look-around-2', 'a report', 'look-around-2'],
    );
  });

  it('seven days after it was applied or abandoned, unless it has newer work or is in use again', async () => {
    const all = await Promise.all(['applied', 'abandoned', 'edited', 'undone', 'open', 'empty'].map(make));
    const [applied, abandoned, edited, undone] = all as [Worktree, Worktree, Worktree, Worktree];
    for (const { name, path } of all.slice(0, -1)) writeFiles(path, { [`${name}.txt`]: name });
    await f.worktrees.apply(applied);
    await f.worktrees.markDone(abandoned, 'abandoned');
    await f.worktrees.markDone(edited, 'branched');
    edit(edited.path, 'one', 'ONE');
    await f.worktrees.apply(undone);
    await f.worktrees.undoApply(f.worktrees.listApplies()[0]!.id);

    await f.worktrees.sweep(Date.now() + 6 * DAY_MS);
    assert.equal(f.worktrees.list().length, 6);
    await f.worktrees.sweep(Date.now() + 8 * DAY_MS);
    assert.deepEqual(
      [names(f.worktrees.list()), names(f.worktrees.listRemoved())],
      [
        ['edited', 'open', 'undone'],
        ['abandoned', 'applied'],
      ],
    );
    await f.worktrees.restore(abandoned);
    await f.worktrees.sweep(Date.now() + 8 * DAY_MS);
    assert.equal(read(abandoned.path, 'abandoned.txt'), 'abandoned');
  });

  it('never while a run’s checks are under way there', async () => {
    const started = join(tempDir(), 'started');
    const code = `fs.writeFileSync(${JSON.stringify(started)}, ''); setInterval(Date, 1000)`;
    const project = writeGatedProject(f.main, {
      checks: [{ id: 'slow', command: [process.execPath, '-e', code], sandbox: false }],
    });
    commitAll(f.main);
    const worktree = await make('Busy');
    const { id } = await f.window.runs.create(project.request({ folder: worktree.folder }));
    const driven = f.window.runs.drive(id);
    await poll('the check to start', () => existsSync(started));
    const other = f.openWindow('Second').checkouts.worktrees;
    assert.equal(await other.removeIfUnchanged(worktree), false);
    await assert.rejects(other.remove(worktree), /A run is active/);
    await f.window.runs.stop(id);
    await driven;
    await other.sweep(Date.now() + 8 * DAY_MS);
    assert.deepEqual(names(other.list()), ['busy']);
  });
});

describe('The rules of expiry', () => {
  const NOW = 100 * DAY_MS;
  const worktrees = fc.array(
    fc.record({
      repository: fc.constantFrom('a', 'b'),
      isInteractive: fc.boolean(),
      at: fc.integer({ min: NOW - 10 * DAY_MS, max: NOW }),
      reason: fc.constantFrom('applied' as const, 'abandoned' as const, undefined),
    }),
    { minLength: 200, maxLength: 300 },
  );
  const check = (property: Parameters<typeof fc.assert>[0]) => fc.assert(property, { seed: 15, numRuns: 30 });

  it('keep the 10 newest done worktrees of a repository, and all recent ones that are a person’s or not done', () =>
    check(
      fc.property(worktrees, (rows) => {
        const all = rows.map(
          ({ at, reason, ...row }) =>
            ({ ...row, state: 'ready', createdAt: at, done: reason && { reason, at } }) as Worktree,
        );
        const due = dueWorktrees(all, NOW, () => 0);
        const isCounted = ({ done, isInteractive }: Worktree) => done && !isInteractive;
        for (const each of due) assert.ok(isCounted(each) || NOW - each.createdAt! > 7 * DAY_MS);
        const counted = all.filter((each) => isCounted(each) && each.repository === 'a');
        const kept = counted.filter((each) => !due.includes(each)).map(({ createdAt }) => createdAt!);
        assert.ok(kept.length <= 10);
        assert.ok(counted.every((each) => !due.includes(each) || each.createdAt! <= Math.min(...kept)));
        assert.ok(dueWorktrees(all, NOW, () => NOW).every(isCounted));
      }),
    ));

  it('keep 20 automatic backups for each reason, and all that a person made', () =>
    check(
      fc.property(worktrees, (rows) => {
        const all = rows.map(
          ({ at, reason, ...row }) =>
            ({ ...row, state: 'gone', removal: { at, automatic: reason } }) as Worktree,
        );
        const due = dueBackups(all, NOW);
        assert.ok(due.every(({ removal, isInteractive }) => removal?.automatic && !isInteractive));
        const counted = all.filter(
          (each) => each.removal?.automatic === 'abandoned' && !each.isInteractive && each.repository === 'a',
        );
        assert.equal(counted.filter((each) => !due.includes(each)).length, Math.min(20, counted.length));
      }),
    ));
});
