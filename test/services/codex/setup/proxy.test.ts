import assert from 'node:assert/strict';
import { withProxy } from '../../../../src/services/codex/setup/proxy';
import { writeCodexHome } from '../../../support/codex-home';
import { actionsOf, banner, createFixture, runTurn, type CodexFixture } from '../../../support/codex-fixture';
import { startProxy } from '../../../support/loopback-proxy';
import { text } from '../../../support/replies';

describe('proxies', () => {
  let fixture: CodexFixture;
  beforeEach(async () => {
    fixture = await createFixture();
    fixture.model.push(text('Hi.'));
  });
  afterEach(() => fixture.close());

  const modelCalls = (requests: string[]) => requests.filter((request) => request.endsWith('/responses'));

  it('reaches a provider through the proxy that the variables name', async () => {
    writeCodexHome(fixture.codexHome, 'http://model.test/v1');
    assert.equal(await runTurn(fixture.open(), fixture.workspace), 'completed');
    assert.deepEqual(modelCalls(fixture.proxy.requests), ['POST http://model.test/v1/responses']);
  });

  it('prefers the setting, and reads it again on reconnect', async () => {
    writeCodexHome(fixture.codexHome, 'http://model.test/v1');
    const codex = fixture.open();
    await codex.server.connection();
    const chosen = await startProxy({ 'model.test': fixture.model.url });
    try {
      fixture.settings.proxy = new URL(chosen.url).host;
      await codex.server.reconnect();
      assert.equal(await runTurn(codex, fixture.workspace), 'completed');
      assert.deepEqual(modelCalls(chosen.requests), ['POST http://model.test/v1/responses']);
      assert.deepEqual(modelCalls(fixture.proxy.requests), []);
    } finally {
      chosen.close();
    }
  });

  it('goes to loopback directly, whatever the exceptions say', async () => {
    fixture.configure();
    Object.assign(fixture.settings, { proxy: fixture.proxy.url, noProxy: ['other.test'] });
    assert.equal(await runTurn(fixture.open(), fixture.workspace), 'completed');
    assert.deepEqual(modelCalls(fixture.proxy.requests), []);
  });

  it('does not start with an address that Codex would ignore', async () => {
    fixture.settings.proxy = 'http://ada:hunter2@proxy.test:port';
    const shown = await banner(fixture.open(), 'server');
    assert.equal(shown.title, 'The proxy address is not valid');
    assert.deepEqual(actionsOf(shown), ['openProxySettings', 'reconnect']);
    assert.doesNotMatch(JSON.stringify([shown, fixture.logged]), /hunter2/);
  });
});

describe('withProxy', () => {
  it('joins the exceptions of the variables and the setting with loopback, in both spellings', () => {
    const env = { No_Proxy: 'a.test, localhost', no_proxy: 'b.test', ALL_PROXY: 'socks5://c.test' };
    const hosts = 'a.test,localhost,b.test,.corp.test,127.0.0.1,127.0.0.0/8,::1';
    const expected = { ALL_PROXY: 'socks5://c.test', NO_PROXY: hosts, no_proxy: hosts };
    assert.deepEqual(withProxy(env, { proxy: ' ', noProxy: ['*.corp.test'] }), expected);
  });
});
