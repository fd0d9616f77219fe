import { randomBytes } from 'node:crypto';
import { addAbortListener } from 'node:events';
import { existsSync } from 'node:fs';
import { refuseReplacedFolder } from '../../../platform/files/folder-links';
import { withoutHostVariables } from '../../../platform/process/environment';
import { killOrphans } from '../../../platform/process/orphans';
import { ProcessWatchdog } from '../../../platform/process/process-watchdog';
import { startCommand } from '../../../platform/process/programs';
import { startFailureText } from '../../../platform/process/start-failure';
import { scanLines, type LineScanner, type ScannedLine } from './line-scanner';
import type { SourceContext } from './monitor-source';

/** The time between asking the command to end and killing it. */
const KILL_GRACE_MS = 2000;
const OUTPUT_GRACE_MS = 500;

/** Runs a command without a shell. Resolves with why it ended, once all of its child processes are gone. */
export async function followCommand(
  [program = '', ...args]: readonly string[],
  { folder, env }: Pick<SourceContext, 'folder' | 'env'>,
  scanner: LineScanner,
  onLines: (lines: readonly ScannedLine[]) => Promise<void>,
  signal: AbortSignal,
): Promise<string> {
  if (!existsSync(folder)) return `The folder ${folder} does not exist.`;
  refuseReplacedFolder(folder);
  const marker = { [`WHEELHOUSE_MONITOR_${randomBytes(8).toString('hex').toUpperCase()}`]: '1' };
  const child = startCommand(program, args, {
    cwd: folder,
    env: { ...withoutHostVariables(env), PWD: folder, ...marker },
    extendEnv: false,
    // Keep stdin open and empty, since many watch commands exit when it closes.
    stdin: 'pipe',
    buffer: false,
    reject: false,
    cancelSignal: signal,
    killDescendants: true,
    forceKillAfterDelay: KILL_GRACE_MS,
  });
  if (child.pid === undefined) return `${startFailureText(program, await child)}.`;

  const watchdog = new ProcessWatchdog();
  const unwatch = watchdog.watch(child.pid);
  // Kill leftover child processes, which would keep the output pipes open.
  const cleanedUp = new Promise((resolve) => child.nodeChildProcess.once('exit', resolve)).then(() => {
    child.kill('SIGKILL');
    return killOrphans(marker);
  });
  const follow = async (stream: AsyncIterable<Buffer>): Promise<void> => {
    for await (const lines of scanLines(stream, scanner, { isComplete: true })) await onLines(lines);
  };
  // A process that escaped the clean-up must not keep the watch from ending.
  const closeOutput = (): void => [child.stdout, child.stderr].forEach((stream) => stream.destroy());
  const abortListener = addAbortListener(
    signal,
    () => void cleanedUp.then(() => setTimeout(closeOutput, OUTPUT_GRACE_MS).unref()),
  );
  try {
    await Promise.all([follow(child.stdout), follow(child.stderr)]);
    const { exitCode, signal: endedBy } = await child;
    return `"${program}" ${exitCode === undefined ? `was ended by ${endedBy}` : `exited with code ${exitCode}`}.`;
  } finally {
    child.kill('SIGKILL');
    await cleanedUp;
    abortListener[Symbol.dispose]();
    unwatch();
    watchdog.dispose();
  }
}
