// Plugins for tests, which need no network.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeFiles } from './codex-fixture';
import { tempDir } from './temp';

const CATALOG = '.agents/plugins/marketplace.json';

export const MCP_SERVER = { command: process.execPath, args: [join(__dirname, 'mcp-server.mjs')] };

export const skillFile = (name: string, description: string) =>
  `---\nname: ${name}\ndescription: ${description}\n---\nFollow the house rules.\n`;

/** The marketplace `corner`, whose plugin `shop` has a skill and an MCP server, and `notes` only a skill. */
export function writeMarketplace(folder = tempDir('corner 商店')): string {
  const offer = (name: string) => ({ name, source: { source: 'local', path: `./plugins/${name}` } });
  const manifest = (name: string, displayName: string, shortDescription: string) =>
    JSON.stringify({ name, version: '1.2.0', interface: { displayName, shortDescription } });
  writeFiles(folder, {
    [CATALOG]: JSON.stringify({ name: 'corner', plugins: ['shop', 'notes'].map(offer) }),
    'plugins/shop/.codex-plugin/plugin.json': manifest('shop', 'Shop', 'Orders and refunds'),
    'plugins/shop/.mcp.json': JSON.stringify({ mcpServers: { till: MCP_SERVER } }),
    'plugins/shop/skills/restock/SKILL.md': skillFile('restock', 'Fills the shelves'),
    'plugins/notes/.codex-plugin/plugin.json': manifest('notes', 'Notes', 'Writes release notes'),
    'plugins/notes/skills/draft/SKILL.md': skillFile('draft', 'Drafts the notes'),
  });
  return folder;
}

/**
 * With plugins on, Codex fetches OpenAI's marketplace from GitHub as it starts, and no setting stops that.
 * This has Git take an empty one from a folder. The proxy would refuse, and record, anything else.
 */
export function keepPluginsLocal(userHome: string, proxyUrl: string): NodeJS.ProcessEnv {
  const standIn = tempDir();
  writeFiles(standIn, { [CATALOG]: JSON.stringify({ name: 'openai-curated', plugins: [] }) });
  writeFiles(userHome, {
    '.gitconfig': `[url "${pathToFileURL(standIn).href}"]
  insteadOf = https://github.com/openai/plugins.git
[user]
  name = Test
  email = test@example.com
`,
  });
  const env = { HTTP_PROXY: proxyUrl, HTTPS_PROXY: proxyUrl, GIT_ALLOW_PROTOCOL: 'file' };
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Empty']])
    execFileSync('git', args, {
      cwd: standIn,
      env: { PATH: process.env.PATH, HOME: userHome },
      stdio: 'ignore',
    });
  return env;
}
