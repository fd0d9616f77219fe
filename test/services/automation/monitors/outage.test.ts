// @slow
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { mock } from 'node:test';
import { describeMonitorState } from '../../../../src/shared/monitor-text';
import type { DeliveryStatus, TargetConfig } from '../../../../src/shared/monitors';
import { createAgmsg } from '../../../support/agmsg';
import { bundled } from '../../../support/bundle';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import { writeCodexHome } from '../../../support/codex-home';
import { rightAttempt, writeGatedProject, wrongAttempt } from '../../../support/gated-project';
import { startOtherServer } from '../../../support/other-server';
import { poll } from '../../../support/poll';
import { errors, exec, gate, httpError, text, type Reply } from '../../../support/replies';
import type { ModelRequest } from '../../../support/scripted-model';
import { tempDir } from '../../../support/temp';
import { FAST_LIMITS, monitorConfig, eventsSeen, waitForMonitor } from './fixture';
import { freePort } from './sources/fixture';

const NEW_CONVERSATION = { kind: 'work', work: { access: 'read-only' }, maxConcurrent: 1 } as const;
const PLAN = JSON.stringify({ tasks: [{ id: 't1', title: 'Fix the sum' }] });
const serverError = () => httpError(500, { message: 'Down.' });
const spendLimit = () => errors.spendLimit();

describe('the work that a monitor’s events start @long', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let failure: ((request: ModelRequest) => Reply) | undefined;
  /** The event bodies in each request that the model answered. */
  let answered: string[][];

  function open() {
    window = fixture.openWindow('Service', { monitorRateLimits: FAST_LIMITS });
    window.monitors.start();
  }

  beforeEach(async () => {
    [failure, answered] = [undefined, []];
    fixture = await createChatFixture((request) => {
      if (failure) return failure(request);
      answered.push(eventsSeen(request).map(({ body }) => body));
      return text('Done.');
    });
    fixture.env.WHEELHOUSE_PROCESS_LIST = join(tempDir(), 'processes');
    writeFileSync(fixture.env.WHEELHOUSE_PROCESS_LIST, '');
  });
  afterEach(async () => {
    await fixture.close();
    mock.restoreAll();
    assert.deepEqual(fixture.errors, []);
  });

  const ownConversation = () =>
    ({ kind: 'conversation', conversationId: window.conversations.create(fixture.workspace).id }) as const;

  async function watch(target: TargetConfig, folder = fixture.workspace) {
    const agmsg = createAgmsg();
    const config = monitorConfig({ folder, source: agmsg.source, target });
    const { id } = await window.monitors.save(config);
    const log = () => window.monitors.deliveries(id).toReversed();
    return {
      ...{ agmsg, id, config, log },
      waits: (cause: RegExp, backlog = 0) =>
        waitForMonitor(
          window,
          id,
          (now) => now.waitsForModel && cause.test(now.detail!) && now.backlog === backlog,
        ),
      async reaches(...statuses: DeliveryStatus[]) {
        const now = () => log().map(({ status }) => status);
        await poll('the statuses', () => now().join() === statuses.join()).catch(() =>
          assert.fail(`Not ${statuses.join()}: ${JSON.stringify(log())}`),
        );
      },
    };
  }

  it('waits out a spend limit and a restart, and then handles each event in its own conversation', async () => {
    open();
    failure = spendLimit;
    const { agmsg, id, config, log, waits, reaches } = await watch(NEW_CONVERSATION);
    const sent = ['1', '2', '3', '4', '5', '6'];
    agmsg.sendAll(sent);
    await waits(/usage limit/, 5);
    await poll('a second try', () => fixture.model.requests.length > 1);
    await reaches('waiting');
    assert.deepEqual((await window.monitors.list()).map(describeMonitorState), [
      'Waiting · 6 events to handle',
    ]);
    assert.partialDeepStrictEqual(await window.monitors.diagnose(config, id), [
      { area: 'model', status: 'error' },
    ]);
    const { conversationId } = log()[0]!;

    await window.close();
    failure = undefined;
    open();
    // Six conversations run one after another, so each gets a wait of its own.
    for (const [index, body] of sent.entries())
      await poll(`the end of event ${body}`, () => /handled|failed|stopped/.test(log()[index]?.status ?? ''));
    await reaches(...sent.map(() => 'handled' as const));
    assert.deepEqual([answered, log()[0]!.conversationId], [sent.map((body) => [body]), conversationId]);
    assert.partialDeepStrictEqual(await window.monitors.list(), [
      { state: 'watching', failed: 0, backlog: 0 },
    ]);
  });

  for (const [name, reply, cause] of [
    ['a 500', serverError, /server error/],
    ['a 503', () => httpError(503, {}), /503/],
    ['a rate limit', errors.tooManyRequests, /limiting requests/],
    ['overload', errors.overloaded, /at capacity/],
  ] as const) {
    it(`delays events for a conversation during ${name}, and sends none twice`, async () => {
      open();
      failure = () => reply();
      const { agmsg, waits, reaches } = await watch(ownConversation());
      agmsg.send('One');
      await waits(cause);
      agmsg.sendAll(['Two', 'Three']);
      await waits(cause, 2);
      failure = undefined;
      await reaches('handled', 'handled');
      assert.deepEqual(answered, [['One'], ['One', 'Two', 'Three']]);
      assert.equal(userTexts(fixture.model.requests.at(-1)!).length, 2);
    });
  }

  it('retries in the window that owns the conversation, and resends after a message from the user', async () => {
    open();
    const view = fixture.openWindow('Editor').start();
    await view.run('Mine');
    failure = serverError;
    const { agmsg, id, waits, reaches } = await watch({ kind: 'conversation', conversationId: view.id });
    agmsg.send('One');
    await waits(/server error/);
    await view.ended(3);
    await window.monitors.setPaused(id, true);
    await view.ended();
    failure = undefined;
    await view.run('Something else');
    await window.monitors.setPaused(id, false);
    await reaches('handled');
    assert.match(userTexts(fixture.model.requests.at(-1)!).at(-1)!, /did not finish/);
    assert.deepEqual([answered.at(-1), view.state.ownedBy], [['One', 'One'], undefined]);
  });

  it('does not retry work whose last try failed for another reason, though its next try is due', async () => {
    open();
    failure = spendLimit;
    const target = ownConversation();
    const { agmsg, id, log, waits } = await watch(target);
    agmsg.send('One');
    await waits(/usage limit/);
    // While the monitor is paused, nothing records the outcome of this try.
    await window.monitors.setPaused(id, true);
    const view = window.show(target.conversationId);
    await view.ended();
    failure = () => httpError(403, { message: 'Not allowed.' });
    await view.conversation.continue();
    await view.until(() => view.turns.at(-1)?.failure?.detail?.includes('Not allowed'));
    assert.equal(log()[0]!.status, 'waiting');

    const now = Date.now;
    mock.method(Date, 'now', () => now() + 60_000);
    failure = undefined;
    await window.monitors.setPaused(id, false);
    const { status, message } = await poll('the outcome', () =>
      log().find((each) => each.status === 'failed' || each.status === 'handled'),
    );
    assert.deepEqual([status, answered], ['failed', []]);
    assert.match(message!, /Not allowed/);
  });

  for (const kind of ['conversation', 'work'] as const) {
    it(`says that Codex cannot connect, and resumes the ${kind} that a restart then cut off`, async () => {
      writeCodexHome(fixture.codexHome, `http://127.0.0.1:${await freePort()}/v1`);
      open();
      const { agmsg, waits, reaches } = await watch(kind === 'work' ? NEW_CONVERSATION : ownConversation());
      agmsg.send('One');
      await waits(/cannot reach the model/);
      await window.close();
      fixture.configure();
      open();
      await reaches('handled');
      assert.equal(answered.at(-1)!.at(-1), 'One');
    });
  }

  /** Resolves when a try after a spend limit waits for the model's answer, which never comes. */
  function blockNextTry() {
    const blocked = gate();
    failure = () => [blocked.step];
    return blocked.reached;
  }

  for (const kind of ['conversation', 'work'] as const) {
    const makeTarget = () => (kind === 'work' ? NEW_CONVERSATION : ownConversation());

    it(`retries the ${kind} after a restart and a crash of Codex cut off its tries`, async () => {
      open();
      failure = spendLimit;
      const { agmsg, waits, reaches } = await watch(makeTarget());
      agmsg.send('One');
      await waits(/usage limit/);
      await blockNextTry();
      await window.close();
      open();
      await blockNextTry();
      window.killCodex();
      failure = undefined;
      await reaches('handled');
      assert.equal(answered.length, 1);
    });

    it(`does not retry a ${kind} target after a person stops its try`, async () => {
      open();
      failure = spendLimit;
      const { agmsg, log, waits, reaches } = await watch(makeTarget());
      agmsg.send('One');
      await waits(/usage limit/);
      await blockNextTry();
      await window.conversations.get(log()[0]!.conversationId!)!.stop();
      await reaches('stopped');
    });
  }

  it('does not retry a turn that a person stops while Codex cannot connect', async () => {
    writeCodexHome(fixture.codexHome, `http://127.0.0.1:${await freePort()}/v1`);
    open();
    const target = ownConversation();
    const { agmsg, waits, reaches } = await watch(target);
    agmsg.send('One');
    await waits(/cannot reach the model/);
    await window.conversations.get(target.conversationId)!.stop();
    await reaches('stopped');
  });

  it('resumes a gated run that an outage has stopped', async () => {
    open();
    failure = serverError;
    const { folder, profilePath } = writeGatedProject(tempDir(), { unsandboxed: true }).request();
    const work = { access: 'workspace', profile: profilePath } as const;
    const { agmsg, id, log, waits, reaches } = await watch({ ...NEW_CONVERSATION, work }, folder);
    agmsg.send('The sum is wrong.');
    await waits(/server error/);
    await window.close();
    fixture.model.push(text(PLAN), ...rightAttempt());
    open();
    await reaches('handled');
    assert.partialDeepStrictEqual(await window.runs.list([folder]), [
      { id: log()[0]!.runId, status: 'FINISHED' },
    ]);
    assert.equal((await waitForMonitor(window, id, ({ state }) => state === 'watching')).failed, 0);
  });

  /** Resolves when the event's gated run has met a spend limit, and its next try waits for the model's answer. */
  async function blockGatedTry() {
    open();
    failure = spendLimit;
    const watched = await watchGated();
    await watched.waits(/usage limit/);
    await blockNextTry();
    return watched;
  }

  async function watchGated() {
    const { folder, profilePath: profile } = writeGatedProject(tempDir(), { unsandboxed: true }).request();
    const watched = await watch({ ...NEW_CONVERSATION, work: { access: 'workspace', profile } }, folder);
    watched.agmsg.send('The sum is wrong.');
    return watched;
  }

  it('retries a gated run after a restart, a kill and a crash of Codex cut off its tries', async () => {
    const { log, reaches } = await blockGatedTry();
    const { runId } = log()[0]!;
    await window.close();
    const script = bundled(join(__dirname, 'watcher-process.ts'));
    const watcher = fork(script, ['Watcher'], { env: fixture.env, execArgv: [] });
    await blockNextTry();
    watcher.kill('SIGKILL');
    await once(watcher, 'exit');
    open();
    await blockNextTry();
    fixture.model.push(text(PLAN), ...rightAttempt());
    window.killCodex();
    await reaches('handled');
    assert.equal(log()[0]!.runId, runId);
  });

  it('resumes a gated run that a crash cut off while Codex could not connect', async () => {
    writeCodexHome(fixture.codexHome, `http://127.0.0.1:${await freePort()}/v1`);
    open();
    const { waits, reaches } = await watchGated();
    await waits(/cannot reach the model/);
    fixture.configure();
    fixture.model.push(text(PLAN), ...rightAttempt());
    window.killCodex();
    await reaches('handled');
  });

  it('goes on with a run that was started by hand, after a crash while Codex could not connect', async () => {
    writeCodexHome(fixture.codexHome, `http://127.0.0.1:${await freePort()}/v1`);
    open();
    const { id, conversationId } = await window.runs.create(writeGatedProject(tempDir()).request());
    const driving = window.runs.drive(id);
    const { tracker, transcript } = window.conversations.get(conversationId!)!;
    await poll('the outage', async () => (await tracker.progressOf(transcript.lastMessageId ?? ''))?.outage);
    fixture.configure();
    fixture.model.push(...rightAttempt());
    window.killCodex();
    assert.equal((await driving).halt.kind, 'passed');
  });

  for (const what of ['run', 'conversation'] as const) {
    it(`does not retry a gated run after a person stops its ${what}, even following a crash`, async () => {
      const { log, reaches } = await blockGatedTry();
      const tried = blockNextTry();
      window.killCodex();
      await tried;
      const { runId, conversationId } = log()[0]!;
      await (what === 'run' ? window.runs.stop(runId!) : window.conversations.get(conversationId!)!.stop());
      await reaches('stopped');
    });
  }

  it('does not retry a gated run that a crash cuts off after the model has answered again', async () => {
    const { reaches } = await blockGatedTry();
    fixture.model.push(text(PLAN));
    const planned = blockNextTry();
    window.killCodex();
    await planned;
    window.killCodex();
    await reaches('stopped');
  });

  it('leaves a quota that resets to the conversation, whose wait Retry, Stop and a paused schedule end', async () => {
    open();
    failure = () => errors.usageLimit();
    const { agmsg, id, log, waits, reaches } = await watch(NEW_CONVERSATION);
    agmsg.send('One');
    await waits(/usage limit/);
    assert.deepEqual(await window.inbox.list(), []);
    await window.monitors.retry(id);
    const conversation = window.conversations.get(log()[0]!.conversationId!)!;
    await poll('the second wait', () => conversation.state.retry?.attempt === 2);
    await conversation.stop();
    await reaches('stopped');

    const schedule = await window.schedules.save({
      ...{ name: 'Report', folder: fixture.workspace, prompt: 'Report.' },
      when: { kind: 'once', at: Date.now() + 500 },
      target: { kind: 'work', work: { access: 'read-only' } },
    });
    window.schedules.start();
    await poll('the wait', () => window.schedules.history(schedule.id)[0]?.waitsForModel);
    assert.ok((await window.inbox.list()).every(({ kind }) => kind !== 'schedule'));
    await window.schedules.setPaused(schedule.id, true);
    await poll('the end of the run', () => window.schedules.history(schedule.id)[0]!.endedAt);
    assert.equal(fixture.model.requests.length, 3);
  });

  it('gives a gated run no more rounds for an outage that comes and goes', async () => {
    open();
    const { folder, profilePath: profile } = writeGatedProject(tempDir(), { unsandboxed: true }).request();
    fixture.model.push(text(PLAN), ...wrongAttempt());
    failure = spendLimit;
    const { agmsg, log, waits } = await watch(
      { ...NEW_CONVERSATION, work: { access: 'workspace', profile } },
      folder,
    );
    agmsg.send('The sum is wrong.');
    await waits(/usage limit/);
    const { length } = fixture.model.requests;
    await poll('another try', () => fixture.model.requests.length > length);
    assert.partialDeepStrictEqual(await window.runs.get(log()[0]!.runId!), {
      used: { loops: 1 },
      limits: { loops: 4 },
    });
  });

  for (const kind of ['conversation', 'gated run'] as const) {
    it(`retries a ${kind} with the access, model, effort and variables that the monitor has now`, async () => {
      Object.assign(fixture.env, { OLD_TOKEN: 'old-secret-value', NEW_TOKEN: 'new-secret-value' });
      open();
      const { folder, profilePath } = writeGatedProject(tempDir(), { unsandboxed: true }).request();
      const profile = kind === 'gated run' ? profilePath : undefined;
      const before = { ...NEW_CONVERSATION, work: { access: 'full', profile } } as const;
      const { agmsg, id, config, waits } = await watch(before, folder);
      await window.monitors.save({ ...config, variables: ['OLD_TOKEN'] }, id);
      if (profile) fixture.model.push(text(PLAN));
      failure = spendLimit;
      agmsg.send('One');
      await waits(/usage limit/);

      const mark = join(fixture.home, 'mark');
      const answers: ModelRequest[] = [];
      failure = (request) => {
        if (request.body.model !== 'other-model') return errors.spendLimit();
        const command = `touch '${mark}'; echo "has:\${OLD_TOKEN:+old}:\${NEW_TOKEN:+new}"`;
        return answers.push(request) === 1 ? exec(command) : text('Done.');
      };
      const work = { access: 'read-only', model: 'other-model', effort: 'low', profile } as const;
      await window.monitors.save({ ...config, target: { ...before, work }, variables: ['NEW_TOKEN'] }, id);
      const { body } = await poll('the command’s output', () => answers[1]);
      assert.match(JSON.stringify(body.input), /has::new/);
      assert.equal(existsSync(mark), false);
      assert.partialDeepStrictEqual(body, { reasoning: { effort: 'low' } });
    });
  }

  it('starts a turn again with lower access while Codex cannot connect', async () => {
    const port = await freePort();
    writeCodexHome(fixture.codexHome, `http://127.0.0.1:${port}/v1`);
    open();
    const { agmsg, id, config, waits, reaches } = await watch({
      ...NEW_CONVERSATION,
      work: { access: 'full' },
    });
    agmsg.send('One');
    await waits(/cannot reach the model/);
    await window.monitors.save({ ...config, target: NEW_CONVERSATION }, id);
    await poll('the new turn', () => window.jobs.listOpen(id)[0]?.messageId);
    const mark = join(fixture.home, 'mark');
    fixture.model.push(exec(`touch '${mark}'`));
    const relay = createServer((socket) => {
      const model = connect(Number(new URL(fixture.model.url).port), '127.0.0.1');
      pipeline(socket, model, socket, () => {});
    }).listen(port, '127.0.0.1');
    await reaches('handled').finally(() => relay.close());
    assert.deepEqual([existsSync(mark), fixture.model.requests.length], [false, 2]);
  });

  for (const [from, to] of [
    ['conversation', 'conversation'],
    ['conversation', 'work'],
    ['work', 'conversation'],
  ] as const) {
    it(`sends an event that waits in a ${from} target to the ${to} target that replaces it`, async () => {
      open();
      failure = spendLimit;
      const makeTarget = (kind: string) => (kind === 'work' ? NEW_CONVERSATION : ownConversation());
      const { agmsg, id, config, log, waits, reaches } = await watch(makeTarget(from));
      agmsg.send('One');
      await waits(/usage limit/);
      const [old, target] = [log()[0]!.conversationId, makeTarget(to)];
      await window.monitors.save({ ...config, target }, id);
      await poll('the move', () => log()[0]!.conversationId !== old);
      failure = undefined;
      await reaches('handled');
      assert.deepEqual([answered, log()[0]!.workId !== undefined], [[['One']], to === 'work']);
    });
  }

  it('retries a schedule’s run with the schedule’s current settings', async () => {
    open();
    failure = ({ body }) => (body.model === 'other-model' ? text('Done.') : errors.spendLimit());
    const schedule = {
      ...{ name: 'Report', folder: fixture.workspace, prompt: 'Report.' },
      when: { kind: 'interval', minutes: 60 },
      target: { kind: 'work', work: { access: 'full' } },
    } as const;
    const { id } = await window.schedules.save({ ...schedule, when: { kind: 'once', at: Date.now() + 500 } });
    window.schedules.start();
    await poll('the wait', () => window.schedules.history(id)[0]?.waitsForModel);
    const work = { access: 'read-only', model: 'other-model' } as const;
    await window.schedules.save({ ...schedule, target: { kind: 'work', work } }, id);
    await poll('the run', () => window.schedules.history(id)[0]!.status === 'done');
    const { conversationId } = window.schedules.history(id)[0]!;
    assert.partialDeepStrictEqual(window.conversations.get(conversationId!)!.state.settings, work);
  });

  for (const kind of ['conversation', 'work'] as const) {
    it(`goes on past an event that the model fails on in a ${kind} target, which can then be retried`, async () => {
      open();
      failure = (request) => (eventsSeen(request).at(-1)?.body === 'One' ? serverError() : text('Done.'));
      const { agmsg, id, log, waits, reaches } = await watch(
        kind === 'work' ? NEW_CONVERSATION : ownConversation(),
      );
      agmsg.send('One');
      await waits(/server error/);
      agmsg.send('Two');
      await reaches('failed', 'handled');
      assert.match(log()[0]!.message!, /answers other events/);
      agmsg.send('Three');
      await reaches('failed', 'handled', 'handled');
      assert.partialDeepStrictEqual(await window.monitors.list(), [{ state: 'watching', failed: 1 }]);
      failure = undefined;
      await window.monitors.retry(id);
      await reaches('handled', 'handled', 'handled');
    });
  }

  it('marks no delivery as failed if the next event hits the outage too', async () => {
    open();
    failure = serverError;
    const { agmsg, reaches } = await watch(NEW_CONVERSATION);
    agmsg.sendAll(['One', 'Two', 'Three']);
    await reaches('waiting', 'waiting');
    failure = undefined;
    await reaches('handled', 'handled', 'handled');
    assert.deepEqual(answered.flat().sort(), ['One', 'Three', 'Two']);
  });

  it('retries the turn of a thread on an external server', async () => {
    const server = await startOtherServer(fixture.env, writeCodexHome(tempDir(), fixture.model.url));
    try {
      open();
      const threadId = await server.startThread(tempDir());
      failure = spendLimit;
      const { agmsg, waits, reaches } = await watch({
        kind: 'thread',
        server: { endpoint: server.endpoint },
        threadId,
      });
      agmsg.send('One');
      await waits(/usage limit/);
      agmsg.send('Two');
      await waits(/usage limit/, 1);
      failure = undefined;
      await reaches('handled', 'handled');
      assert.deepEqual(
        [answered, (await server.messages(threadId)).flat().length],
        [[['One'], ['One', 'Two']], 2],
      );
    } finally {
      await server.kill();
    }
  });

  it('shows other failures, goes on past them, and retries or dismisses them when asked', async () => {
    open();
    failure = () => httpError(403, { message: 'Not allowed.' });
    const { agmsg, id, config, log, reaches } = await watch(NEW_CONVERSATION);
    agmsg.sendAll(['One', 'Two', 'Three']);
    await reaches('failed', 'failed', 'failed');
    assert.match(log()[0]!.message!, /Not allowed/);
    assert.partialDeepStrictEqual(await window.monitors.list(), [{ failed: 3 }]);
    assert.partialDeepStrictEqual(await window.monitors.diagnose(config, id), [
      { area: 'work', status: 'warn' },
    ]);

    failure = undefined;
    const view = window.show(log()[0]!.conversationId!);
    await view.ended();
    await view.conversation.continue();
    await reaches('handled', 'failed', 'failed');
    const terminal = fixture.openWindow('Terminal');
    assert.equal(await terminal.monitors.dismiss(id, log()[1]!.id), 1);
    assert.equal(await terminal.monitors.retry(id), 1);
    await reaches('handled', 'dismissed', 'handled');
    assert.deepEqual(answered, [['One'], ['Three']]);
    await assert.rejects(terminal.monitors.retry(id, log()[0]!.id), { name: 'InputError' });
  });

  it('does not mark an event as handled if its turn was cut off', async () => {
    open();
    const blocked = gate();
    fixture.model.push([blocked.step]);
    const { agmsg, id, reaches } = await watch(ownConversation());
    agmsg.send('One');
    await blocked.reached;
    await reaches('running');
    window.killCodex();
    await reaches('stopped');
    await window.monitors.retry(id);
    await reaches('handled');
    assert.equal(answered.at(-1)!.at(-1), 'One');
  });

  it('keeps a schedule’s run open until the model is back, also over a restart, but not one that was started by hand', async () => {
    open();
    failure = spendLimit;
    const { id } = await window.schedules.save({
      ...{ name: 'Report', folder: fixture.workspace, prompt: 'Report.' },
      when: { kind: 'once', at: Date.now() + 500 },
      target: { kind: 'work', work: { access: 'read-only' } },
    });
    assert.equal((await window.schedules.runNow(id)).status, 'failed');
    window.schedules.start();
    const { message } = await poll('the wait', () =>
      window.schedules.history(id).find((run) => run.waitsForModel),
    );
    assert.match(message!, /usage limit/);
    await blockNextTry();
    await window.close();
    failure = undefined;
    open();
    window.schedules.start();
    await poll('the run', () => window.schedules.history(id)[0]!.status === 'done');
    assert.deepEqual([window.schedules.history(id).length, answered.length], [2, 1]);
  });
});
