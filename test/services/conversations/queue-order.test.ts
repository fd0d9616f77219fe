import fc from 'fast-check';
import assert from 'node:assert/strict';
import { Outbox } from '../../../src/services/conversations/store/outbox';
import { openDatabase } from '../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../src/services/platform/database/migrations';
import { nextToSend } from '../../../src/shared/conversation';

const ACTIONS = ['queue', 'steer', 'up', 'down', 'now', 'edit', 'stop', 'resume'] as const;

describe('the order of the queue', () => {
  it('moves a message by one place, and sends what it shows, except what is being edited', () => {
    const database = openDatabase(':memory:', MIGRATIONS);
    let count = 0;
    const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat()), { maxLength: 20, size: 'max' });
    const property = fc.property(steps, (actions) => {
      const outbox = new Outbox(database, 'home', String(count++));
      const shown = () => outbox.pending().map(({ id }) => id);
      const edited = new Set<string>();
      for (const [action, pick] of actions) {
        const before = shown();
        const index = pick % before.length;
        const id = before[index];
        if (action === 'queue' || action === 'steer') outbox.add({ text: 'x', attachments: [] }, action);
        if (action === 'stop') before.forEach((each) => outbox.pause(each, 'queued'));
        if (action === 'resume') outbox.transitionAll('paused', 'queued');
        if (action === 'resume') assert.deepEqual(shown(), before);
        if (!id) continue;
        if (action === 'now') outbox.expedite(id);
        if (action === 'edit' && outbox.beginEdit(id)) edited.add(id);
        if (action !== 'up' && action !== 'down') continue;
        outbox.move(id, action);
        const to = Math.max(0, index + (action === 'up' ? -1 : 1));
        assert.deepEqual(shown(), before.toSpliced(index, 1).toSpliced(to, 0, id));
      }

      const expected = shown();
      outbox.transitionAll('paused', 'queued');
      const sent: string[] = [];
      for (let next; (next = nextToSend(outbox.pending())); outbox.markRecorded(next.id))
        sent.push(outbox.beginAttempt(next.id, undefined)!.id);
      const held = expected.findIndex((id) => edited.has(id));
      assert.deepEqual(sent, held < 0 ? expected : expected.slice(0, held));
    });
    fc.assert(property, { seed: 12, numRuns: 150 });
    database.close();
  });
});
