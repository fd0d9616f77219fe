import assert from 'node:assert/strict';
import { describeAccount, quotaBadge, accountStatusLines } from '../../src/shared/account-text';
import type { Account, QuotaWindow } from '../../src/shared/accounts';

const at = (day: number, hour: number) => new Date(2030, 0, day, hour, 5).getTime();
const NOW = at(7, 9);
const ADA: Account = {
  ...{ id: 'a', kind: 'chatgpt', name: 'Work', signedOut: false, exhausted: false },
  chatGpt: { email: 'ada@example.com', plan: 'plus' },
  rules: { member: true, priority: 0, thresholdPercent: 0 },
};
const withQuota = (...windows: QuotaWindow[]): Account => ({
  ...ADA,
  quota: { windows, blocked: false, readAt: NOW },
});

describe('account labels', () => {
  it('show each window’s remaining quota and reset time, and the lowest quota as the badge', () => {
    const account = withQuota(
      { remainingPercent: 62.9, minutes: 300, resetsAt: at(7, 14) },
      { remainingPercent: 0.4, minutes: 10_080, resetsAt: at(9, 8) },
      { remainingPercent: 100, minutes: 43_200, resetsAt: at(28, 0) },
      { remainingPercent: 5, resetsAt: at(7, 8) },
    );
    assert.deepEqual(accountStatusLines(account, NOW), [
      '5 h: 62% left, resets 14:05',
      'Week: 1% left, resets Wed 08:05',
      '30 days: 100% left, resets Jan 28 00:05',
      '5% left, reset since the last refresh',
    ]);
    assert.equal(quotaBadge(account), '1%');
  });

  it('show no quota when it is unknown', () => {
    const failed = { ...ADA, quotaError: 'Offline.' };
    assert.equal(quotaBadge(failed), undefined);
    assert.deepEqual(accountStatusLines(failed, NOW), ['The quota could not be read: Offline.']);
  });

  it('say first why an account is unusable', () => {
    const full = withQuota({ remainingPercent: 80 });
    assert.deepEqual(accountStatusLines({ ...full, exhausted: true }, NOW), ['Out of quota', '80% left']);
    assert.equal(quotaBadge({ ...full, exhausted: true }), '0%');
    assert.deepEqual(accountStatusLines({ ...full, signedOut: true }, NOW), ['Signed out']);
  });

  it('name the plan, and only the host of a provider', () => {
    assert.equal(describeAccount(ADA), 'ChatGPT Plus · ada@example.com');
    assert.equal(describeAccount({ ...ADA, name: 'ada@example.com' }), 'ChatGPT Plus');
    const provider = { baseUrl: 'https://models.example:8443/v1?sig=1', models: ['m'] };
    assert.equal(describeAccount({ ...ADA, name: 'models.example:8443', provider }), 'Provider');
    assert.equal(describeAccount({ ...ADA, kind: 'provider', provider }), 'models.example:8443');
  });
});
