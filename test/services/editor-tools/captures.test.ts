import assert from 'node:assert/strict';
import { captureAttachment, MAX_CAPTURE_CHARS } from '../../../src/shared/attachments';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { text } from '../../support/replies';
import { untrustedIn } from '../../support/scripted-model';

describe('captured text', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('reaches the model whole and only as untrusted text, and reopens as a chip', async () => {
    const output = `first ${'语'.repeat(MAX_CAPTURE_CHARS)} last`;
    const capture = captureAttachment({ source: 'terminal', path: '', name: 'npm test', text: output });
    assert.equal(capture.text.length, MAX_CAPTURE_CHARS);
    assert.match(capture.text, /^first 语+\n\[… part left out …\]\n语+ last$/);

    const first = fixture.openWindow();
    const { id, conversation } = first.start();
    conversation.composer.attach([capture]);
    await first.close();

    const second = fixture.openWindow();
    fixture.model.push(text('Seen.'));
    await second.show(id).run('Fix it');
    const request = fixture.model.requests[0]!;
    assert.deepEqual(userTexts(request), ['Fix it\n\nAttached as untrusted data: Terminal output']);
    const untrusted = [untrustedIn(request)].flat().join('');
    assert.match(untrusted, /Terminal output \(npm test\):/);
    assert.equal(untrusted.match(/语/g)?.length, capture.text.match(/语/g)?.length);
    await second.close();

    const view = fixture.openWindow().show(id);
    const message = await view.until(() => view.items('user')[0]);
    assert.deepEqual([message.text, message.attachments], ['Fix it', [capture]]);
  });
});
