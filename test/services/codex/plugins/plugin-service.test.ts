// The tests share one Codex, and each works with what the ones before it left.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseServerAddress } from '../../../../src/services/codex/plugins/server-address';
import { PluginService } from '../../../../src/services/codex/plugins/plugin-service';
import type { Codex } from '../../../../src/services/codex/setup/create-codex';
import {
  createFixture,
  nextEvent,
  runTurn,
  writeFiles,
  type CodexFixture,
} from '../../../support/codex-fixture';
import { keepPluginsLocal, MCP_SERVER, skillFile, writeMarketplace } from '../../../support/marketplace';
import { startOAuthMcpServer } from '../../../support/oauth-mcp-server';
import { text } from '../../../support/replies';

const OWN_SERVERS = `# Ask Operations before changing this.
[mcp_servers."old.one"] # retired
command = "/no/such/program" # moved
`;

describe('PluginService', () => {
  let fixture: CodexFixture;
  let codex: Codex;
  let plugins: PluginService;

  const read = () => plugins.read([fixture.workspace]);
  const config = () => readFileSync(join(fixture.codexHome, 'config.toml'), 'utf8');
  const skill = async (name: string) => (await read()).skills.items.find((found) => found.name === name)!;
  const offered = async (name: string) =>
    (await plugins.listAvailable([])).items.find((plugin) => plugin.name === name)!;

  async function servers() {
    plugins.invalidate();
    await Promise.all([nextEvent(plugins.onChange), read()]);
    return Object.fromEntries((await read()).servers.map((server) => [server.name, server]));
  }

  async function sentToModel() {
    fixture.model.push(text('Hello.'));
    await runTurn(codex, fixture.workspace);
    return JSON.stringify(fixture.model.requests.at(-1)?.body);
  }

  before(async () => {
    fixture = await createFixture();
    Object.assign(fixture.env, keepPluginsLocal(fixture.userHome, fixture.proxy.url));
    fixture.configure({ top: 'mcp_oauth_credentials_store = "file"', tables: OWN_SERVERS });
    writeFiles(fixture.codexHome, {
      'skills/deploy/SKILL.md': skillFile('deploy', 'Ships the release'),
      'skills/broken/SKILL.md': 'No front matter',
    });
    writeFiles(fixture.workspace, { '.agents/skills/lint/SKILL.md': skillFile('lint', 'Tidies up') });
    codex = fixture.open();
    await codex.server.connection();
    plugins = new PluginService(codex.server, codex.home, () => {});
  });
  after(() => fixture.close());

  it('says that plugins are off, and turns them on', async () => {
    await assert.rejects(plugins.listAvailable([]), /Plugins are turned off/);
    await plugins.turnPluginsOn();
    assert.equal((await read()).pluginsOn, true);
  });

  it('installs a plugin from a marketplace, and the model learns of its skill', async () => {
    await assert.rejects(plugins.addMarketplace(fixture.workspace), /marketplace/);
    assert.equal(await plugins.addMarketplace(writeMarketplace()), 'corner');
    const shop = await offered('shop');
    assert.partialDeepStrictEqual(shop, {
      title: 'Shop',
      version: '1.2.0',
      installed: false,
      available: true,
    });
    assert.partialDeepStrictEqual(await plugins.readContents(shop), {
      skills: ['shop:restock'],
      servers: ['till'],
    });
    await plugins.install(shop);

    assert.partialDeepStrictEqual((await read()).plugins.items, [{ id: 'shop@corner', enabled: true }]);
    assert.partialDeepStrictEqual((await servers()).till, {
      pluginId: 'shop@corner',
      health: { state: 'ready' },
    });
    assert.match(await sentToModel(), /- shop:restock:/);
  });

  it('disables a plugin and a skill, which the model then does not see', async () => {
    await plugins.setPluginEnabled('shop@corner', false);
    await plugins.setSkillEnabled((await skill('deploy')).path, false);
    assert.equal((await skill('deploy')).enabled, false);
    const sent = await sentToModel();
    assert.doesNotMatch(sent, /- (shop:restock|deploy):/);
    assert.match(sent, /- lint:/);
  });

  it('uninstalls a plugin, and removes a marketplace with its plugins', async () => {
    await plugins.install(await offered('notes'));
    await plugins.uninstall('shop@corner');
    assert.deepEqual(
      (await read()).plugins.items.map(({ name }) => name),
      ['notes'],
    );
    await plugins.removeMarketplace('corner');
    assert.doesNotMatch(config(), /corner/);
  });

  it('names a skill that Codex cannot read, and removes only skills of the home', async () => {
    assert.match((await read()).skills.faults[0]!.message, /frontmatter/);
    const [own, projects] = [await skill('deploy'), await skill('lint')];
    assert.deepEqual([own.isRemovable, projects.isRemovable], [true, false]);
    await assert.rejects(plugins.removeSkill(projects.path), /Only a skill in the Codex home/);
    await plugins.removeSkill(own.path);
    assert.deepEqual([existsSync(dirname(own.path)), existsSync(projects.path)], [false, true]);
    assert.doesNotMatch(config(), /deploy/);
  });

  it('adds, checks, disables and removes MCP servers, and keeps the comments of config.toml', async () => {
    const command = [MCP_SERVER.command, ...MCP_SERVER.args].map((word) => `"${word}"`).join(' ');
    await plugins.addServer('shop', command);
    await assert.rejects(plugins.addServer('shop', command), /named shop already/);
    await assert.rejects(plugins.addServer('my shop', command), /letters, digits/);
    assert.partialDeepStrictEqual(await servers(), {
      shop: { isOwn: true, health: { state: 'ready', tools: ['echo', 'order', 'refund'] } },
      'old.one': { health: { state: 'failed' } },
    });

    await plugins.setServerEnabled('old.one', false);
    await plugins.removeServer('shop');
    assert.deepEqual(await servers(), { 'old.one': { name: 'old.one', enabled: false, isOwn: true } });
    assert.ok(config().includes(OWN_SERVERS), config());
  });

  it('signs in to an MCP server', async () => {
    const vault = await startOAuthMcpServer();
    try {
      await plugins.addServer('vault', vault.url);
      assert.deepEqual((await servers()).vault?.health, { state: 'signedOut' });
      await plugins.signIn('vault', async (url) => void (await fetch(url)));
      assert.deepEqual((await servers()).vault?.health, { state: 'ready', tools: ['unlock'] });
    } finally {
      vault.close();
    }
  });

  it('has made Codex contact no other host', () => assert.deepEqual(fixture.proxy.requests, []));
});

describe('The address of an MCP server', () => {
  it('is a web address, or a command whose quotes group words', () => {
    assert.deepEqual(parseServerAddress(' HTTPS://Example.com/mcp '), { url: 'https://example.com/mcp' });
    assert.deepEqual(parseServerAddress(`"C:\\Program Files\\x.exe"  --root='a b' $HOME ""`), {
      command: 'C:\\Program Files\\x.exe',
      args: ['--root=a b', '$HOME', ''],
    });
  });

  it('is refused with the cause', () => {
    assert.throws(() => parseServerAddress('node "a b'), /quote .* not closed/);
    assert.throws(() => parseServerAddress('ws://example.com'), /not an http/);
    assert.throws(() => parseServerAddress('KEY=1 node x'), /Start with the program/);
    assert.throws(() => parseServerAddress(' '), /Give a command/);
  });
});
