import { execa } from 'execa';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { valid } from 'semver';
import { OLDEST_VERSION } from '../../src/services/codex/protocol/rpc/version';
import { withLock } from '../tooling/lock';
import { CACHE } from '../tooling/paths';

/** Installs that version of Codex in the cache, once. Resolves with the variables that make tests use it. */
export async function installOtherCodex(wanted: string): Promise<NodeJS.ProcessEnv> {
  const version = wanted === 'oldest' ? OLDEST_VERSION : valid(wanted);
  if (!version) throw new Error(`Write --codex=oldest, or give a version, as in --codex=${OLDEST_VERSION}.`);
  const project = join(CACHE, `codex-${version}`);
  const finished = join(project, 'installed');
  await withLock('install', async () => {
    if (existsSync(finished)) return;
    console.log(`Installing Codex ${version} in ${project} (once)…`);
    mkdirSync(project, { recursive: true });
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await execa('npm', ['install', '--prefix', project, ...flags, `@openai/codex@${version}`]);
    writeFileSync(finished, '');
  });
  console.log(`Using Codex ${version}`);
  return { WHEELHOUSE_TEST_CODEX_PROJECT: project };
}
