import assert from 'node:assert/strict';
import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { JobStore } from '../../../../src/services/automation/jobs';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { HELD_BACK, MAX_WAITING_RESULTS, monitorProblem } from '../../../../src/shared/monitor-text';
import type { MonitorConfig, TargetConfig } from '../../../../src/shared/monitors';
import { createAgmsg } from '../../../support/agmsg';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import { writeGatedProject } from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { escalatedExec, gate, httpError, text, usage } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { QUICK } from '../../gate/runs-fixture';
import { FAST_LIMITS, monitorConfig, delivered, eventsSeen, waitForMonitor } from '../monitors/fixture';

describe('a monitor that starts jobs', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  before(async () => {
    fixture = await createChatFixture();
    window = fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
    window.monitors.start();
  });
  beforeEach(() => fixture.model.reset());
  afterEach(async () => {
    for (const { id } of await window.monitors.list()) await window.monitors.remove(id);
  });
  after(() => fixture.close());

  async function watch(
    limits: Partial<Extract<TargetConfig, { kind: 'work' }>>,
    more?: Partial<MonitorConfig>,
  ) {
    const agmsg = createAgmsg();
    const target = { kind: 'work', work: { access: 'read-only' }, maxConcurrent: 1, ...limits } as const;
    const source = { ...agmsg.source, replies: true };
    const config = monitorConfig({ folder: fixture.workspace, source, target, ...more });
    return { agmsg, config, target, id: (await window.monitors.save(config)).id };
  }

  const seen = () => fixture.model.requests.map((request) => eventsSeen(request).map(({ body }) => body));

  it('gives each event a conversation, within its cap and its daily budget', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('A'), usage(600, 0)], [text('B'), usage(600, 0)], text('C'));
    const { agmsg, id, config, target } = await watch({ dailyTokens: 1000 });
    agmsg.sendAll(['One', 'Two', 'Three']);
    await blocked.reached;
    await waitForMonitor(
      window,
      id,
      ({ detail, backlog }) => backlog === 2 && detail?.includes('1 at a time'),
    );
    blocked.open();
    await waitForMonitor(window, id, ({ detail }) => detail?.includes('budget of 1,000 tokens'));
    assert.deepEqual(seen(), [['One'], ['Two']]);

    await window.monitors.save({ ...config, target: { ...target, dailyTokens: 5000 } }, id);
    const log = await delivered(window, id, 3);
    assert.equal(new Set(log.map(({ conversationId }) => conversationId)).size, 3);
    const view = window.show(log[2]!.conversationId!);
    await view.ended();
    assert.deepEqual(view.items('user')[0]!.origin!.event, { source: 'agmsg', count: 1 });
    assert.equal(view.state.settings.access, 'read-only');
    assert.ok(fixture.model.requests[2]!.body.tools.some(({ name }) => name === 'agmsg_reply'));
  });

  it('starts the next event while a job waits for a person, until ten wait', async function () {
    this.timeout(120_000);
    const bodies = [...'abcdefghijk'];
    fixture.model.push(
      ...bodies.slice(1).map((name) => escalatedExec(`touch ${name}`)),
      text('No.'),
      text('K.'),
    );
    const { agmsg, id } = await watch({});
    agmsg.sendAll(bodies);
    for (const count of [4, 8]) await delivered(window, id, count);
    await waitForMonitor(window, id, ({ detail }) => detail?.includes('10 of its jobs wait for your answer'));
    const [first, ...others] = await window.approvals.list();
    assert.deepEqual([others.length, seen().length], [9, 10]);
    await window.approvals.answer(first!.id, { kind: 'decision', decision: 'decline' });
    await poll('the last event', () => seen().flat().includes('k'));
    await Promise.all(
      others.map((each) => window.approvals.answer(each.id, { kind: 'decision', decision: 'cancel' })),
    );
    await poll('the jobs to end', () => window.jobs.listOpen(id).length === 0);
  });

  it('gives up the place of a gated run that waits for a person', async () => {
    fixture.model.push(escalatedExec('touch a'), escalatedExec('touch b'));
    const { folder, profilePath } = writeGatedProject(tempDir(), QUICK).request();
    const { agmsg, id } = await watch({ work: { access: 'workspace', profile: profilePath } }, { folder });
    agmsg.sendAll(['One', 'Two']);
    const log = await delivered(window, id, 2);
    await poll('both approvals', async () => (await window.approvals.list()).length === 2);
    for (const { runId } of log) await window.runs.stop(runId!);
  });

  it('keeps an event whose job could not start', async () => {
    fixture.model.push(text('Done.'));
    const folder = tempDir();
    const { agmsg, id } = await watch({}, { folder });
    rmdirSync(folder);
    agmsg.send('Kept');
    await waitForMonitor(window, id, ({ lastError }) => lastError?.message.includes('no folder at'));
    await waitForMonitor(
      window,
      id,
      (now) => now.state === 'waiting' && monitorProblem(now)?.includes('no folder at'),
    );
    mkdirSync(folder);
    await window.monitors.setPaused(id, true);
    await window.monitors.setPaused(id, false);
    await poll('the request', () => seen().length > 0);
    assert.deepEqual(seen(), [['Kept']]);
  });

  it('starts a gated run in a worktree, which gets the event only as untrusted context', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step]);
    const { folder, profilePath } = writeGatedProject(tempDir(), { git: true }).request();
    const { agmsg, id } = await watch(
      { work: { access: 'workspace', profile: profilePath, worktree: true } },
      { folder },
    );
    agmsg.send('The sum is wrong.');
    const [line] = await delivered(window, id, 1);
    await blocked.reached;
    assert.deepEqual(seen(), [['The sum is wrong.']]);
    const run = (await window.runs.get(line!.runId!))!;
    assert.doesNotMatch(run.objective + userTexts(fixture.model.requests[0]!), /sum is wrong/);
    assert.ok(run.folder.startsWith(join(fixture.dataDir, 'worktrees')), run.folder);
    assert.equal(run.objective, 'Answer it.');
    assert.match(run.name, /^Mail \d+: Message from /);
    await window.runs.stop(run.id);

    await waitForMonitor(window, id, ({ failed }) => failed === 1);
    await window.monitors.dismiss(id);
    assert.partialDeepStrictEqual(await window.runs.get(run.id), {
      halt: { kind: 'abandoned' },
      worktree: { isRemoved: true },
    });
  });

  it('holds events back while too many runs wait for a person, and goes on once they are abandoned', async () => {
    fixture.model.push(...Array(2).fill(httpError(400, { message: 'Refused.' })));
    const checks = [{ id: 'ok', command: ['git', '--version'] }];
    const { folder, profilePath: profile } = writeGatedProject(tempDir(), { checks });
    const { agmsg, id } = await watch({ work: { access: 'workspace', profile } }, { folder });
    agmsg.send('First');
    await waitForMonitor(window, id, ({ failed }) => failed === 1);
    // Real runs would take a minute, so the others are copies of this one's job.
    const [oldest] = await delivered(window, id, 1);
    const database = openDatabase(join(fixture.dataDir, 'wheelhouse.db'), MIGRATIONS);
    const store = new JobStore(database, window.codex.home);
    const job = store.get(oldest!.workId!)!;
    for (let copy = 1; copy < MAX_WAITING_RESULTS; copy++) {
      store.add({ ...job, id: `copy-${copy}` });
      store.update(`copy-${copy}`, () => ({ outcome: job.outcome }));
    }
    database.close();
    agmsg.send('Second');
    await waitForMonitor(
      window,
      id,
      (monitor) => monitorProblem(monitor) === HELD_BACK && monitor.backlog === 1,
    );

    await window.runs.abandon(oldest!.runId!);
    await delivered(window, id, 2);
    await poll('the dismissal', () => window.monitors.deliveries(id).at(-1)!.status === 'dismissed');
  });
});
