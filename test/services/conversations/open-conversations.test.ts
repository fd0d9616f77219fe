import assert from 'node:assert/strict';
import { KEPT_CONVERSATIONS } from '../../../src/services/conversations/open-conversations';
import { createChatFixture } from '../../support/chat-fixture';
import { collectGarbage } from '../../support/collect-garbage';
import { poll } from '../../support/poll';
import { text } from '../../support/replies';

describe('the conversations in memory', () => {
  it('are those in use and the newest, and the others open again', async () => {
    const fixture = await createChatFixture(() => text('Done.'));
    try {
      const { conversations } = fixture.openWindow();
      const create = () => {
        const conversation = conversations.create(fixture.workspace);
        conversation.configure({ access: 'read-only' });
        return conversation;
      };
      const run = async (id: string, messageId: string, unload: boolean) => {
        const outcome = await conversations
          .get(id)!
          .runAutomated({ id: messageId, label: 'Job', text: 'Go' });
        assert.equal(outcome.reply, 'Done.');
        if (unload) await conversations.get(id)!.unloadIfIdle();
      };
      const [ended, loaded, blank, held] = [
        create().id,
        create().id,
        conversations.create(undefined).id,
        create(),
      ];
      await run(ended, 'first', true);
      await run(loaded, 'second', false);
      for (let count = 0; count < KEPT_CONVERSATIONS * 3; count++) create();

      const ids = await poll('the idle ones to go', async () => {
        await collectGarbage();
        const left = conversations.all().map(({ id }) => id);
        return left.length <= KEPT_CONVERSATIONS + 2 && left;
      });
      assert.deepEqual(
        [ended, loaded, blank].map((id) => ids.includes(id)),
        [false, true, true],
      );
      assert.equal(conversations.get(held.id), held);
      await run(ended, 'third', true);
      assert.deepEqual(fixture.errors, []);
    } finally {
      await fixture.close();
    }
  });
});
