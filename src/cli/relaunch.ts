// Commands that need SQLite cannot run on an old Node, so they relaunch on a newer one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readEditorRecord } from '../services/cli-launcher';
import type { DataFolder } from '../services/platform/files/data-folder';
import { UnsupportedNodeError } from '../services/platform/node-version';
import { startProgram } from '../services/platform/process/programs';
import { commandToPaste } from '../services/platform/process/quoting';
import { EXIT } from './output/exit-codes';
import { CLI_SCRIPT } from './runtime/cli-script';

const RELAUNCH_VARIABLE = 'WHEELHOUSE_HANDED_OVER';
const WINDOWS = process.platform === 'win32';
const CHECKOUT_NODE = join(CLI_SCRIPT, '../../node_modules/node/bin', WINDOWS ? 'node.exe' : 'node');

const isRelaunched = RELAUNCH_VARIABLE in process.env;

/** Call this first. It makes a relaunched process exit as soon as its parent does, so that killing the parent works. */
export function initRelaunch(): void {
  delete process.env[RELAUNCH_VARIABLE];
  // If inherited, this variable would break every Electron app that a check runs.
  delete process.env.ELECTRON_RUN_AS_NODE;
  if (!isRelaunched) return;
  process.once('disconnect', () => process.exit(EXIT.failed));
  if (!process.connected) process.exit(EXIT.failed);
}

/** Resolves with the exit code. If no newer Node is found, the error gives an `npx` command to run instead. */
export async function relaunchOnNewerNode(
  args: readonly string[],
  data: DataFolder,
  stop: AbortSignal,
): Promise<number> {
  const node = isRelaunched ? undefined : findNewerNode(data);
  if (!node) {
    const command = commandToPaste(['npx', '--yes', 'node@24', CLI_SCRIPT, ...args]);
    throw new Error(`${new UnsupportedNodeError().message} Update Node, or run:\n  ${command}`);
  }
  const child = startProgram(node, [CLI_SCRIPT, ...args], {
    env: { [RELAUNCH_VARIABLE]: '1', ELECTRON_RUN_AS_NODE: '1' },
    runsCommands: true,
    stdio: 'inherit',
    ipc: true,
    reject: false,
    // On Windows the console sends Ctrl-C to the child too, and a signal would kill it before it cleans up.
    cancelSignal: WINDOWS ? undefined : stop,
    forceKillAfterDelay: false,
  });
  const { exitCode, shortMessage } = await child;
  if (exitCode === undefined) throw new Error(shortMessage);
  return exitCode;
}

function findNewerNode(data: DataFolder): string | undefined {
  if (existsSync(CHECKOUT_NODE)) return CHECKOUT_NODE;
  const editorNode = readEditorRecord(data)?.node;
  return editorNode && existsSync(editorNode) ? editorNode : undefined;
}
