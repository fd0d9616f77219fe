import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  nextAccount,
  updateExhaustion,
  nextActiveAccount,
  QUOTA_LAG_MS,
} from '../../../../src/services/codex/accounts/switch-rules';
import type { Account, AccountsState } from '../../../../src/shared/accounts';

const quota = (percents: number[], readAt = 0) => ({
  windows: percents.map((remainingPercent) => ({ remainingPercent })),
  blocked: false,
  readAt,
});

const PROVIDER: Account = {
  ...{ id: 'provider', kind: 'provider', name: '', signedOut: false, exhausted: false },
  rules: { member: true, priority: 0, thresholdPercent: 0 },
};

const percent = fc.constantFrom(0, 5, 10, 50, 100);
const mostly = fc.constantFrom(true, true, true, false);
const login = fc.record({
  signedOut: mostly.map((value) => !value),
  exhausted: mostly.map((value) => !value),
  quota: fc.array(percent, { minLength: 1, maxLength: 2 }).map((percents) => quota(percents)),
  rules: fc.record({
    member: mostly,
    priority: fc.integer({ min: -1, max: 1 }),
    thresholdPercent: fc.constantFrom(0, 10),
  }),
});
const autoSwitch = fc.record({
  enabled: fc.constant(true),
  onExhaustion: mostly,
  thresholdPercent: fc.constantFrom(0, 5, 50),
  mode: fc.constant('concurrent' as const),
  fallbackId: fc.constantFrom(undefined, PROVIDER.id),
});
const states = fc
  .tuple(fc.array(login, { minLength: 1, maxLength: 6 }), autoSwitch, fc.nat())
  .map(([logins, autoSwitch, active]): AccountsState => {
    const chatGpt = logins.map((each, index): Account => ({
      ...each,
      id: `${index}`,
      kind: 'chatgpt',
      name: '',
      chatGpt: {},
    }));
    const accounts = [...chatGpt, PROVIDER];
    return {
      available: true,
      accounts,
      autoSwitch,
      automatic: true,
      activeId: accounts[active % accounts.length]!.id,
    };
  });

const left = ({ quota }: Account) => Math.min(...quota!.windows.map((window) => window.remainingPercent));
const usable = ({ accounts, autoSwitch }: AccountsState) =>
  accounts
    .filter(({ chatGpt, rules, signedOut, exhausted }) => chatGpt && rules.member && !signedOut && !exhausted)
    .filter((each) => left(each) >= Math.max(1, each.rules.thresholdPercent, autoSwitch.thresholdPercent));
const always = (check: (state: AccountsState) => void) =>
  fc.assert(fc.property(states, check), { seed: 1, numRuns: 500 });

describe('the rules of automatic switching', () => {
  it('changes nothing while switching is off, or after a provider was chosen by hand', () =>
    always((state) => {
      const off = { ...state, autoSwitch: { ...state.autoSwitch, enabled: false } };
      for (const kept of [off, { ...state, activeId: PROVIDER.id, automatic: false }])
        assert.deepEqual(
          [nextActiveAccount(kept), nextAccount(kept, '0', new Map())],
          [kept.activeId, kept.activeId],
        );
    }));

  it('stays on an account for as long as it is usable', () =>
    always((state) => {
      for (const { id } of usable(state))
        assert.deepEqual(
          [nextActiveAccount({ ...state, activeId: id }), nextAccount(state, id, new Map([[id, 9]]))],
          [id, id],
        );
    }));

  it('switches to the lowest priority number, then the least remaining quota, and the fallback last', () =>
    always((state) => {
      const next = nextActiveAccount(state);
      const candidates = usable(state);
      if (next === state.activeId) return;
      if (candidates.length === 0) return assert.equal(next, state.autoSwitch.fallbackId);
      const cost = (account: Account) => account.rules.priority * 1000 + left(account);
      assert.equal(cost(candidates.find(({ id }) => id === next)!), Math.min(...candidates.map(cost)));
    }));

  it('ends on a usable account whenever there is one, and then stays on it', () =>
    always((state) => {
      const eager = { ...state, autoSwitch: { ...state.autoSwitch, onExhaustion: true } };
      const activeId = nextActiveAccount(eager);
      assert.equal(
        usable(eager).some(({ id }) => id === activeId),
        usable(eager).length > 0,
      );
      assert.equal(nextActiveAccount({ ...eager, activeId }), activeId);
    }));

  it('keeps an account that has run out if switching on exhaustion is off', () =>
    always((state) => {
      const spent = { ...PROVIDER, id: 'spent', chatGpt: {}, exhausted: true, quota: quota([0]) };
      const autoSwitch = { ...state.autoSwitch, onExhaustion: false, thresholdPercent: 0 };
      assert.equal(
        nextActiveAccount({ ...state, accounts: [...state.accounts, spent], activeId: 'spent', autoSwitch }),
        'spent',
      );
    }));

  it('does not depend on the order of the accounts', () =>
    always((state) =>
      assert.equal(
        nextActiveAccount({ ...state, accounts: state.accounts.toReversed() }),
        nextActiveAccount(state),
      ),
    ));

  it('spreads new conversations evenly over the best priority', () =>
    always((state) => {
      const top = Math.min(...usable(state).map(({ rules }) => rules.priority));
      const best = usable(state).filter(({ rules }) => rules.priority === top);
      const loads = new Map<string, number>();
      for (let count = 0; count < best.length * 2; count++) {
        const id = nextAccount(state, undefined, loads);
        loads.set(id, (loads.get(id) ?? 0) + 1);
      }
      assert.deepEqual(loads, new Map(best.map(({ id }) => [id, 2])));
    }));
});

describe('an exhausted account', () => {
  const recoversAfter = (...readings: [percent: number, readAt: number][]) =>
    readings.reduce<Parameters<typeof updateExhaustion>[0]>(
      (exhaustion, [percent, readAt]) => updateExhaustion(exhaustion, quota([percent], readAt)),
      { at: 10 },
    ) === undefined;

  it('stays exhausted on lagging figures, on an older reading, and while no quota is left', () => {
    assert.equal(recoversAfter([3, 11], [3, 12]), false);
    assert.equal(recoversAfter([0, 11], [90, 9]), false);
    assert.equal(recoversAfter([0, 11], [0, 100 * QUOTA_LAG_MS]), false);
  });

  it('recovers when its remaining quota rises, or is still above zero after the lag', () => {
    assert.equal(recoversAfter([0, 11], [100, 12]), true);
    assert.equal(recoversAfter([3, 11], [3, 10 + QUOTA_LAG_MS]), true);
  });
});
