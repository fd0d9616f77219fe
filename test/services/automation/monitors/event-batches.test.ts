import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  throttleDelay,
  DEFAULT_RATE_LIMITS,
  deliveryRetryDelay,
} from '../../../../src/services/automation/monitors/rate-limits';
import { MAX_BATCH_BYTES, buildBatch } from '../../../../src/services/automation/monitors/event-batches';
import { parseEvents } from '../../../../src/shared/monitors';
import { monitorConfig } from './fixture';

const CONFIG = monitorConfig({
  folder: '/project',
  source: { kind: 'webhook', port: 1 },
  target: { kind: 'conversation', conversationId: 'c' },
});

const anyText = fc
  .tuple(fc.constantFrom('a', '語', '😀', '\0', '"}]', '\ud800'), fc.constantFrom(0, 1, 400, 9000))
  .map(([unit, times]) => unit.repeat(times));
const anyEvent = fc.record({
  title: anyText,
  body: anyText,
  metadata: fc
    .array(fc.tuple(anyText, anyText), { maxLength: 20, size: 'max' })
    .map((pairs) => Object.fromEntries(pairs.map(([key, value], index) => [index + key, value]))),
});

describe('event batches', () => {
  it('contain every event once and in order, within the size that Codex does not truncate', () => {
    const property = fc.property(fc.array(anyEvent, { minLength: 1, maxLength: 6 }), (contents) => {
      const all = contents.map((each, index) => ({ ...each, id: `${index}`, at: 0, cursor: `${index + 1}` }));
      const batched: string[] = [];
      for (let cursor = '0'; cursor !== 'end';) {
        const { parcel: batch, ...inFlight } = buildBatch(
          { events: all.slice(Number(cursor)), cursor: 'end' },
          CONFIG,
          'a hook',
        );
        assert.ok(batch.event.count > 0 && Buffer.byteLength(batch.untrusted) <= MAX_BATCH_BYTES);
        batched.push(...parseEvents(batch.untrusted).map(({ id }) => id));
        ({ cursor } = inFlight);
      }
      assert.deepEqual(
        batched,
        all.map(({ id }) => id),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('delivery rate limiting', () => {
  it('never delays a lone event, gathers events after a delivery, and limits a flood', () => {
    const now = 1_000_000;
    const flood = Array.from(
      { length: DEFAULT_RATE_LIMITS.deliveriesPerMinute },
      (_, index) => now - 1000 * (index + 1),
    );
    assert.deepEqual(
      [[], [now - 5000], [now - 100], flood, [now + 3_600_000]].map(
        (times) => throttleDelay(times, now, DEFAULT_RATE_LIMITS).ms,
      ),
      [0, 0, 400, 48_000, 0],
    );
  });

  it('backs off up to half a minute', () => {
    assert.deepEqual([1, 2, 5, 6, 5000].map(deliveryRetryDelay), [1000, 2000, 16_000, 30_000, 30_000]);
  });
});
