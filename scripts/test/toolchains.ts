import { execa } from 'execa';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { withLock } from '../tooling/lock';
import { CACHE } from '../tooling/paths';

const RUNNERS = ['jest@30.5.2', 'vitest@5.1.2', 'mocha@12.0.3', 'pnpm@12.31.0'];

const TOOLS = [
  ['python3', '-m', 'pytest', '--version'],
  ['flake8', '--version'],
  ['cargo', '--version'],
  ['go', 'version'],
];

/** Installs the test runners of Node in the cache, once. Resolves with the variables that make tests find them. */
export async function prepareToolchains(): Promise<NodeJS.ProcessEnv> {
  for (const [program = '', ...args] of TOOLS) {
    if ((await execa(program, args, { reject: false })).failed)
      throw new Error(`"${[program, ...args].join(' ')}" fails. Install pytest, flake8, Cargo and Go.`);
  }
  const project = join(CACHE, `runners-${RUNNERS.join('-')}`);
  const finished = join(project, 'installed');
  await withLock('install', async () => {
    if (existsSync(finished)) return;
    console.log(`Installing ${RUNNERS.join(', ')} in ${project} (once)…`);
    mkdirSync(project, { recursive: true });
    await execa('npm', [
      'install',
      '--prefix',
      project,
      '--no-audit',
      '--no-fund',
      '--loglevel=error',
      ...RUNNERS,
    ]);
    writeFileSync(finished, '');
  });
  const modules = join(project, 'node_modules');
  return { WHEELHOUSE_TEST_RUNNERS: modules, PATH: process.env.PATH + delimiter + join(modules, '.bin') };
}
