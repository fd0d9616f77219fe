// The renderers that ours is compared with. They live in the cache, apart from the product's dependencies.
import { execa } from 'execa';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { withLock } from '../../../scripts/tooling/lock';
import { CACHE } from '../../../scripts/tooling/paths';

const VERSIONS = {
  react: '19.3.1',
  'react-dom': '19.3.1',
  'react-markdown': '10.1.0',
  'remark-gfm': '4.0.1',
  streamdown: '2.8.3',
  'streaming-markdown': '0.2.15',
};

/** Returns the path of their node_modules. */
export async function installPeers(): Promise<string> {
  const cwd = join(CACHE, `markdown-peers-${Object.values(VERSIONS).join('-')}`);
  const finished = join(cwd, 'installed');
  await withLock('install', async () => {
    if (existsSync(finished)) return;
    console.error(`Installing the other Markdown renderers in ${cwd} (once)…`);
    mkdirSync(cwd, { recursive: true });
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ private: true, dependencies: VERSIONS }));
    // Benchmarks run with an empty home, and npm needs the user's registry settings.
    const { homedir } = userInfo();
    const env = { HOME: homedir, USERPROFILE: homedir };
    await execa({ cwd, env })`npm install --prefix ${cwd} --ignore-scripts --no-audit --no-fund`;
    writeFileSync(finished, '');
  });
  return join(cwd, 'node_modules');
}
