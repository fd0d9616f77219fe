import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { ExternalServerClient } from '../../../../src/services/codex/protocol/threads/external-server-client';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { writeCodexHome } from '../../../support/codex-home';
import { startOtherServer, type OtherServer } from '../../../support/other-server';
import { poll } from '../../../support/poll';
import { text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';

describe('ExternalServerClient', () => {
  let fixture: ChatFixture;
  let server: OtherServer;

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    server = await startOtherServer(fixture.env, writeCodexHome(tempDir(), fixture.model.url));
  });
  after(async () => {
    await server.kill();
    await fixture.close();
  });

  it('can look for a message at any moment while Codex writes a thread’s first turn', async () => {
    const client = new ExternalServerClient(server.owner);
    for (let round = 0; round < 15; round++) {
      const threadId = await server.startThread(tempDir());
      const clientId = randomUUID();
      const turnId = await client.send(threadId, { clientId, texts: ['First'], notes: [] });
      // No pause, since each stage of the write lasts only milliseconds.
      let found;
      while (!found) found = await client.turnWithMessage(threadId, clientId);
      assert.equal(found, turnId);
    }
  });

  it('finds a message in a thread whose history is in Codex’s legacy format', async () => {
    const client = new ExternalServerClient(server.owner);
    const { thread } = await server.owner.request('thread/start', { cwd: tempDir(), historyMode: 'legacy' });
    const turnIds = [];
    for (const clientId of ['first', 'second']) {
      turnIds.push(await client.send(thread.id, { clientId, texts: [clientId], notes: [] }));
      await poll('the message', () => client.turnWithMessage(thread.id, clientId, 1));
      await server.idle(thread.id);
    }
    assert.deepEqual(
      await Promise.all(['first', 'second', 'unsent'].map((id) => client.turnWithMessage(thread.id, id))),
      [...turnIds, undefined],
    );
  });
});
