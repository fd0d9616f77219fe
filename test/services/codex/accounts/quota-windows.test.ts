import assert from 'node:assert/strict';
import { dueAfterReset } from '../../../../src/services/codex/accounts';
import { emptyUntil, mergeWindows } from '../../../../src/services/codex/accounts/quota-windows';
import { parseQuotaReset } from '../../../../src/services/codex/protocol/translation/quota-reset';
import { quotaPauseMs } from '../../../../src/services/conversations/core/quota-policy';
import type { QuotaWindow } from '../../../../src/shared/accounts';

const short = (remainingPercent: number) => ({ remainingPercent, minutes: 300, resetsAt: 2000 });
const weekly = (remainingPercent: number) => ({ remainingPercent, minutes: 10_080, resetsAt: 9000 });
const quota = (windows: QuotaWindow[], readAt = 1000) => ({ windows, blocked: false, readAt });

describe('the reset of a quota', () => {
  it('keeps the window that an update leaves out, until that resets', () => {
    const known = [short(50), weekly(3)];
    assert.deepEqual(mergeWindows(known, quota([short(40)])), [short(40), weekly(3)]);
    assert.deepEqual(mergeWindows(known, quota([weekly(2)])), [short(50), weekly(2)]);
    assert.deepEqual(mergeWindows(known, quota([weekly(2)], 3000)), [weekly(2)]);
    assert.deepEqual(mergeWindows(known, quota([{ remainingPercent: 1 }])), [{ remainingPercent: 1 }]);
  });

  it('is that of the last window that is empty', () => {
    assert.equal(emptyUntil(quota([short(0), weekly(3)]), 1000), 2000);
    assert.equal(emptyUntil(quota([short(0), weekly(0)]), 1000), 9000);
    assert.equal(emptyUntil(quota([short(0), weekly(3)]), 2000), undefined);
    assert.equal(emptyUntil(quota([short(1)]), 1000), undefined);
  });

  it('is read from Codex’s message, and a limit that needs money has none', () => {
    const failedAt = new Date(2027, 0, 31, 0, 1, 30).getTime();
    for (const [message, reset] of [
      ['Try again at 12:05 AM.', { at: new Date(2027, 0, 31, 0, 5).getTime() }],
      ['Buy more credits or try again at 12:05 PM.', { at: new Date(2027, 0, 31, 12, 5).getTime() }],
      ['Try again at Feb 2nd, 2027 3:00 PM.', { at: new Date(2027, 1, 2, 15).getTime() }],
      ['Try again at noon.', {}],
      ['Try again later.', {}],
      ['Your workspace is out of credits. Add credits to continue.', undefined],
      ['Quota exceeded. Check your plan and billing details.', undefined],
    ] as const)
      assert.deepEqual(parseQuotaReset(message, failedAt), reset, message);
  });

  it('is replaced by growing pauses if it is past or unknown, which end after more than a week', () => {
    assert.deepEqual([dueAfterReset(undefined, 9000), dueAfterReset(1, 9000)], [9000, 9000]);
    const pauses: number[] = [];
    for (let pause; (pause = quotaPauseMs(pauses.length + 1));) pauses.push(pause);
    assert.deepEqual([...pauses.slice(0, 3), pauses.at(-1)], [5000, 20_000, 80_000, 1_800_000]);
    assert.ok(pauses.reduce((sum, pause) => sum + pause) > 7 * 86_400_000);
  });
});
