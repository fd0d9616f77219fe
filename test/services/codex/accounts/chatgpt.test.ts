import assert from 'node:assert/strict';
import { existsSync, globSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { userTexts } from '../../../support/chat-fixture';
import { isRunning, nextEvent } from '../../../support/codex-fixture';
import { poll } from '../../../support/poll';
import { errors, gate, text } from '../../../support/replies';
import { accountIn, createAccountsFixture, type AccountsFixture, type Window } from './fixture';

describe('several ChatGPT accounts', () => {
  let fixture: AccountsFixture;
  let window: Window;
  let bob: string;

  before(async () => {
    fixture = await createAccountsFixture();
    window = fixture.openWindow();
  });
  after(() => fixture.close());
  beforeEach(() => {
    fixture.model.reset();
    window.accounts.choose('default');
  });

  it('runs the default account alone in one process, and takes its quota from the replies', async () => {
    let asked = false;
    fixture.chatGpt.user('ada').beforeQuota = () => (asked = true);
    fixture.model.push({ headers: { 'x-codex-primary-used-percent': '12' }, steps: text('Hi.') });
    const view = window.start();
    await view.run('Hello');
    assert.deepEqual([fixture.senders(), view.state.account, asked], [['ada'], undefined, false]);
    assert.equal(fixture.logged.filter((line) => line.startsWith('Starting Codex')).length, 1);
    await poll('the name', () => accountIn(window, 'default').name === 'ada@example.com');
    assert.equal(accountIn(window, 'default').quota?.windows[0]?.remainingPercent, 88);
  });

  it('adds an account without touching the default account’s login, and reads both quotas', async () => {
    const defaultLogin = readFileSync(join(fixture.codexHome, 'auth.json'), 'utf8');
    bob = await fixture.chatGpt.add(window.accounts, 'bob');
    fixture.chatGpt.user('bob').remaining = 35;
    await window.accounts.refresh();
    const { accounts, activeId } = window.accounts.state;
    assert.deepEqual(
      accounts.map(({ name, quota }) => [name, quota?.windows]),
      [
        ['ada@example.com', [{ remainingPercent: 80, minutes: 300, resetsAt: fixture.chatGpt.resetsAt }]],
        ['bob@example.com', [{ remainingPercent: 35, minutes: 300, resetsAt: fixture.chatGpt.resetsAt }]],
      ],
    );
    assert.equal(activeId, 'default');
    assert.equal(readFileSync(join(fixture.codexHome, 'auth.json'), 'utf8'), defaultLogin);
  });

  it('keeps the last quota when a refresh fails', async () => {
    fixture.chatGpt.user('ada').remaining = undefined;
    await window.accounts.refresh();
    const { quota, quotaError } = accountIn(window, 'default');
    assert.equal(quota?.windows[0]?.remainingPercent, 80);
    assert.match(quotaError!, /404/);
    fixture.chatGpt.user('ada').remaining = 80;
  });

  it('keeps nothing of a sign-in that is cancelled, or that duplicates an existing account', async () => {
    await assert.rejects(fixture.chatGpt.add(window.accounts, 'bob'), /already here, as “bob@example.com”/);
    // The fake server keeps one refresh token per user, and the rejected sign-in has replaced Bob's.
    await fixture.chatGpt.add(window.accounts, 'bob', bob);
    delete fixture.chatGpt.routes['/api/accounts/deviceauth/token'];
    const signIn = await window.accounts.signIn('deviceCode');
    assert.equal(signIn.code, 'ABCD-1234');
    await signIn.cancel();
    assert.equal(await signIn.done, undefined);
    const folders = globSync(['*-*-*', 'private-files/*'], { cwd: join(fixture.dataDir, 'accounts') });
    assert.deepEqual([...new Set(folders.map((path) => basename(path)))], [bob]);
  });

  it('lets a running reply finish, shows the switch as pending, and applies it to the next turn', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('From Ada.')], text('From Bob.'));
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();
    window.accounts.choose(bob);
    await view.send('Two');
    await view.until(() => view.state.account?.pending === 'bob@example.com');
    await window.codex.setup.settled();
    blocked.open();
    await view.ended(2);
    assert.deepEqual(view.texts('reply'), ['From Ada.', 'From Bob.']);
    assert.deepEqual(fixture.senders(), ['ada', 'bob']);
    assert.deepEqual(userTexts(fixture.model.requests[1]!), ['One', 'Two']);
    assert.deepEqual(view.state.account, { id: bob, name: 'bob@example.com' });
    assert.deepEqual(view.items('notice'), []);
  });

  it('stops and continues on the other account', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step], text('From Bob.'));
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();
    window.accounts.choose(bob);
    await view.conversation.switchAccountNow();
    await view.ended(2);
    assert.deepEqual(
      view.turns.map(({ status }) => status),
      ['interrupted', 'completed'],
    );
    assert.deepEqual(fixture.senders(), ['ada', 'bob']);
  });

  it('has Codex renew a refused token in the account’s own home, and copies no token', async () => {
    const { issued } = fixture.chatGpt.user('bob');
    window.accounts.choose(bob);
    // Codex renews the token only after the second 401. After the first, it just rereads its login.
    fixture.model.push(errors.unauthorized(), errors.unauthorized(), text('Renewed.'));
    const view = window.start();
    assert.equal((await view.run('Hello')).status, 'completed');
    const [accessToken, refreshToken] = fixture.chatGpt.tokens.slice(-2);
    assert.equal(refreshToken, `refresh-bob-${issued + 1}`);
    assert.equal(fixture.model.requests[2]!.headers.authorization, `Bearer ${accessToken}`);
    const login = relative(
      fixture.dataDir,
      realpathSync(join(fixture.dataDir, 'accounts', bob, 'auth.json')),
    );
    for (const token of [accessToken!, refreshToken!]) assert.deepEqual(fixture.filesWith(token), [login]);
    const shown = JSON.stringify([fixture.logged, view.received, window.accounts.state]);
    assert.deepEqual(
      fixture.chatGpt.tokens.filter((token) => shown.includes(token)),
      [],
    );
  });

  it('offers sign-in for an unreadable additional account, and not for the default account', async () => {
    const check = '/backend-api/wham/accounts/check';
    const { routes } = fixture.chatGpt;
    const working = routes[check];
    window.accounts.choose(bob);
    const other = fixture.openWindow('Second');
    routes[check] = undefined;
    const { banners } = await other.codex.setup.settled().finally(() => (routes[check] = working));
    await other.close();
    assert.deepEqual(banners[0]?.actions[0], { label: 'Sign In…', action: 'signInToActiveAccount' });
  });

  it('shares the selection with other windows, and ends a process that is no longer used', async () => {
    window.accounts.choose(bob);
    const other = fixture.openWindow('Second', { accountIdleMs: 0 });
    assert.equal(other.accounts.state.activeId, bob);
    assert.equal((await other.codex.setup.settled()).ready, true);
    const pid = other.codex.server.pid!;
    const notified = nextEvent(other.accounts.onChange, ({ activeId }) => activeId === 'default');
    window.accounts.choose('default');
    await notified;
    await poll('the end of Bob’s process', () => !isRunning(pid));
    assert.equal((await other.codex.setup.settled()).ready, true);
    await other.close();
  });

  it('offers no accounts while it is attached to an endpoint', async () => {
    window.accounts.choose(bob);
    const endpoint = `unix://${join(fixture.home, 'none.sock')}`;
    const attached = fixture.openWindow('Attached', { settings: () => ({ endpoint }) });
    const { available, accounts, activeId } = attached.accounts.state;
    assert.deepEqual([available, accounts.length, activeId], [false, 1, 'default']);
    assert.throws(() => attached.accounts.choose(bob), /has its own login/);
    await attached.close();
  });

  it('queues messages while the account is signed out, and continues with the default once it is removed', async () => {
    window.accounts.choose(bob);
    await window.accounts.signOut(bob);
    assert.equal(existsSync(join(fixture.dataDir, 'accounts', bob, 'auth.json')), false);
    const { ready, banners } = await window.codex.setup.settled();
    assert.deepEqual([ready, banners[0]?.title], [false, '“bob@example.com” cannot be used']);
    assert.ok((await window.history.list('active')).entries.length > 0);

    fixture.model.push(text('From Ada.'));
    const view = window.start();
    await view.send('Hello');
    await window.accounts.remove(bob);
    await view.ended();
    assert.deepEqual(fixture.senders(), ['ada']);
    assert.deepEqual(readdirSync(join(fixture.dataDir, 'accounts', bob)), ['archived_sessions', 'sessions']);
  });
});
