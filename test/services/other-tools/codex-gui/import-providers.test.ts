import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { tempDir } from '../../../support/temp';

const provider = (changes: object) =>
  JSON.stringify({
    ...{ id: 'a', name: 'Relay', baseUrl: 'https://relay.example/v1', apiKey: 'made-up-key' },
    ...{ model: 'large', models: ['small', 'large'], apiFormat: 'openaiResponses', contextWindow: null },
    ...changes,
  });

describe('importing providers from Codex GUI', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  beforeEach(async () => {
    fixture = await createChatFixture();
    const kept = new Map<string, string>();
    const secrets = {
      get: async (name: string) => kept.get(name),
      store: async (name: string, value: string) => void kept.set(name, value),
      delete: async (name: string) => void kept.delete(name),
    };
    window = fixture.openWindow('First', { secrets });
  });
  afterEach(() => fixture.close());

  function importFiles(files: Record<string, string>) {
    const data = tempDir();
    writeFiles(join(data, 'providers'), files);
    return window.codexGui.importProviders(data);
  }
  const added = () => window.accounts.state.accounts.slice(1);

  it('imports the name, URL, key, models and context window once, and selects no account', async () => {
    const files = { 'a.json': provider({ contextWindow: 64_000 }), 'a.field-modified-at.json': '{}' };
    assert.deepEqual(await importFiles(files), [{ name: 'Relay', outcome: 'added' }]);
    assert.deepEqual(await importFiles({ 'a.json': provider({ apiKey: 'another' }) }), [
      { name: 'Relay', outcome: 'known' },
    ]);

    assert.deepEqual(
      added().map(({ name, provider }) => [name, provider]),
      [['Relay', { baseUrl: 'https://relay.example/v1', models: ['large', 'small'], contextWindow: 64_000 }]],
    );
    assert.equal(await window.accounts.readKey(added()[0]!.id), 'made-up-key');
    assert.equal(window.accounts.state.activeId, 'default');
  });

  it('reads a file as Windows saves it, and completes an address without a path', async () => {
    const typed = provider({
      baseUrl: ' https://relay.example/ ',
      apiKey: '',
      apiFormat: 'OPENAI_RESPONSES',
    });
    await importFiles({ 'A.JSON': `\ufeff// Mine\r\n${typed}\r\n` });
    assert.equal(added()[0]?.provider?.baseUrl, 'https://relay.example/v1');
    assert.equal(await window.accounts.readKey(added()[0]!.id), undefined);
  });

  it('takes only the models that speak the Responses API', async () => {
    await importFiles({
      'a.json': provider({ apiFormat: 'openaiChat', modelApiFormats: { small: 'openaiResponses' } }),
    });
    assert.deepEqual(added()[0]?.provider?.models, ['small']);
  });

  it('says why it skips a provider, without quoting its key, and imports the rest', async () => {
    const results = await importFiles({
      'a.json': provider({ name: 'Chat only', apiFormat: 'openaiChat' }),
      'b.json': provider({}).slice(0, -1),
      'c.json': provider({ baseUrl: undefined }),
      'd.json': provider({ name: 'Broken key', apiKey: 'made-up key' }),
      'e.json': provider({}),
      'f.json': provider({ baseUrl: 'https://other.example/v1' }),
    });
    const expected = [
      /^Chat only: It is set to Chat Completions/,
      /^b\.json: Line 1: Not valid JSON/,
      /^c\.json: Line 1: "baseUrl" must be text/,
      /^Broken key: A key has no spaces/,
      /^Relay: added$/,
      /^Relay: An account is already named “Relay”/,
    ];
    const lines = results.map(
      (result) => `${result.name}: ${'reason' in result ? result.reason : result.outcome}`,
    );
    expected.forEach((pattern, index) => assert.match(lines[index]!, pattern));
    assert.doesNotMatch(lines.join(), /made-up/);
    assert.equal(added().length, 1);
  });

  it('refuses a folder that is missing or has no providers', async () => {
    const { codexGui } = window;
    await assert.rejects(codexGui.importProviders(tempDir()), /There are no providers in/);
    await assert.rejects(
      codexGui.importProviders(codexGui.defaultPaths.providers),
      /cannot be read.*dev\.codex\.switch/,
    );
  });
});
