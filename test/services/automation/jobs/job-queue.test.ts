import assert from 'node:assert/strict';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import { text } from '../../../support/replies';

describe('JobQueue', () => {
  let fixture: ChatFixture;
  before(async () => (fixture = await createChatFixture(() => text('Seen.'))));
  after(() => fixture.close());

  it('runs a job once, in whichever process is left, and keeps untrusted text out of the user’s', async () => {
    const spec = {
      ...{ id: 'event-1', owner: 'inbox', label: 'Inbox', folder: fixture.workspace },
      ...{ text: 'Read the mail', untrusted: 'Words from outside' },
      config: { access: 'read-only' },
    } as const;
    const leaving = fixture.openWindow('Leaving');
    const { conversationId } = await leaving.jobs.start(spec);
    await leaving.close();

    const windows = [fixture.openWindow('One'), fixture.openWindow('Other')];
    const ends = windows.map(({ jobs: work }) => work.start(spec).then(({ id }) => work.waitForEnd(id)));
    for (const ended of await Promise.all(ends))
      assert.partialDeepStrictEqual(ended, { conversationId, outcome: { status: 'done', message: 'Seen.' } });

    assert.deepEqual(fixture.model.requests.map(userTexts), [['Read the mail']]);
    assert.match(JSON.stringify(fixture.model.requests[0]!.body.input), /Words from outside/);
    assert.equal(windows[0]!.jobs.tokensSince('inbox', 0), 110);
    assert.deepEqual(fixture.errors, []);
  });
});
