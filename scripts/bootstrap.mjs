// Runs a TypeScript program, even from a fresh clone. Must work on Node 20 without node_modules.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const windows = process.platform === 'win32';
const pinnedNode = join(root, 'node_modules', 'node', 'bin', windows ? 'node.exe' : 'node');

/** Installs the dependencies if need be, then runs `program` with our arguments under the pinned Node. */
export function runProgram(program) {
  if (!dependenciesAreCurrent()) installDependencies();
  process.env.PATH = [dirname(pinnedNode), process.env.PATH].join(delimiter);
  const args = ['--require=./scripts/before-tsx.cjs', '--import=tsx', program, ...process.argv.slice(2)];
  const child = spawn(pinnedNode, args, { cwd: root, stdio: 'inherit' });
  // Stay until the child has cleaned up, so that the prompt does not come back early.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    // On Windows the child gets the signal from the console, and kill() would not let it clean up.
    process.on(signal, () => windows || child.kill(signal));
  }
  child.on('exit', (code) => process.exit(code ?? 1));
}

function dependenciesAreCurrent() {
  const installedLock = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(installedLock) || !existsSync(pinnedNode)) return false;
  const installed = readPackages(installedLock);
  return Object.entries(readPackages(join(root, 'package-lock.json'))).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

function readPackages(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages;
}

function installDependencies() {
  console.log('Installing dependencies…');
  // `npm ci` empties node_modules, which Windows refuses while the Node in it is running.
  const command = windows && existsSync(pinnedNode) ? 'npm install --no-save' : 'npm ci';
  // That Node must also be off PATH, or npm would remove the binary that it runs on.
  const outside = process.env.PATH.split(delimiter).filter(
    (dir) => !dir.startsWith(join(root, 'node_modules')),
  );
  // `npm install --global <git URL>` and `npm pack --dry-run` pass their settings on to the build that they start.
  const flags = '--no-global --no-dry-run --prefix . --include=dev --no-audit --no-fund --loglevel=error';
  const { status } = spawnSync(`${command} ${flags}`, {
    cwd: root,
    env: { ...process.env, PATH: outside.join(delimiter) },
    shell: true,
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(status ?? 1);
}
