// The layers of tests, and which of them a command line asks for.
import { execa } from 'execa';
import { copyFileSync, existsSync, globSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { tempDir } from '../../test/support/temp';
import { ensureBrowser } from '../tooling/browser';
import { ensureCodeServer } from '../tooling/install-code-server';
import { withLock } from '../tooling/lock';
import { pathFromEnvironment, ROOT } from '../tooling/paths';
import { packageExtension } from '../tooling/vsix';
import { runInExtensionHost } from './extension-host';
import { installOtherCodex } from './other-codex';
import { prepareToolchains } from './toolchains';

export interface Suite {
  readonly files: readonly string[];
  readonly mochaOptions: readonly string[];
  /** Where the reporter writes how many tests passed and failed. */
  readonly countsFile: string;
  /** A version of Codex to use in place of the pinned one. */
  readonly codex?: string;
  /** Whether other layers run meanwhile. It then prints its report in one piece, at its end. */
  readonly inBackground: boolean;
}

export interface LayerRun {
  readonly name: string;
  readonly inBackground: boolean;
  start(countsFile: string): Promise<void>;
}

const MAX_JOBS = 8;
const CODEX_OPTION = '--codex';

const LAYERS = [
  { name: 'services', folders: ['services', 'cli', 'shared', 'webview'], run: runServices },
  { name: 'extension', folders: ['extension'], run: runInExtensionHost },
  { name: 'e2e', folders: ['e2e'], run: runEndToEnd },
];

/** Each end-to-end file starts an editor, so a bare `npm test` keeps to these. `npm run test:e2e` runs all. */
const MAIN_PATHS = ['access', 'approvals', 'journey', 'markdown-rendering', 'review', 'runs'].map((name) =>
  join(ROOT, 'test', 'e2e', `${name}.test.ts`),
);

/** Only when named: one installs the project's dependencies afresh, and the other needs Python, Rust and Go. */
const ON_REQUEST = [
  { name: 'release', folders: ['release'], run: runRelease },
  { name: 'toolchains', folders: ['toolchains'], run: runToolchains },
];

/** Files and folders narrow a layer. Given without a layer's name, they choose their own layers. */
export function chooseLayers(argv: readonly string[]): LayerRun[] {
  const named = [...LAYERS, ...ON_REQUEST].find((layer) => layer.name === argv[0]);
  const codex = argv.find(isCodexOption)?.slice(CODEX_OPTION.length + 1);
  if (codex !== undefined && named?.name !== 'services')
    throw new Error(`Only the services layer takes ${CODEX_OPTION}. Use npm run test:services.`);
  const args = argv.slice(named ? 1 : 0).filter((arg) => !isCodexOption(arg));
  const paths = args.filter(isTestPath);
  const mochaOptions = args.filter((arg) => !isTestPath(arg));
  const chosen = paths.flatMap(testFilesAt);
  if (paths.length > 0 && chosen.length === 0) throw new Error(`There are no tests in ${paths.join(', ')}.`);

  const isBare = !named && paths.length === 0;
  const runs = (named ? [named] : LAYERS).flatMap(({ name, folders, run }) => {
    const all =
      isBare && name === 'e2e' ? MAIN_PATHS : folders.flatMap((folder) => testFilesAt(join('test', folder)));
    const files = paths.length === 0 ? all : chosen.filter((file) => named || all.includes(file));
    if (paths.length > 0 && files.length === 0) return [];
    // An editor leaves a good part of the machine idle.
    const inBackground = isBare && name === 'services';
    async function start(countsFile: string): Promise<void> {
      if (files.length === 0) throw new Error('it has no test files.');
      await run({ files, mochaOptions, countsFile, codex, inBackground });
    }
    return [{ name, inBackground, start }];
  });
  if (runs.length === 0) throw new Error(`No layer has ${paths.join(', ')}.`);
  return runs;
}

function isCodexOption(arg: string): boolean {
  return arg.split('=')[0] === CODEX_OPTION;
}

function isTestPath(arg: string): boolean {
  return arg.endsWith('.test.ts') || relative(ROOT, resolve(arg)).startsWith(`test${sep}`);
}

function testFilesAt(path: string): string[] {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  const files = isFolder
    ? globSync('**/*.test.ts', { cwd: path }).map((file) => join(path, file))
    : globSync(path);
  return files.map((file) => resolve(file)).sort();
}

async function runServices(suite: Suite): Promise<void> {
  await execa(process.execPath, ['scripts/generate-protocol.mjs']);
  // A test spends much of its time waiting for Codex. An editor's tests fill those gaps when they run meanwhile.
  const jobs = Math.min(availableParallelism() + (suite.inBackground ? 0 : 1), MAX_JOBS);
  const parallel = ['--parallel', `--jobs=${jobs}`];
  const env = suite.codex === undefined ? {} : await installOtherCodex(suite.codex);
  await runMocha({ ...suite, mochaOptions: [...parallel, ...suite.mochaOptions] }, env);
}

async function runEndToEnd(suite: Suite): Promise<void> {
  await ensureCodeServer();
  await ensureBrowser();
  // Taken here, so that the wait for another run does not count against a test's timeout.
  await withLock('editor', async () => {
    // A copy, so that every test gets the same build whatever is packaged meanwhile.
    const vsix = join(tempDir(), 'wheelhouse.vsix');
    copyFileSync(pathFromEnvironment('WHEELHOUSE_VSIX') ?? (await packageExtension()), vsix);
    const plugins = ['failure-screenshots', 'stop-after-failure'].map(
      (name) => `--require=./test/support/${name}.ts`,
    );
    const defaults = ['--timeout=180000', '--slow=60000', ...plugins];
    await runMocha(
      { ...suite, mochaOptions: [...defaults, ...suite.mochaOptions] },
      { WHEELHOUSE_VSIX: vsix },
    );
  });
}

function runRelease(suite: Suite): Promise<void> {
  return runMocha({ ...suite, mochaOptions: ['--timeout=900000', ...suite.mochaOptions] });
}

async function runToolchains(suite: Suite): Promise<void> {
  await execa(process.execPath, ['scripts/generate-protocol.mjs']);
  await runMocha(
    { ...suite, mochaOptions: ['--timeout=300000', ...suite.mochaOptions] },
    await prepareToolchains(),
  );
}

async function runMocha(
  { files, mochaOptions, countsFile, inBackground }: Suite,
  env: NodeJS.ProcessEnv = {},
): Promise<void> {
  const reporter = join(ROOT, 'test', 'support', 'counting-reporter.cjs');
  const output = inBackground ? 'pipe' : 'inherit';
  const { failed, exitCode, signal, all } = await execa(
    'mocha',
    [...files, `--reporter=${reporter}`, ...mochaOptions],
    {
      env: { ...env, WHEELHOUSE_TEST_COUNTS: countsFile },
      preferLocal: true,
      stdio: ['ignore', output, output],
      all: true,
      reject: false,
      killDescendants: true,
    },
  );
  if (all) console.log(`\n=== From the background ===\n${all}`);
  if (failed) throw new Error(`mocha ended with ${signal ?? `exit code ${exitCode}`}.`);
}
