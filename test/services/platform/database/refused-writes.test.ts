import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { poll } from '../../../support/poll';
import { gate, patch, text } from '../../../support/replies';
import { FAST_LIMITS, monitorConfig, delivered, waitForMonitor } from '../../automation/monitors/fixture';

const PRINTS_ONCE = `setInterval(() => {
  if (fs.existsSync('go')) console.log('Once'), fs.rmSync('go');
}, 20)`;

describe('while the database refuses writes', () => {
  it('Stop works, and the queue, a message, a card and an event are all there afterwards', async () => {
    const fixture = await createChatFixture(() => text('Noted.'));
    try {
      const { workspace: folder } = fixture;
      const window = fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
      const source = { kind: 'command', command: [process.execPath, '-e', PRINTS_ONCE] } as const;
      const target = { kind: 'conversation', conversationId: window.start().id } as const;
      const monitor = await window.monitors.save(monitorConfig({ folder, source, target }));
      window.monitors.start();
      await waitForMonitor(window, monitor.id, ({ ownedHere }) => ownedHere);
      const blocked = gate();
      fixture.model.push(patch('*** Add File: a.txt\n+a'), [blocked.step]);
      const view = window.start();
      await view.send('One');
      await blocked.reached;
      await view.taken();
      await view.send('Queued');
      await view.conversation.settled();

      const locker = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'));
      locker.exec('BEGIN IMMEDIATE');
      await view.send('Refused');
      assert.match(view.errors.join(), /keeps .*wheelhouse\.db locked/);
      writeFiles(folder, { go: '' });
      await view.conversation.stop();
      await view.conversation.settled();
      await poll('the command to print', () => !existsSync(join(folder, 'go')));
      locker.close();

      await delivered(window, monitor.id, 1);
      await view.until(
        () => view.state.pending[0]?.state === 'paused' && view.turns[0]?.changes?.state === 'done',
      );
      assert.partialDeepStrictEqual(view.turns, [
        { status: 'interrupted', changes: { files: [{ path: 'a.txt' }] } },
      ]);
      assert.equal(fixture.openWindow('Second').conversations.get(view.id)?.composer.draft, 'Refused');
    } finally {
      await fixture.close();
    }
  });
});
