import assert from 'node:assert/strict';
import { text, usage } from '../../support/replies';
import { withSettings } from '../../support/settings';
import { createAccountsFixture, type AccountsFixture } from '../codex/accounts/fixture';

describe('usage with several accounts', () => {
  let fixture: AccountsFixture;
  before(async () => (fixture = await createAccountsFixture()));
  after(() => fixture.close());

  it('records each turn of a conversation once, on the account that ran it', async () => {
    const window = fixture.openWindow('First', {
      ...withSettings(() => ({ promptRules: { injectionEnabled: true, injections: ['On every account.'] } })),
    });
    const local = await window.accounts.saveProvider({
      name: 'Local',
      baseUrl: fixture.model.url,
      models: ['homemade'],
    });
    const view = window.start();
    for (const [id, input] of [
      ['default', 1000],
      [local.id, 200],
      ['default', 30],
    ] as const) {
      fixture.model.push([text('Done.'), usage(input, 0)]);
      window.accounts.choose(id);
      await window.codex.setup.settled();
      await view.run('Go');
    }

    const { account, model } = window.usage.report().series;
    const inputs = (series) => series.map(({ name, total }) => [name, total.input]);
    assert.deepEqual(inputs(account), [
      ['ada@example.com', 1030],
      ['Local', 200],
    ]);
    assert.deepEqual(inputs(model).at(-1), ['homemade', 200]);
    for (const { body } of fixture.model.requests) assert.match(JSON.stringify(body), /On every account\./);
  });
});
