import assert from 'node:assert/strict';
import {
  notificationRequest,
  notificationText,
} from '../../../../src/services/automation/inbox/notification-text';
import { maskUrl, parseNotifyUrl } from '../../../../src/services/automation/inbox/notify-url';

const line = (publicTitle: string) =>
  notificationText([{ kind: 'held', publicTitle, project: 'shop' }], (text) => text.replace('hunter2', '*'));
const request = (path: string, text: string) => notificationRequest(new URL(path, 'http://127.0.0.1'), text);

describe('the text of a notification', () => {
  it('has the start of a title, without code, addresses and secrets', () => {
    for (const [title, sent] of [
      ['Fix the discount', 'Fix the discount'],
      ['Run `rm -r build` first\nconst a = 1;', 'Run … first…'],
      ['See https://example.com/?a=b and ```js', 'See … and …'],
      ['Log in with hunter2 and token=abc123', 'Log in with * and token=[redacted]'],
      ['One\rTitle: two\u202e', 'One Title: two'],
      [`${'a'.repeat(79)}😀 more`, `${'a'.repeat(79)}\ufffd…`],
    ] as const)
      assert.equal(line(title), `A run is held in shop: ${sent}`);
  });

  it('counts the items that do not fit into a message', () => {
    const many = Array.from({ length: 200 }, () => ({ kind: 'failed', publicTitle: '' }) as const);
    assert.equal(notificationText(many, String), `${'A run failed\n'.repeat(10)}and 190 more`);
  });

  it('keeps text as text in each service’s format', () => {
    const text = '<!channel> & @everyone [a](b)';
    assert.deepEqual(JSON.parse(request('/services/T/B/x', text).body), {
      text: '&lt;!channel&gt; &amp; @\u200beveryone [a](b)',
      mrkdwn: false,
    });
    assert.deepEqual(JSON.parse(request('/api/webhooks/1/x', text).body), {
      content: '\\<!channel\\> & @everyone \\[a\\](b)',
      allowed_mentions: { parse: [] },
    });
    assert.deepEqual(request('/services', text), { headers: request('/topic', '').headers, body: text });
  });

  it('takes only a whole web address, and shows only its server', () => {
    const masked = maskUrl(parseNotifyUrl(' https://ann:pw@ntfy.example/topic?auth=x\n'));
    assert.equal(masked, 'https://ntfy.example/…');
    for (const typed of ['', 'ntfy.example/topic', 'file:///topic', 'https://a/topic\nb', masked])
      assert.throws(
        () => parseNotifyUrl(typed),
        ({ name, message }: Error) => name === 'InputError' && !message.includes('topic'),
      );
  });
});
