import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { banner } from '../../support/codex-fixture';
import { startOtherServer, type OtherServer } from '../../support/other-server';
import { poll } from '../../support/poll';
import { escalatedExec, gate, patch, text } from '../../support/replies';
import { tempDir } from '../../support/temp';

const accept = (view: View, promptId: string) =>
  view.request({ type: 'answer', promptId, answer: { kind: 'decision', decision: 'accept' } });

describe('a chat that is attached to a running server', () => {
  let fixture: ChatFixture;
  let server: OtherServer;
  const attach = () => fixture.openWindow('Attached', { settings: () => ({ endpoint: server.endpoint }) });

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    server = await startOtherServer(fixture.env, fixture.codexHome);
  });
  beforeEach(() => fixture.model.reset());
  after(async () => {
    await fixture.close();
    await server.kill();
  });

  it('picks up the running turn and its approval after a reload', async () => {
    const file = join(tempDir(), 'outside.txt');
    fixture.model.push(patch(`*** Add File: ${file}\n+new`), text('Written.'));
    const first = attach();
    const before = first.start();
    await before.send('Go');
    const asked = await before.prompt();
    await first.close();

    const second = attach();
    const view = second.show(before.id);
    const prompt = await view.prompt();
    assert.deepEqual({ ...prompt, id: '', at: 0 }, { ...asked, id: '', at: 0 });
    await view.until(() => view.state.activity === 'waiting' && view.turns[0]?.status === 'running');
    await accept(view, prompt.id);
    assert.equal((await view.ended()).status, 'completed');
    assert.deepEqual([view.texts('user'), view.texts('reply')], [['Go'], ['Written.']]);
    assert.match(view.items('notice')[0]!.text, /went on without a window/);
    assert.deepEqual([readFileSync(file, 'utf8'), fixture.errors], ['new\n', []]);
    await second.close();
  });

  it('says that it has no review of a turn that ended without a window', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, patch('*** Add File: unseen.txt\n+new')], text('Written.'));
    const first = attach();
    const before = first.start();
    await before.send('Go');
    await blocked.reached;
    await before.taken();
    const threadId = await poll(
      'the thread',
      async () => (await first.externalServers.own.loadedThreadIds())[0],
    );
    await first.close();
    blocked.open();
    await poll('the file', () => existsSync(join(fixture.workspace, 'unseen.txt')));
    await server.idle(threadId);

    const second = attach();
    const { status, changes } = await second.show(before.id).ended();
    assert.equal(status, 'completed');
    assert.match(String(changes?.notes), /stopped tracking this turn/);
    await second.close();
  });

  it('can stop a turn that it picked up, and hands the conversation over', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Never.')]);
    const first = attach();
    const before = first.start();
    await before.send('Go');
    await blocked.reached;
    await before.taken();
    await first.close();

    const [second, third] = [attach(), attach()];
    const view = second.show(before.id);
    await view.until(() => view.conversation.runsHere);
    await view.conversation.stop();
    assert.equal((await view.ended()).status, 'interrupted');
    const taker = third.show(before.id);
    await taker.conversation.takeOver();
    await taker.until(() => taker.turns.length === 1);
    assert.equal((await taker.run('Again')).status, 'completed');
    await Promise.all([second.close(), third.close()]);
  });

  it('does not answer an approval request for another client’s thread', async () => {
    const window = attach();
    await window.start().run('Hello');
    const folder = tempDir();
    const threadId = await server.startThread(folder);
    await server.say(threadId, 'First');
    await server.idle(threadId);
    const connection = await window.codex.server.connection();
    await connection.request('thread/resume', { threadId, excludeTurns: true });
    fixture.model.push(escalatedExec('touch approved'));
    await server.say(threadId, 'Go');
    const approval = await poll('the approval', () => server.asked[0]);
    // Two round trips: the window's look-up of the thread, and then any reply of its own.
    for (let trip = 0; trip < 2; trip++) await connection.request('thread/read', { threadId });
    approval.answer({ decision: 'accept' });
    await server.idle(threadId);
    assert.equal(existsSync(join(folder, 'approved')), true);
    await window.close();
  });

  it('says what to do when the server is gone', async () => {
    await server.kill();
    const { title, code } = await banner(attach().codex, 'server');
    assert.deepEqual([title, code], ['Codex’s server is not running', 'wheelhouse codex serve']);
  });
});
