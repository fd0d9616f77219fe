import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { userTexts } from '../../../support/chat-fixture';
import { freeze } from '../../../support/freeze';
import { exec, gate, httpError, patch, text } from '../../../support/replies';
import { senderOf } from '../../../support/scripted-chatgpt';
import { startModel, type ScriptedModel } from '../../../support/scripted-model';
import { tempDir } from '../../../support/temp';
import { createAccountsFixture, type AccountsFixture, type Window } from './fixture';

const KEY = 'stored4provider7e1c';
const API_KEY = 'stored4openai90ab';
const VARIABLE_KEY = 'from4variable55d2';
const BROKEN = httpError(500, { message: `No memory left for ${KEY}.` });

describe('custom providers and keys', () => {
  let fixture: AccountsFixture;
  let window: Window;
  let server: ScriptedModel;
  let local: string;

  const draft = () => ({
    name: 'Local',
    baseUrl: `${server.url}/responses?api-version=1`,
    models: ['llama', 'qwen'],
  });

  before(async () => {
    [fixture, server] = await Promise.all([createAccountsFixture(), startModel([], { side: () => BROKEN })]);
    Object.assign(fixture.env, { LAB_PASS: VARIABLE_KEY });
    window = fixture.openWindow();
    local = (await window.accounts.saveProvider({ ...draft(), key: ` ${KEY}\n` })).id;
    await window.accounts.saveProvider({
      name: 'Lab',
      baseUrl: `${server.url}/chat/completions`,
      models: ['lab'],
      keyVariable: 'LAB_PASS',
    });
  });
  after(() => Promise.all([fixture.close(), server.close()]));
  beforeEach(() => {
    fixture.model.reset();
    server.reset();
    window.accounts.choose(local);
  });

  const idOf = (name: string) => window.accounts.state.accounts.find((account) => account.name === name)!.id;

  it('lists the provider’s models, and gives them a patch tool that works', async () => {
    server.push(patch('*** Add File: made.txt\n+hello'), text('Done.'));
    const view = window.start();
    await view.run('Make a file');
    const { models, defaultModel } = window.codex.setup.current;
    assert.deepEqual([models.map(({ id }) => id), defaultModel], [['llama', 'qwen'], 'llama']);
    assert.equal(readFileSync(join(fixture.workspace, 'made.txt'), 'utf8'), 'hello\n');
    const request = server.requests[0]!;
    assert.deepEqual(
      [request.path, senderOf(request), request.body.model],
      ['/v1/responses?api-version=1', KEY, 'llama'],
    );
    // Responses Lite would move the tools into the input.
    assert.ok(request.body.tools.some(({ name }) => name === 'apply_patch'));
    assert.equal(request.body.reasoning?.effort, undefined);
    assert.deepEqual(view.items('notice'), []);
  });

  it('quotes a server error while Codex retries it, without the key', async () => {
    server.push(...Array(30).fill(BROKEN));
    const view = window.start();
    await view.send('Hello');
    const wait = await view.until(() => view.turns[0]?.wait);
    assert.match(wait.detail!, /says: No memory left for \[redacted\]\./);
    assert.deepEqual(
      server.sideRequests.map((request) => [request.path, senderOf(request), request.body.model]),
      [['/v1/responses?api-version=1', KEY, 'llama']],
    );
    await view.request({ type: 'stop' });
    await view.ended();
  });

  it('continues a conversation in a fork, with its queue, name, pin, monitors and undo, and says so', async () => {
    window.accounts.choose('default');
    const blocked = gate();
    fixture.model.push(patch('*** Add File: first.txt\n+1'), [blocked.step, text('From Ada.')]);
    server.push(text('From Llama.'));
    const folder = tempDir();
    const view = window.start(folder);
    await view.send('One');
    await blocked.reached;
    await view.taken();
    const threadId = fixture.model.requests[0]!.headers['thread-id'] as string;
    const entries = async () =>
      (await window.history.list('active')).entries.filter(({ title }) => title === 'Named');
    await view.conversation.rename('Named');
    await window.history.setPinned((await entries())[0]!, true);
    await view.send('Two');
    window.accounts.choose(local);
    blocked.open();
    await view.ended(2);

    assert.deepEqual(userTexts(server.requests[0]!), ['One', 'Two']);
    assert.deepEqual(view.texts('reply'), ['From Ada.', 'From Llama.']);
    const notices = view.items('notice').map((notice) => notice.text);
    assert.match(notices.join('\n'), /does not offer gpt-5.5, so .* with llama[^]*goes on in a copy/);
    const later = fixture.openWindow('Later');
    const reopened = later.show(view.id);
    await reopened.until(() => reopened.turns.length === 2);
    assert.deepEqual(reopened.items('notice'), view.items('notice'));
    await later.close();
    assert.deepEqual(
      (await entries()).map(({ id, pinned }) => [id, pinned]),
      [[view.id, true]],
    );
    const found = await window.externalServers.choose({ server: 'managed', threadId, folder });
    assert.equal(found.threadId, server.requests[0]!.headers['thread-id']);
    assert.ok(existsSync(join(folder, 'first.txt')));
    assert.partialDeepStrictEqual(await window.review.undo.turn(view.conversation, view.turns[0]!.id), {
      status: 'done',
    });
    assert.equal(existsSync(join(folder, 'first.txt')), false);
  });

  it('does not apply the next account’s model to a turn that is still running', async () => {
    const blocked = gate();
    server.push([blocked.step, exec('true')], text('1'));
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();
    window.accounts.choose(idOf('Lab'));
    await view.request({ type: 'configure', settings: { ...view.state.settings, model: 'qwen' } });
    await view.conversation.settled();
    blocked.open();
    await view.ended();
    assert.deepEqual(
      server.requests.map(({ body }) => body.model),
      ['llama', 'llama'],
    );
    assert.deepEqual([view.items('divider'), view.items('notice')], [[], []]);
  });

  it('needs no fork from one provider to another, and sends each its own key', async () => {
    server.push(text('1'), text('2'));
    const view = window.start();
    await view.run('One');
    window.accounts.choose(idOf('Lab'));
    await view.run('Two');
    assert.deepEqual(server.requests.map(senderOf), [KEY, VARIABLE_KEY]);
    assert.equal(server.requests[1]!.path, '/v1/responses');
    assert.deepEqual(
      server.requests.map(({ body }) => body.model),
      ['llama', 'lab'],
    );
    assert.equal(new Set(server.requests.map(({ headers }) => headers['thread-id'])).size, 1);
  });

  it('keeps the key when the conversation is rewound', async () => {
    server.push(text('1'), text('2'), text('3'));
    const view = window.start();
    await view.run('One');
    await view.conversation.rewind.before((await view.run('Two')).id);
    await view.until(() => view.turns.length === 1);
    await view.run('Three');
    assert.deepEqual(
      [senderOf(server.requests[2]!), userTexts(server.requests[2]!)],
      [KEY, ['One', 'Three']],
    );
  });

  it('lets no key reach a file, the log, a command line, a view or the agent’s commands', async () => {
    const { id: apiKey } = await window.accounts.saveApiKey({ name: 'Work', key: API_KEY });
    const seen: unknown[] = [];
    for (const [id, model] of [
      [local, server],
      [idOf('Lab'), server],
      [apiKey, fixture.model],
      ['default', fixture.model],
    ] as const) {
      window.accounts.choose(id);
      model.push(exec('env'), text('Done.'));
      const view = window.start();
      await view.run('Show the environment');
      const { output } = model.requests.at(-1)!.body.input.at(-1);
      assert.match(output, /WHEELHOUSE_HOME=/);
      const command = execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(window.codex.server.pid)], {
        encoding: 'utf8',
      });
      assert.match(command, /app-server/);
      seen.push(output, command, view.received);
    }
    assert.deepEqual(fixture.senders(), [API_KEY, API_KEY, 'ada', 'ada']);
    const shown = JSON.stringify([seen, fixture.logged, window.accounts.state]);
    for (const key of [KEY, API_KEY, VARIABLE_KEY])
      assert.deepEqual([fixture.filesWith(key), shown.includes(key)], [[], false], key);
  });

  it('is never ready with the previous account’s models', async () => {
    await window.codex.setup.settled();
    const lists: string[][] = [];
    const watching = window.codex.setup.onChange(
      ({ ready, models }) => ready && lists.push(models.map(({ id }) => id)),
    );
    window.accounts.choose('default');
    window.accounts.choose(idOf('Lab'));
    await window.codex.setup.settled();
    watching.dispose();
    assert.deepEqual(lists, [['lab']]);
  });

  it('ignores a late model list from the previous account', async function () {
    // Windows cannot suspend a process.
    if (process.platform === 'win32') this.skip();
    await window.codex.setup.settled();
    const pid = window.codex.server.pid!;
    await freeze(pid);
    const slow = window.codex.setup.refreshModels();
    window.accounts.choose(idOf('Lab'));
    await window.codex.setup.settled().finally(() => process.kill(pid, 'SIGCONT'));
    await slow;
    assert.equal(window.codex.setup.current.defaultModel, 'lab');
  });

  it('shares one model list request among callers, and keeps the list when that fails', async function () {
    if (process.platform === 'win32') this.skip();
    window.accounts.choose('default');
    const { models } = await window.codex.setup.settled();
    const { server, models: list } = window.codex.defaultServer;
    await list.refresh();
    await freeze(server.pid!);
    const answers = Promise.all([list.refresh(), list.refresh(), list.refresh()]);
    await setImmediate();
    process.kill(server.pid!, 'SIGKILL');
    assert.deepEqual(
      (await answers).map((answer) => answer.models),
      [models, models, models],
    );
    assert.equal(fixture.logged.filter((line) => line.startsWith('Could not list the models')).length, 1);
  });

  it('is not ready without an editor unless a variable has the key', async () => {
    const service = fixture.openWindow('Service', { secrets: undefined });
    const { ready, banners } = await service.codex.setup.settled();
    assert.equal(ready, false);
    assert.match(banners[0]!.detail!, /secret storage of an editor/);
    assert.deepEqual(banners[0]!.actions[0], { label: 'Set Key…', action: 'signInToActiveAccount' });
    await assert.rejects(
      service.accounts.saveApiKey({ name: 'Key', key: 'abc' }),
      /Only the editor can store a key/,
    );
    service.accounts.choose(idOf('Lab'));
    assert.equal((await service.codex.setup.settled()).ready, true);
    await service.close();
  });

  it('applies an edit to the next turn, keeps the user’s own catalog, and falls back from a removed model', async () => {
    const blocked = gate();
    server.push([blocked.step, text('Old.')], text('New.'));
    const view = window.start();
    await view.send('One');
    await blocked.reached;
    await view.taken();

    const [entry] = JSON.parse(
      readFileSync(join(fixture.dataDir, 'accounts', local, 'models-1.json'), 'utf8'),
    ).models;
    const catalog = JSON.stringify({ models: [{ ...entry, slug: 'qwen', display_name: 'My Qwen' }] });
    const config = join(fixture.codexHome, 'config.toml');
    const original = readFileSync(config, 'utf8');
    writeFileSync(join(fixture.codexHome, 'mine.json'), catalog);
    writeFileSync(config, `model_catalog_json = "mine.json"\n${original}`);
    await window.accounts.saveProvider({ ...draft(), id: local, models: ['qwen', 'phi'] });
    const { models } = await window.codex.setup.settled();
    blocked.open();
    await view.ended();
    await view.run('Two');

    assert.deepEqual(
      models.map(({ name }) => name),
      ['My Qwen', 'phi'],
    );
    assert.deepEqual(view.texts('reply'), ['Old.', 'New.']);
    assert.deepEqual([server.requests[1]!.body.model, view.state.settings.model], ['qwen', 'qwen']);
    assert.match(view.items('notice')[0]!.text, /does not offer llama/);
    assert.equal(readFileSync(join(fixture.codexHome, 'mine.json'), 'utf8'), catalog);
    assert.match(readFileSync(config, 'utf8'), /^model_catalog_json = "mine.json"/);
    writeFileSync(config, original);
  });

  it('refuses bad input, names the cause and stores nothing', async () => {
    const before = window.accounts.state;
    const cases = [
      [{ name: ' LOCAL ' }, /already named/],
      [{ name: ' ' }, /1 to 100 characters/],
      [{ baseUrl: 'localhost:11434' }, /must begin with https/],
      [{ baseUrl: 'http://me:secret@localhost/v1' }, /must not hold a key/],
      [{ baseUrl: 'http://localhost/v1?api-key=secret' }, /must not hold a key/],
      [{ models: [] }, /1 to 1,000 models/],
      [{ keyVariable: 'sk-secret' }, /name of the variable/],
      [{ key: 'two words' }, /no spaces/],
      [{ contextWindow: 1.5 }, /whole number/],
    ] as const;
    for (const [change, message] of cases)
      await assert.rejects(window.accounts.saveProvider({ ...draft(), name: 'New', ...change }), {
        name: 'InputError',
        message,
      });
    assert.throws(() => window.accounts.setAutoSwitch({ thresholdPercent: 101 }), /from 0 to 100/);
    assert.throws(() => window.accounts.setAutoSwitch({ fallbackId: 'default' }), /provider or an API key/);
    assert.throws(() => window.accounts.choose('gone'), /no longer exists/);
    await assert.rejects(window.accounts.remove('default'), /cannot be removed/);
    assert.deepEqual(window.accounts.state, before);
  });

  it('keeps a provider’s conversations usable after every account is removed', async () => {
    server.push(text('1'));
    fixture.model.push(text('2'));
    const view = window.start();
    await view.run('One');
    for (const { id } of window.accounts.state.accounts.slice(1)) await window.accounts.remove(id);
    await view.run('Two');
    const request = fixture.model.requests[0]!;
    assert.deepEqual([request.body.model, userTexts(request)], ['gpt-5.5', ['One', 'Two']]);
    assert.deepEqual([fixture.stored.size, existsSync(join(fixture.dataDir, 'accounts', local))], [0, false]);
  });
});
