import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { request } from 'undici';
import type { SourceConfig } from '../../../../../src/shared/monitor-sources';
import { createAgmsg } from '../../../../support/agmsg';
import { createChatFixture, type ChatFixture } from '../../../../support/chat-fixture';
import { writeFiles } from '../../../../support/codex-fixture';
import { poll } from '../../../../support/poll';
import { call, text } from '../../../../support/replies';
import { FAST_LIMITS, monitorConfig, eventsSeen, waitForMonitor } from '../fixture';
import { freePort } from './fixture';

describe('each source, from a saved monitor to the model', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  before(async () => {
    fixture = await createChatFixture(() => text('Noted.'));
    window = fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
    window.monitors.start();
  });
  after(() => fixture.close());

  async function watch(source: SourceConfig) {
    const target = { kind: 'conversation', conversationId: window.start().id } as const;
    const { id } = await window.monitors.save(monitorConfig({ folder: fixture.workspace, source, target }));
    await waitForMonitor(window, id, ({ state }) => state === 'watching');
  }
  const reaches = (wanted: string) =>
    poll(wanted, () => fixture.model.requests.flatMap(eventsSeen).some(({ body }) => body === wanted));

  it('lets the agent answer mail through agmsg’s script', async () => {
    const agmsg = createAgmsg('events', fixture.home);
    writeFiles(agmsg.root, { 'scripts/send.sh': 'echo "$@" > sent' });
    fixture.model.push(call('agmsg_reply', { to: 'bob', body: 'On it.' }));
    await watch({ kind: 'agmsg', team: 'dev', name: 'sally', replies: true });
    agmsg.send('Please look.');
    const answered = await poll('the tool’s result', () => fixture.model.requests[1]);
    assert.match(JSON.stringify(answered.body.input.at(-1)), /Sent to bob/);
    assert.equal(readFileSync(join(agmsg.root, 'sent'), 'utf8'), 'dev sally bob On it.\n');
  });

  it('delivers a file’s line', async () => {
    await watch({ kind: 'file', path: 'app.log', format: 'lines' });
    appendFileSync(join(fixture.workspace, 'app.log'), 'A line\n');
    await reaches('A line');
  });

  it('delivers a command’s output', async () => {
    await watch({
      kind: 'command',
      command: [process.execPath, '-e', 'console.log("Output"); process.stdin.resume()'],
    });
    await reaches('Output');
  });

  it('delivers a webhook’s body', async () => {
    const port = await freePort();
    await watch({ kind: 'webhook', port });
    const token = readFileSync(join(fixture.dataDir, 'webhooks', `${port}.token`), 'utf8').trim();
    const headers = { authorization: `Bearer ${token}` };
    const response = await request(`http://127.0.0.1:${port}/`, { method: 'POST', headers, body: 'A body' });
    assert.equal(response.statusCode, 202);
    await reaches('A body');
  });
});
