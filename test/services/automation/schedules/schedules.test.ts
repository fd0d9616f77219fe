// The tests share two windows, and both run the scheduler.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { WakeMarkers } from '../../../../src/services/automation/jobs/wake-markers';
import type { ScheduleConfig } from '../../../../src/shared/schedules';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import * as project from '../../../support/gated-project';
import { escalatedExec, gate, httpError, text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { simulateSleep, waitForRuns, waitForSchedule } from './fixture';

describe('schedules', () => {
  let fixture: ChatFixture;
  let first: ReturnType<ChatFixture['openWindow']>;
  let second: typeof first;

  const add = (prompt: string, more: Partial<ScheduleConfig> = {}) =>
    first.schedules.save({
      ...{ name: 'Report', folder: fixture.workspace, prompt },
      when: { kind: 'interval', minutes: 10 },
      target: { kind: 'work', work: { access: 'workspace' } },
      ...more,
    });
  const timesAsked = (prompt: string) =>
    fixture.model.requests.filter((request) => userTexts(request).at(-1) === prompt).length;
  const miss = (id: string, minutes = 11) => simulateSleep(first, fixture.dataDir, id, minutes);

  before(async () => {
    fixture = await createChatFixture(() => text('All quiet.'));
    [first, second] = [fixture.openWindow('First'), fixture.openWindow('Second')];
    for (const { schedules } of [first, second]) schedules.start();
  });
  afterEach(async () => {
    for (const { id } of await first.schedules.list()) first.schedules.remove(id);
    assert.deepEqual(fixture.errors, []);
  });
  after(() => fixture.close());

  it('need no process, and start no Codex, before one is due', async () => {
    const wakeMarkers = new WakeMarkers(fixture.dataDir);
    const { id } = await add('Later');
    assert.ok(wakeMarkers.has('schedules'));
    first.schedules.setPaused(id, true);
    assert.ok(!wakeMarkers.has('schedules'));
    assert.deepEqual([first.codex.server.pid, second.codex.server.pid], [undefined, undefined]);
  });

  it('keep the marker that another Codex home needs', async () => {
    const other = fixture.openWindow('Other', { env: { ...fixture.env, CODEX_HOME: tempDir() } });
    const config = await add('Ours');
    other.schedules.remove((await other.schedules.save(config)).id);
    assert.ok(new WakeMarkers(fixture.dataDir).has('schedules'));
    await other.close();
  });

  it('fire a slot once with two windows open, as a new conversation with the chosen access', async () => {
    const at = Date.now() + 1500;
    const target = { kind: 'work', work: { access: 'read-only', model: 'chosen-model' } } as const;
    const { id } = await add('Once', { when: { kind: 'once', at }, target });
    const run = await waitForRuns(second, id);

    assert.partialDeepStrictEqual(run, { status: 'done', message: 'All quiet.', dueAt: at });
    assert.ok(run.startedAt >= at && run.tokens! > 0);
    assert.equal((await second.schedules.get(id)).status, 'completed');
    assert.equal(timesAsked('Once'), 1);
    assert.equal(fixture.model.requests.at(-1)!.body.model, 'chosen-model');
    assert.partialDeepStrictEqual(second.conversations.get(run.conversationId!)!.state, {
      folder: fixture.workspace,
      settings: { access: 'read-only' },
    });
    assert.partialDeepStrictEqual((await second.history.list('active')).entries, [
      { title: 'Schedule: Report' },
    ]);
  });

  it('merge missed runs, and never overlap themselves', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Slow.')]);
    const { id } = await add('Overlap');
    miss(id, 600);
    await blocked.reached;
    miss(id, 600);
    await assert.rejects(second.schedules.runNow(id), /running already/);
    assert.equal(first.schedules.history(id).length, 1);
    blocked.open();

    await waitForRuns(first, id, 2);
    const [later, earlier, ...more] = first.schedules.history(id);
    assert.ok(later!.startedAt >= earlier!.endedAt! && more.length === 0);
    assert.ok((await first.schedules.get(id)).nextRunAt! > Date.now());
    assert.equal(timesAsked('Overlap'), 2);
  });

  it('skip slots while paused, and keep their next slot through an edit and a manual run', async () => {
    const { id, nextRunAt, ...config } = await add('By hand');
    await first.schedules.save({ ...config, name: 'Renamed' }, id);
    assert.partialDeepStrictEqual(await first.schedules.runNow(id), { status: 'done' });
    assert.partialDeepStrictEqual(await first.schedules.get(id), { name: 'Renamed', nextRunAt });

    first.schedules.setPaused(id, true);
    miss(id);
    assert.ok((await first.schedules.get(id)).nextRunAt! > nextRunAt!);
    assert.equal(first.schedules.history(id).length, 1);
  });

  it('record why a run failed, and go on', async () => {
    const folder = tempDir();
    const { id } = await add('Homeless', { folder });
    rmSync(folder, { recursive: true });
    miss(id);
    assert.partialDeepStrictEqual(await waitForRuns(first, id), {
      status: 'failed',
      message: `There is no folder at ${folder}.`,
    });
    assert.equal((await first.schedules.get(id)).status, 'active');
  });

  it('make a gated run in a worktree, and leave the project alone', async () => {
    const folder = tempDir();
    project.writeGatedProject(folder, { git: true });
    const before = readFileSync(join(folder, project.SOURCE_FILE), 'utf8');
    fixture.model.push(...project.plans(project.FIX_TASK), ...project.rightAttempt());
    const work = {
      access: 'workspace',
      profile: join(folder, project.PROFILE_FILE),
      worktree: true,
    } as const;
    const { id } = await add('Fix the sum', { folder, target: { kind: 'work', work } });

    const { status, message, runId } = await first.schedules.runNow(id);
    assert.equal(status, 'done', message);
    const run = (await first.runs.get(runId!))!;
    assert.equal(run.status, 'FINISHED');
    assert.equal(readFileSync(join(run.folder, project.SOURCE_FILE), 'utf8'), project.sumOf('a + b'));
    assert.equal(readFileSync(join(folder, project.SOURCE_FILE), 'utf8'), before);
  });

  it('wake a conversation as a heartbeat, and cancel a waiting heartbeat when paused', async () => {
    const view = first.start();
    await view.run('Watch the build');
    const { id } = await add('Any news?', { target: { kind: 'conversation', conversationId: view.id } });
    miss(id);
    assert.partialDeepStrictEqual(await waitForRuns(first, id), { status: 'done', conversationId: view.id });
    await view.ended(2);
    assert.equal(view.items('user')[1]!.origin?.label, 'Heartbeat: Report');

    const blocked = gate();
    fixture.model.push([blocked.step, text('Busy.')]);
    await view.send('Work');
    await blocked.reached;
    await view.taken();
    miss(id);
    await waitForSchedule(first, id, ({ lastRun }) => lastRun?.message === 'A turn is running.');
    first.schedules.setPaused(id, true);
    assert.equal((await waitForRuns(first, id, 2)).status, 'stopped');
    blocked.open();
    await view.ended(3);
    assert.deepEqual(view.state.pending, []);
    assert.equal(timesAsked('Any news?'), 1);
  });

  it('try a heartbeat again after an outage, without sending its prompt twice', async () => {
    const view = first.start();
    await view.run('Watch the deployment');
    fixture.model.push(httpError(503, { message: 'Down.' }));
    const { id } = await add('Is it up?', { target: { kind: 'conversation', conversationId: view.id } });
    miss(id);
    await waitForSchedule(first, id, ({ lastRun }) => lastRun?.waitsForModel);
    assert.partialDeepStrictEqual(await waitForRuns(first, id), { status: 'done' });
    await view.ended(3);
    assert.deepEqual(view.texts('user'), ['Watch the deployment', 'Is it up?']);
    assert.deepEqual(view.texts('reply'), ['All quiet.', 'All quiet.']);
  });

  it('stop at an approval or decline it, as they were told', async () => {
    const run = async (onApproval: 'stop' | 'decline') => {
      fixture.model.push(escalatedExec('touch proof.txt'));
      const target = { kind: 'work', work: { access: 'workspace', onApproval } } as const;
      return first.schedules.runNow((await add('Ask', { target })).id);
    };
    const stopped = await run('stop');
    assert.equal(stopped.status, 'needsPerson');
    assert.match(stopped.message!, /touch proof\.txt/);
    const [schedule] = await first.schedules.list();
    const view = first.show(stopped.conversationId!);
    await view.ended();
    await view.run('Do without it');
    await waitForSchedule(second, schedule!.id, ({ lastRun }) => lastRun?.status === 'done');
    assert.partialDeepStrictEqual(await run('decline'), {
      status: 'done',
      message: 'All quiet. (1 request declined)',
    });
    assert.ok(!existsSync(join(fixture.workspace, 'proof.txt')));
  });

  it('refuse what could never run', async () => {
    const refused = (more: Partial<ScheduleConfig>, message: RegExp) =>
      assert.rejects(add('No', more), { message });
    await refused({ prompt: 'x'.repeat(20_001) }, /20,001 characters/);
    await refused({ folder: join(fixture.workspace, 'gone') }, /no folder/);
    await refused({ target: { kind: 'work', work: { access: 'full', worktree: true } } }, /Git/);
    await refused({ target: { kind: 'conversation', conversationId: 'none' } }, /has begun/);
    assert.deepEqual(await first.schedules.list(), []);
  });
});
