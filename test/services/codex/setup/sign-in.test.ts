import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Codex } from '../../../../src/services/codex/setup/create-codex';
import { actionsOf, banner, createFixture, ready, runTurn, setupWhen } from '../../../support/codex-fixture';
import type { CodexFixture } from '../../../support/codex-fixture';
import { text } from '../../../support/replies';
import { startAuth, type ScriptedAuth } from '../../../support/scripted-auth';

const KEY = 'sk-test-0123456789abcdef';

describe('signing in', () => {
  let fixture: CodexFixture;
  let auth: ScriptedAuth;
  let codex: Codex;

  beforeEach(async () => {
    [fixture, auth] = await Promise.all([createFixture(), startAuth()]);
    Object.assign(fixture.env, auth.env);
    const config = join(fixture.configure({ provider: 'requires_openai_auth = true' }), 'config.toml');
    const chatGpt = `chatgpt_base_url = "${auth.url}/backend-api/"`;
    writeFileSync(config, readFileSync(config, 'utf8').replace(/chatgpt_base_url.*/, chatGpt));
    codex = fixture.open();
    await codex.setup.settled();
  });
  afterEach(async () => {
    await fixture.close();
    auth.close();
  });

  /** Requests the callback URL that the sign-in page redirects the browser to. */
  async function returnFromBrowser(query: Record<string, string>): Promise<void> {
    const { current } = codex.signIn;
    assert.ok(current.state === 'waiting');
    const asked = new URL(current.url).searchParams;
    const callback = new URL(asked.get('redirect_uri')!);
    callback.search = new URLSearchParams({ state: asked.get('state')!, ...query }).toString();
    await (await fetch(callback)).text();
  }

  it('offers three sign-in methods or a provider, and is not ready until one is used', async () => {
    assert.equal(codex.setup.current.ready, false);
    const offered = actionsOf(await banner(codex, 'signIn'));
    assert.deepEqual(offered, [
      'signInWithBrowser',
      'signInWithDeviceCode',
      'signInWithApiKey',
      'addAccount',
    ]);
  });

  it('offers the device code first in a remote window', async () => {
    fixture.settings.remote = true;
    const offered = actionsOf(await banner(fixture.open(), 'signIn'));
    assert.deepEqual(offered, ['signInWithDeviceCode', 'signInWithApiKey', 'signIn', 'addAccount']);
  });

  it('uses an API key for the model, keeps it over a restart, and forgets it on sign-out', async () => {
    await codex.signIn.withApiKey(` ${KEY}\n`);
    assert.deepEqual((await ready(codex)).banners, []);
    await codex.server.reconnect();
    await ready(codex);
    fixture.model.push(text('Hi.'));
    assert.equal(await runTurn(codex, fixture.workspace), 'completed');
    assert.equal(fixture.model.requests[0]?.headers.authorization, `Bearer ${KEY}`);
    assert.equal(await codex.signIn.identity(), 'an API key');

    await codex.signIn.signOut();
    assert.equal((await banner(codex, 'signIn')).title, 'Sign in to Codex');
    assert.equal(codex.setup.current.ready, false);
    assert.equal(existsSync(join(codex.home, 'auth.json')), false);
    assert.doesNotMatch(fixture.logged.join('\n'), new RegExp(KEY));
  });

  it('shows a device code, and is ready once it is entered', async () => {
    await codex.signIn.withPage('deviceCode');
    const shown = await banner(codex, 'signIn', 'progress');
    assert.equal(shown.code, 'ABCD-1234');
    assert.equal(shown.detail, `Open ${auth.url}/codex/device, sign in, and enter this code.`);
    auth.enterDeviceCode();
    await setupWhen(codex, (setup) => setup.ready && setup.banners.length === 0);
    assert.equal(await codex.signIn.identity(), 'ChatGPT as ada@example.com');
  });

  it('is ready once the browser comes back', async () => {
    await codex.signIn.withPage('browser');
    await returnFromBrowser({ code: 'code-1' });
    await setupWhen(codex, (setup) => setup.ready && setup.banners.length === 0);
    assert.equal(await codex.signIn.identity(), 'ChatGPT as ada@example.com');
    assert.equal(fixture.logged.join('\n').includes(auth.token), false);
  });

  it('says why a sign-in failed, and offers the methods again', async () => {
    await codex.signIn.withPage('browser');
    await returnFromBrowser({ error: 'access_denied', error_description: 'Not this workspace' });
    const shown = await banner(codex, 'signIn', 'error');
    assert.match(shown.code!, /Not this workspace/);
    assert.equal(actionsOf(shown).length, 3);
  });

  it('says so when the service gives out no device codes', async () => {
    delete auth.routes['/api/accounts/deviceauth/usercode'];
    await codex.signIn.withPage('deviceCode');
    assert.match((await banner(codex, 'signIn', 'error')).code!, /device code login is not enabled/);
  });

  it('treats neither a cancelled nor a replaced attempt as a failure', async () => {
    const states: string[] = [];
    codex.signIn.onChange(({ state }) => states.push(state));
    await codex.signIn.withPage('browser');
    await codex.signIn.withPage('deviceCode');
    await codex.signIn.cancel();
    await Promise.all([codex.signIn.withPage('deviceCode'), codex.signIn.cancel()]);
    await codex.server.reconnect();
    assert.deepEqual(states, ['starting', 'waiting', 'starting', 'waiting', 'idle', 'starting', 'idle']);
  });

  it('stops waiting when Codex dies', async () => {
    await codex.signIn.withPage('deviceCode');
    process.kill(codex.server.pid!, 'SIGKILL');
    assert.match((await banner(codex, 'signIn', 'error')).code!, /stopped before the sign-in was finished/);
  });
});
