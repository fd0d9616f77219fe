import assert from 'node:assert/strict';
import { banner, isRunning } from '../../../support/codex-fixture';
import { pathWithoutCodex, tinyPackage } from '../../../support/codex-packages';
import { poll } from '../../../support/poll';
import { text } from '../../../support/replies';
import { createAccountsFixture, type AccountsFixture, type Window } from './fixture';

// One window, so each step starts where the one before it ended.
describe('the managed install with several accounts', () => {
  let fixture: AccountsFixture;
  let window: Window;
  let spare: string;

  before(async () => {
    fixture = await createAccountsFixture();
    Object.assign(fixture.env, { WHEELHOUSE_CODEX_PATH: undefined, PATH: pathWithoutCodex() });
    window = fixture.openWindow();
    spare = (await window.accounts.saveApiKey({ name: 'Spare', key: 'spare-key' })).id;
  });
  after(() => fixture.close());

  const install = (version: string) =>
    window.installs.run((job) => window.installer.importFile(job, { archive: tinyPackage(version) }));
  async function use(id: string) {
    window.accounts.choose(id);
    await window.codex.setup.settled();
    return window.codex.server.pid!;
  }

  it('serves an account that had failed to start before Codex was there', async () => {
    assert.equal((await window.codex.setup.settled()).banners[0]?.title, 'Codex is not installed');
    await use(spare);
    await install('9.0.0');
    assert.equal(await window.codex.signIn.identity(), 'ChatGPT as ada@example.com');
  });

  it('offers an update for as long as the account in use runs the old version, and restarts every account', async () => {
    fixture.model.push(text('1'), text('2'));
    const view = window.start();
    await view.run('One');
    const old = window.codex.server.pid!;
    await install('9.1.0');
    await use('default');
    await window.codex.restart();
    await poll('the end of the other account’s process', () => !isRunning(old));

    await install('9.2.0');
    await use(spare);
    assert.equal(window.codex.managedVersion(), '9.2.0');
    await view.run('Two');
    assert.deepEqual(fixture.senders(), ['spare-key', 'spare-key']);
    await use('default');
    assert.equal((await banner(window.codex, 'update')).title, 'Codex 9.2.0 is ready');
  });
});
