// The built command line as a child process, with private folders, the real Codex and a scripted model.
import { execa, execaSync, type Options } from 'execa';
import assert from 'node:assert/strict';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { whichCommandSync } from 'which-command';
import { ROOT } from '../../scripts/tooling/paths';
import { isSupportedNode } from '../../src/services/platform/node-version';
import { createFixture, writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import type { ModelOptions } from '../support/scripted-model';
import { tempDir } from '../support/temp';

export type Cli = Awaited<ReturnType<typeof createCli>>;

export interface CallOptions extends Pick<Options, 'cwd' | 'env' | 'input' | 'detached'> {
  readonly node?: string;
  readonly script?: string;
}

let checkout: string | undefined;

/** Builds once, into a temporary folder, because the editor's tests may be using the checkout's dist/. */
export function builtScript(): string {
  if (!checkout) {
    checkout = tempDir('a checkout');
    const flags = ['--production', '--no-webview', '--outdir', join(checkout, 'dist')];
    execaSync(process.execPath, ['esbuild.mjs', ...flags], { cwd: ROOT });
    // An old Node finds a newer one there. Wine has neither an old Node nor links.
    if (process.platform !== 'win32') symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
  }
  return join(checkout, 'dist', 'cli.js');
}

/** A copy of cli.js, without the services bundle or a newer Node beside it. */
export function bareScript(): string {
  const dist = tempDir('dist');
  cpSync(dirname(builtScript()), dist, { recursive: true, filter: (path) => !path.endsWith('services.js') });
  return join(dist, 'cli.js');
}

/** The machine's own Node, if it is too old for the data folder. */
export function findOldNode(): string | undefined {
  const folders = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const node = whichCommandSync('node', { path: folders.join(delimiter) });
  return node && !isSupportedNode(execaSync(node, ['-p', 'process.versions.node']).stdout) ? node : undefined;
}

export async function createCli(modelOptions?: ModelOptions) {
  const fixture = await createFixture(modelOptions);
  fixture.configure();
  const env = { ...fixture.env, TMPDIR: tempDir() };

  function spawn(args: readonly string[], options: CallOptions = {}) {
    const { node = process.execPath, script = builtScript(), ...rest } = options;
    return execa(node, [script, ...args], {
      cwd: fixture.workspace,
      input: '',
      ...rest,
      env: { ...env, ...options.env },
      extendEnv: false,
      reject: false,
    });
  }

  /** Runs a command, and asserts its exit code. */
  async function exits(code: number, args: readonly string[], options?: CallOptions) {
    const { exitCode, stdout, stderr } = await spawn(args, options);
    assert.equal(exitCode, code, `Exit code ${exitCode} of: ${args.join(' ')}\n${stderr}\n${stdout}`);
    return { stdout, stderr };
  }

  const json = async (code: number, args: readonly string[], options?: CallOptions) =>
    JSON.parse((await exits(code, [...args, '--json'], options)).stdout);

  return { ...fixture, env, spawn, exits, json };
}

/** Proves that an installed command works, with a gated run whose first attempt is wrong. */
export async function completesGatedRun(cli: Cli, options: CallOptions): Promise<void> {
  const files = project.writeGatedProject(cli.workspace);
  cli.model.push(...project.wrongAttempt(), ...project.rightAttempt());
  const args = ['run', '--task-name', 'sum', '--objective', 'Add', '--tasks', project.TEMPLATE_FILE];
  assert.match((await cli.exits(0, args, options)).stdout, /^sum: FINISHED[^]*The gate passes/);
  assert.equal(files.read(project.SOURCE_FILE), project.sumOf('a + b'));
}

/** Resolves with the match once the stream has printed it. */
export function printed(stream: NodeJS.ReadableStream, pattern: RegExp): Promise<RegExpMatchArray> {
  let text = '';
  return new Promise((resolve, reject) => {
    stream.on('data', (chunk) => {
      const match = (text += chunk).match(pattern);
      if (match) resolve(match);
    });
    stream.on('end', () => reject(new Error(`${pattern} was not in:\n${text}`)));
  });
}

/** A fake `rtk` that records its process id and Codex's subcommand, and then execs Codex. */
export function installRtk() {
  const bin = tempDir();
  writeFiles(bin, { rtk: '#!/bin/sh\necho "$$ $2" > "$0.log"\nexec "$@"\n' }, 0o755);
  const recorded = () => readFileSync(join(bin, 'rtk.log'), 'utf8').trim().split(' ');
  return { env: { PATH: bin + delimiter + process.env.PATH }, noted: recorded };
}

/** A check that runs this code. */
export const nodeCheck = (id: string, code: string, more: object = {}) => ({
  id,
  command: [process.execPath, '-e', code],
  ...more,
});
