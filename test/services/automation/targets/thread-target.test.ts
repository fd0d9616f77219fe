import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type {
  DeliveryAttempt,
  EventBatch,
  DeliveryReceipt,
  DeliveryTarget,
} from '../../../../src/services/automation/targets/target';
import { ThreadTarget } from '../../../../src/services/automation/targets/thread-target';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import { writeCodexHome } from '../../../support/codex-home';
import { freeze } from '../../../support/freeze';
import { startOtherServer, type OtherServer } from '../../../support/other-server';
import { poll } from '../../../support/poll';
import { escalatedExec, gate, text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';

const makeBatch = (notice: string, mode: EventBatch['mode'] = 'auto'): EventBatch => ({
  ...{ id: randomUUID(), label: 'Mail', text: notice, untrusted: `payload of ${notice}`, mode },
  event: { source: 'file', count: 1 },
});

function makeAttempt(sentTo?: DeliveryReceipt) {
  const stopper = new AbortController();
  const sends: DeliveryReceipt[] = [];
  const reasons: string[] = [];
  const attempt: DeliveryAttempt = {
    ...{ sentTo, signal: stopper.signal },
    sending: (to) => void sends.push(to),
    waiting: (reason) => void reasons.push(reason),
  };
  const waitsFor = (reason: RegExp) => poll(String(reason), () => reasons.some((each) => reason.test(each)));
  return { ...attempt, sends, waitsFor, abort: () => stopper.abort() };
}

describe('the thread target', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let home: string;
  let server: OtherServer;
  let folder: string;
  let processList: string;
  const targets: DeliveryTarget[] = [];

  async function startServer(address?: string) {
    server = await startOtherServer(fixture.env, home, address);
    writeFileSync(processList, `codex app-server --listen ${server.endpoint}\n`);
  }

  function makeTarget(threadId?: string) {
    targets.push(new ThreadTarget({ server: 'auto', threadId, folder }, window.externalServers));
    return targets.at(-1)!;
  }

  /** Starts a turn that waits for an approval. Until it is answered, Codex does not record a steering message. */
  async function blockedTurn() {
    const threadId = await server.startThread(folder);
    server.asked.length = 0;
    fixture.model.push(escalatedExec('touch approved'));
    const turnId = await server.say(threadId, 'Go');
    return { threadId, turnId, approval: await poll('the approval', () => server.asked[0]) };
  }

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    processList = fixture.env.WHEELHOUSE_PROCESS_LIST = join(tempDir(), 'processes');
    home = writeCodexHome(tempDir(), fixture.model.url);
    await startServer();
    window = fixture.openWindow();
  });
  beforeEach(() => {
    folder = tempDir();
    fixture.model.reset();
  });
  afterEach(() => Promise.all(targets.splice(0).map((target) => target.dispose())));
  after(async () => {
    await server.kill();
    await fixture.close();
  });

  it('finds a new thread by its folder, and gives it the payload only as untrusted context', async () => {
    const link = join(tempDir(), 'link');
    symlinkSync(folder, link, 'junction');
    const threadId = await server.startThread(link);
    const { endpoint } = server;
    const target = makeTarget();
    assert.partialDeepStrictEqual(await target.diagnose(), [
      { status: 'ok', facts: { endpoint, thread: threadId } },
    ]);

    const batch = makeBatch('One');
    const receipt = await target.deliver(batch, makeAttempt());
    assert.deepEqual(receipt, { threadId, endpoint });
    await server.idle(threadId);
    const [request] = fixture.model.requests;
    assert.deepEqual(userTexts(request!), ['One']);
    assert.match(JSON.stringify(request!.body.input), /payload of One/);

    await makeTarget().deliver(batch, makeAttempt(receipt));
    assert.deepEqual(await server.messages(threadId), [['One']]);
  });

  it('refuses a folder with two threads, but stays with a thread that it has found', async () => {
    const first = await server.startThread(folder);
    const target = makeTarget();
    await target.deliver(makeBatch('One'), makeAttempt());
    const second = await server.startThread(folder);
    assert.equal((await target.deliver(makeBatch('Two'), makeAttempt())).threadId, first);
    await assert.rejects(makeTarget().deliver(makeBatch('Three'), makeAttempt()), ({ message }: Error) =>
      [first, second].every((id) => message.includes(id)),
    );
    // Wait for the turn to end, or it could take the next test's reply.
    await server.idle(first);
  });

  it('leaves an approval to its owner, and does not repeat what a killed watcher left pending', async () => {
    const { threadId, approval } = await blockedTurn();
    const batch = makeBatch('Mail');
    const killed = makeAttempt();
    const first = makeTarget().deliver(batch, killed);
    await killed.waitsFor(/waits for an answer/);
    killed.abort();
    await assert.rejects(first);

    const successor = makeAttempt(killed.sends[0]);
    const second = makeTarget().deliver(batch, successor);
    await successor.waitsFor(/waits for an answer/);
    approval.answer({ decision: 'accept' });
    await second;
    await server.idle(threadId);
    assert.deepEqual(await server.messages(threadId), [['Go', 'Mail']]);
    assert.deepEqual([successor.sends, existsSync(join(folder, 'approved'))], [[], true]);
  });

  it('sends again, payload included, what an interrupt has lost', async () => {
    const { threadId, turnId } = await blockedTurn();
    const attempt = makeAttempt();
    const delivered = makeTarget().deliver(makeBatch('Mail'), attempt);
    await attempt.waitsFor(/waits for an answer/);
    await server.owner.request('turn/interrupt', { threadId, turnId });
    await delivered;
    await server.idle(threadId);
    assert.deepEqual(await server.messages(threadId), [['Go'], ['Mail']]);
    assert.match(JSON.stringify(fixture.model.requests.at(-1)!.body.input), /payload of Mail/);
  });

  it('waits for a running turn in mode steer, and for a turn of its own in mode start', async () => {
    const threadId = await server.startThread(folder);
    const blocked = gate();
    fixture.model.push([blocked.step, text('First.')], [blocked.step, text('Steered.')]);
    const [steering, starting] = [makeAttempt(), makeAttempt()];
    const steered = makeTarget().deliver(makeBatch('Steer', 'steer'), steering);
    await steering.waitsFor(/No turn is running/);
    await server.say(threadId, 'Go');
    await steered;
    const started = makeTarget().deliver(makeBatch('Start', 'start'), starting);
    await starting.waitsFor(/A turn is running/);
    blocked.open();
    await started;
    await server.idle(threadId);
    assert.deepEqual(await server.messages(threadId), [['Go', 'Steer'], ['Start']]);
  });

  it('follows a thread to another server, and waits for its owner to resume it', async () => {
    const old = window.start(folder);
    await old.run('An old conversation');
    await old.conversation.onPeerMessage('handOver');
    const { threadId } = await blockedTurn();
    const attempt = makeAttempt();
    const delivered = makeTarget().deliver(makeBatch('Mail'), attempt);
    await attempt.waitsFor(/waits for an answer/);
    await server.kill();
    await startServer('ws://127.0.0.1:0');
    await attempt.waitsFor(/No thread of .* is open/);
    assert.deepEqual((await server.owner.request('thread/loaded/list', {})).data, []);

    await server.resume(threadId);
    assert.deepEqual(await delivered, { threadId, endpoint: server.endpoint });
    await server.idle(threadId);
    assert.deepEqual(await server.messages(threadId), [['Go'], ['Mail']]);
    assert.deepEqual(old.texts('user'), ['An old conversation']);
  });

  it('reaches one of our conversations through its outbox, although nothing has it loaded', async () => {
    const view = window.start(folder);
    await view.run('Hello');
    await view.conversation.onPeerMessage('handOver');
    const receipt = await makeTarget().deliver(makeBatch('Mail'), makeAttempt());
    assert.partialDeepStrictEqual(receipt, { conversationId: view.id, endpoint: 'managed' });
    await view.ended(2);
    assert.equal(view.items('user')[1]!.origin?.untrusted, 'payload of Mail');
  });

  it('gives up on a server that has frozen', async function () {
    if (process.platform === 'win32') this.skip();
    const client = await window.externalServers.connect(server.endpoint);
    await freeze(server.pid);
    try {
      await Promise.all([
        client.close(),
        assert.rejects(window.externalServers.connect(server.endpoint), /within 5 s/),
      ]);
    } finally {
      process.kill(server.pid, 'SIGCONT');
    }
  });
});
