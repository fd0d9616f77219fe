// @slow
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { exec, gate, text } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';

describe('two windows @long', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture(() => text('Fine.'))));
  afterEach(() => fixture.close());

  async function runningInFirst() {
    const held = gate();
    fixture.model.push([held.step, text('Finished.')]);
    const owner = fixture.openWindow('First').start();
    await owner.send('Start');
    await held.reached;
    await owner.taken();
    const second = fixture.openWindow('Second');
    const reader = second.show(owner.id);
    await reader.until(() => reader.turns[0]?.status === 'running' && reader.texts('user').length > 0);
    return { held, holder: owner, reader, second };
  }

  it('shows the conversation live in the second, and sends its messages through the first', async () => {
    const { held, holder: owner, reader, second } = await runningInFirst();
    assert.partialDeepStrictEqual(reader.state, { ownedBy: 'First', activity: 'running' });
    assert.partialDeepStrictEqual((await second.history.list('active')).entries, [{ activity: 'running' }]);
    await reader.send('From the second');
    held.open();

    for (const view of [owner, reader]) {
      await view.ended(2);
      assert.deepEqual(view.texts('user'), ['Start', 'From the second']);
      assert.deepEqual(view.texts('reply'), ['Finished.', 'Fine.']);
    }
    assert.equal(reader.state.ownedBy, 'First');
  });

  it('streams a running command and its whole output to the second, also after that has looked away', async () => {
    const shell = shellGate('waiting');
    const command = `seq 5000; ${shell.command}; echo last`;
    fixture.model.push(exec(command, { yield_time_ms: 30_000 }), text('Finished.'));
    const owner = fixture.openWindow('First').start();
    await owner.send('Start');
    await owner.until(() => owner.items('command')[0]?.outputTail.includes('waiting'));
    const second = fixture.openWindow('Second');
    const glance = second.show(owner.id);
    await glance.until(() => glance.items('command')[0]?.status === 'running');
    glance.session.dispose();

    const reader = second.show(owner.id);
    const { id, outputLength } = await reader.until(() => reader.items('command')[0]);
    await reader.until(() => reader.items('command')[0]!.outputLength > outputLength);
    const outputIn = ({ conversation }: typeof owner) => conversation.transcript.outputs.get(id);
    assert.ok(outputIn(reader).length > outputLength && outputIn(owner).startsWith(outputIn(reader)));
    shell.open();
    await Promise.all([owner.ended(), reader.ended()]);
    assert.deepEqual(reader.turns[0]!.items, owner.turns[0]!.items);
    assert.equal(outputIn(reader), outputIn(owner));
  });

  it('never shows a turn as interrupted that started while the second read history', async () => {
    const owner = fixture.openWindow('First').start();
    await owner.run('Start');
    const second = fixture.openWindow('Second');

    const [reading, started, held] = [Promise.withResolvers<void>(), Promise.withResolvers<void>(), gate()];
    const connection = await second.codex.server.connection();
    const request = connection.request.bind(connection);
    connection.request = async (method, params) => {
      if (method === 'thread/turns/list') {
        reading.resolve();
        await started.promise;
      }
      return request(method, params);
    };
    const statuses = new Set<string | undefined>();
    const reader = second.show(owner.id);
    reader.conversation.onPatch(() => statuses.add(reader.conversation.transcript.lastTurn?.status));
    await reading.promise;
    fixture.model.push([held.step, text('Finished.')]);
    await owner.send('Again');
    await held.reached;
    await owner.taken();
    await owner.until(() => owner.state.activity === 'running' && owner.texts('user').length === 2);
    started.resolve();

    await reader.until(() => reader.turns[1]?.status === 'running');
    assert.equal(statuses.has('interrupted'), false);
    held.open();
  });

  it('shows a draft in both', async () => {
    const { holder: owner, reader } = await runningInFirst();
    await owner.request({ type: 'draft', text: 'Half a thought' });
    await reader.until(() => reader.draft === 'Half a thought');
    await reader.send('A whole thought');
    await owner.until(() => owner.received.some((sent) => sent.type === 'draft' && sent.text === ''));
  });

  it('stops a turn from the second', async () => {
    const { holder: owner, reader } = await runningInFirst();
    await reader.request({ type: 'stop' });
    assert.deepEqual(
      [(await owner.ended()).status, (await reader.ended()).status],
      ['interrupted', 'interrupted'],
    );
  });

  it('transfers ownership and back without any action in the owning window', async () => {
    const { holder: owner, reader } = await runningInFirst();
    await reader.request({ type: 'takeOver' });
    await owner.until(() => owner.state.ownedBy === 'Second');
    await reader.run('Mine now');
    assert.equal(reader.state.ownedBy, undefined);

    await owner.request({ type: 'takeOver' });
    await owner.ended(2);
    await owner.run('Mine again');
    assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Start', 'Mine now', 'Mine again']);
    assert.deepEqual([owner.errors, reader.errors, fixture.errors], [[], [], []]);
  });

  it('archives a conversation that the other window owns', async () => {
    const { held, holder: owner, reader } = await runningInFirst();
    held.open();
    await reader.ended();
    await reader.conversation.setArchived(true);
    await owner.until(() => owner.state.archived);
  });

  /** Another process, with a turn running and a message queued behind it. */
  async function startBusyWindow() {
    const held = gate();
    fixture.model.push([held.step]);
    const script = join(__dirname, 'killed-window.ts');
    const doomed = execa(process.execPath, [...process.execArgv, script, fixture.workspace], {
      env: fixture.env,
      reject: false,
    });
    const id = String(await once(doomed.stdout, 'data')).trim();
    await held.reached;
    return { id, doomed };
  }

  it('sends nothing that a killed window left queued when it is only renamed or configured', async () => {
    const window = fixture.openWindow('Survivor');
    await window.codex.setup.settled();
    const { id, doomed } = await startBusyWindow();
    doomed.kill('SIGKILL');
    await doomed;
    const conversation = window.conversations.get(id)!;
    conversation.showTitle('New name');
    conversation.configure({ access: 'read-only' });
    await conversation.settled();

    assert.partialDeepStrictEqual(conversation.state.pending.at(-1), { text: 'Queued', state: 'queued' });
    assert.equal(fixture.model.requests.length, 1);
    await window.close();
  });

  it('frees a conversation when its window is killed, and keeps its queue', async () => {
    const { id, doomed } = await startBusyWindow();
    const view = fixture.openWindow('Survivor').show(id);
    await view.until(() => view.state.ownedBy === 'Doomed' && view.turns[0]?.status === 'running');
    await view.until(() => view.state.activity === 'running' && view.state.pending.length === 1);
    doomed.kill('SIGKILL');

    assert.equal((await view.ended()).status, 'interrupted');
    assert.equal(view.state.ownedBy, undefined);
    assert.partialDeepStrictEqual(view.state.pending, [{ text: 'Queued', state: 'paused' }]);
    await view.request({ type: 'resumeQueue' });
    await view.ended(2);
    assert.deepEqual(view.texts('user'), ['Start', 'Queued']);
  });
});
