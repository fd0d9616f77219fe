// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import type { WorktreeRunOptions } from '../../../../src/services/automation/results';
import { writeFiles } from '../../../support/codex-fixture';
import * as gated from '../../../support/gated-project';
import { commitAll, git } from '../../../support/git';
import { installGh, PULL_REQUEST_URL } from '../../../support/scripted-gh';
import { tempDir } from '../../../support/temp';
import { assertStopped, QUICK, useRuns } from '../../gate/runs-fixture';

const EMPTIED = { [gated.TEST_FILE]: '// Nothing.\n' };

describe('the result of a run', () => {
  const suite = useRuns();
  const isWaiting = async (id: string) => (await suite.runs.listWaiting()).some((run) => run.id === id);

  async function inWorktree(options?: WorktreeRunOptions) {
    const project = gated.writeGatedProject(tempDir('my 项目'), { ...QUICK, git: true });
    git(project.folder, 'config', 'user.name', 'Ada');
    git(project.folder, 'config', 'user.email', 'ada@example.com');
    const { results } = suite.window;
    const run = await results.createInWorktree(project.request({ review: false }), options);
    return { project, results, run, inRepository: (...args: string[]) => git(project.folder, ...args) };
  }

  it('is delivered after an acceptance, and never moves a branch that a person has made or moved', async () => {
    const { project, results, run, inRepository } = await inWorktree({ branch: 'taken' });
    await assert.rejects(
      results.createInWorktree(project.request(), { branch: 'taken' }),
      /is to create taken/,
    );
    for (const branch of ['-b', 'a..b', 'HEAD', 'refs/heads/a', 'MAIN', 'main/below'])
      await assert.rejects(results.check(project.request(), { branch }), /not a valid|collides/);
    suite.model.push(...gated.writes(EMPTIED));
    const held = await results.drive(run.id);
    assertStopped(held, 'held');
    await assert.rejects(results.createBranch(run.id), /has not passed/);

    inRepository('branch', 'taken');
    await suite.runs.decide(
      run.id,
      held.breaches.map(({ id }) => id),
      'accept',
    );
    assert.match((await results.drive(run.id)).result?.problem ?? '', /taken exists already/);
    assert.equal(inRepository('rev-parse', 'taken'), inRepository('rev-parse', 'main'));
    assert.equal(await isWaiting(run.id), true);
    await results.createBranch(run.id, 'mine');
    assert.equal(await isWaiting(run.id), false);

    async function followUp(prompt: string) {
      suite.model.push(...gated.addsNote(prompt));
      return results.drive((await suite.runs.reopen({ folder: run.folder, name: 'sum', prompt })).id);
    }
    assert.equal((await followUp('More.')).result?.branch?.commit, inRepository('rev-parse', 'mine'));
    assert.equal(inRepository('rev-list', '--count', 'main..mine'), '2');
    inRepository('switch', 'mine');
    commitAll(project.folder, 'By hand');
    assert.match((await followUp('Again.')).result?.problem ?? '', /mine exists already/);
    assert.equal(inRepository('log', '-1', '--format=%s', 'mine'), 'By hand');
  });

  it('is not pushed by a schedule with commits that the user has not pushed', async () => {
    const [gh, remote] = [installGh(), tempDir()];
    const env = { ...suite.fixture.env, PATH: gh.folder + delimiter + process.env.PATH };
    const { results, close } = suite.fixture.openWindow('With gh', { env });
    const { project, inRepository } = await inWorktree();
    git(remote, 'init', '--bare');
    inRepository('remote', 'add', 'origin', remote);
    inRepository('push', 'origin', 'main');
    commitAll(project.folder, 'Private');
    const request = project.request({ name: 'nightly', review: false, startedBy: 'a-schedule' });
    const { id } = await results.createInWorktree(request, { branch: 'nightly', pullRequest: true });
    suite.model.push(...gated.addsNote());
    assert.match((await results.drive(id)).result?.problem ?? '', /1 commit that you have not pushed/);
    assert.deepEqual([git(remote, 'branch').trim(), await isWaiting(id)], ['main', true]);
    const passed = inRepository('rev-parse', 'nightly');
    inRepository('branch', '--force', 'nightly', 'main');
    await assert.rejects(results.createPullRequest(id), /nightly has changed since the gate passed/);
    assert.equal(git(remote, 'branch').trim(), 'main');
    inRepository('branch', '--force', 'nightly', passed);
    assert.equal((await results.createPullRequest(id)).result?.pullRequestUrl, PULL_REQUEST_URL);
    assert.equal(await isWaiting(id), false);
    await close();
  });

  it('is no branch while its code uses a new file that Git ignores', async () => {
    const { results, run, inRepository } = await inWorktree({ branch: 'sum' });
    const uses = { [gated.SOURCE_FILE]: "exports.sum = require('./lib/add.js');\n" };
    const ignored = { 'src/lib/add.js': 'module.exports = (a, b) => a + b;\n', 'tmp/try.js': '0;\n' };
    suite.model.push(...gated.writes({ ...uses, ...ignored, '.gitignore': 'lib/\ntmp/\n' }));
    assert.match(
      (await results.drive(run.id)).result?.problem ?? '',
      /uses src\/lib\/add\.js, which Git ignores/,
    );
    assert.deepEqual([inRepository('branch', '--list', 'sum'), await isWaiting(run.id)], ['', true]);

    suite.model.push(...gated.writes({ '.gitignore': 'tmp/\n' }));
    await results.drive((await suite.runs.reopen({ folder: run.folder, name: 'sum', prompt: 'Do so.' })).id);
    assert.equal(
      inRepository('diff', '--name-only', 'main', 'sum'),
      '.gitignore\nsrc/lib/add.js\nsrc/sum.js',
    );
  });

  it('waits until it is applied or abandoned, and leaves no worktree if nothing was done', async () => {
    const { project, results, run } = await inWorktree();
    const { worktrees } = suite.window.checkouts;
    suite.model.push(...gated.addsNote());
    assertStopped(await results.drive(run.id), 'passed');
    assert.equal((await suite.runs.list([project.folder]))[0]?.worktree?.origin, project.folder);
    suite.model.push(...gated.onlySays('That is done already.'));
    const more = await suite.runs.reopen({ folder: run.folder, name: 'sum', prompt: 'Again.' });
    assertStopped(await results.drive(more.id), 'noChange');
    assert.equal(await isWaiting(run.id), true);
    await worktrees.apply(worktrees.containing(run.folder)!);
    assert.deepEqual(
      [(await suite.runs.get(run.id))?.result?.isApplied, await isWaiting(run.id)],
      [true, false],
    );

    await worktrees.undoApply(worktrees.listApplies()[0]!.id);
    assert.equal(await isWaiting(run.id), true);
    assertStopped(await suite.runs.abandon(run.id, 'Too long'), 'abandoned', /^Too long\.$/);
    assertStopped(await results.drive(run.id), 'abandoned');
    assert.deepEqual(
      [worktrees.containing(run.folder)?.done?.reason, await isWaiting(run.id)],
      ['abandoned', false],
    );

    const idle = await results.createInWorktree(project.request());
    suite.model.push(...gated.onlySays('All is well.'));
    assertStopped(await results.drive(idle.id), 'noChange');
    assert.equal(existsSync(idle.folder), false);
  });

  it('approves no change to a test or to the profile by being abandoned', async () => {
    const { project, id, drive } = await suite.create(QUICK);
    const profile = project.read(gated.PROFILE_FILE);
    const [edit, reply] = gated.writes(EMPTIED);
    const editProfile = () => (writeFiles(project.folder, gated.gatedProjectFiles()), edit!);
    suite.model.push(editProfile, reply!);
    await drive();
    assert.equal((await suite.runs.abandon(id)).status, 'CLOSED');
    await assert.rejects(suite.runs.create(project.request()), /may have changed/);

    project.write({ [gated.PROFILE_FILE]: profile });
    const next = await suite.runs.create(project.request({ review: false }));
    suite.model.push(...gated.addsNote());
    assertStopped(await suite.runs.drive(next.id), 'held', /sum\.test\.js/);
  });

  it('is neither in a person’s way nor the default run if a schedule left it open', async () => {
    const { project } = await suite.create(QUICK, { name: 'nightly', startedBy: 'schedule-1' });
    const { id } = await suite.runs.create(project.request());
    await suite.runs.abandon(id);
    await suite.runs.create(project.request({ name: 'next night', startedBy: 'schedule-1' }));
    assert.equal((await suite.runs.latest(project.folder))?.id, id);
  });
});
