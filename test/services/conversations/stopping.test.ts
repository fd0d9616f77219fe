import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { call, escalatedExec, exec, gate, text } from '../../support/replies';

/** A command that runs until it is killed. It keeps a connection open, so the test can see when it ends. */
async function longCommand() {
  const server = createServer().listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const script = `require('net').connect(${(server.address() as AddressInfo).port}, '127.0.0.1')`;
  const started = once(server, 'connection').then(([socket]) => {
    server.close();
    return (socket as Socket).on('error', () => {}).resume();
  });
  const ended = started.then((socket) => new Promise((resolve) => socket.on('close', resolve)));
  return { line: `"${process.execPath}" -e "${script}"`, started, ended };
}

describe('Stop', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  async function startWithFullAccess() {
    const view = fixture.openWindow().start();
    await view.request({ type: 'configure', settings: { access: 'full' } });
    return view;
  }

  it('ends the running command, and leaves a server that an earlier turn started', async () => {
    const [server, command] = [await longCommand(), await longCommand()];
    fixture.model.push(
      exec(server.line, { yield_time_ms: 250 }),
      text('It is up.'),
      exec(command.line, { yield_time_ms: 30_000 }),
    );
    const view = await startWithFullAccess();
    await view.run('Start the server');
    await view.send('Run it');
    await command.started;
    await view.request({ type: 'stop' });

    await command.ended;
    assert.equal((await view.ended(2)).status, 'interrupted');
    assert.equal((await server.started).closed, false);
  });

  it('stops a subagent that outlives its turn, and shows the conversation as running until then', async () => {
    const command = await longCommand();
    const parent = [
      call('spawn_agent', { message: 'Help' }, { namespace: 'multi_agent_v1' }),
      text('Started.'),
    ];
    const respond = (request) =>
      userTexts(request)[0] === 'Go' ? parent.shift() : exec(command.line, { yield_time_ms: 30_000 });
    fixture.model.push(respond, respond, respond);
    const view = await startWithFullAccess();
    await view.send('Go');
    await command.started;
    await view.until(() => view.turns[0]?.status === 'completed' && view.state.activity === 'running');
    await view.request({ type: 'stop' });

    await command.ended;
    await view.until(() => view.state.activity === 'idle');
    assert.deepEqual([view.errors, fixture.errors], [[], []]);
  });

  it('pauses a steer when the user declines and stops', async () => {
    fixture.model.push(escalatedExec('true'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    await view.send('And then this', 'steer');
    await view.until(() => view.state.pending[0]?.state === 'sending');
    await view.request({
      type: 'answer',
      promptId: prompt.id,
      answer: { kind: 'decision', decision: 'cancel' },
    });

    await view.until(() => view.state.pending[0]?.state === 'paused');
    assert.deepEqual([view.turns.length, fixture.model.requests.length], [1, 1]);
  });

  it('does not look like a crash', async () => {
    const [stopped, crashed] = [gate(), gate()];
    fixture.model.push([stopped.step], [crashed.step]);
    const window = fixture.openWindow();
    const view = window.start();
    await view.send('One');
    await stopped.reached;
    await view.taken();
    await view.request({ type: 'stop' });
    await view.ended();
    assert.deepEqual(view.items('notice'), []);

    await view.send('Two');
    await crashed.reached;
    await view.taken();
    window.killCodex();
    await view.ended(2);
    assert.match(view.items('notice')[0]!.text, /Codex shut down/);
  });
});
