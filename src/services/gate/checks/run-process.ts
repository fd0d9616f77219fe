import { randomBytes } from 'node:crypto';
import type { Invocation } from '../../codex/protocol';
import { killOrphans } from '../../platform/process/orphans';
import type { ProcessWatchdog } from '../../platform/process/process-watchdog';
import { startCommand } from '../../platform/process/programs';
import { startFailureText } from '../../platform/process/start-failure';

const KILL_GRACE_MS = 2000;
/** How long a process that the check left behind may keep the output open after the check's exit. */
const OUTPUT_GRACE_MS = 1000;

export interface ProcessOptions extends Invocation {
  readonly timeoutSec: number;
  readonly signal?: AbortSignal;
  readonly watchdog: ProcessWatchdog;
  readonly onOutput: (text: string) => void;
}

export interface ProcessResult {
  readonly kind: 'exited' | 'failed' | 'cancelled';
  readonly summary: string;
  readonly exitCode?: number;
}

/** Resolves when the process and its descendants have ended. A detached daemon survives only a normal exit. */
export async function runProcess(options: ProcessOptions): Promise<ProcessResult> {
  const { command, cwd, timeoutSec, signal, watchdog, onOutput } = options;
  const [program = '', ...args] = command;
  const marker = { [`WHEELHOUSE_CHECK_${randomBytes(8).toString('hex').toUpperCase()}`]: '1' };
  const child = startCommand(program, args, {
    cwd,
    env: { ...options.env, ...marker },
    extendEnv: false,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    timeout: Math.ceil(timeoutSec * 1000),
    cancelSignal: signal,
    killDescendants: true,
    forceKillAfterDelay: KILL_GRACE_MS,
  });
  if (child.pid === undefined) return { kind: 'failed', summary: startFailureText(program, await child) };

  const unwatch = watchdog.watch(child.pid);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding('utf8').on('data', onOutput);
  let outputTimer: NodeJS.Timeout | undefined;
  child.nodeChildProcess.once('exit', () => {
    child.kill('SIGKILL');
    const closeStreams = (): void => streams.forEach((stream) => stream.destroy());
    outputTimer = setTimeout(() => void killOrphans(marker).then(closeStreams), OUTPUT_GRACE_MS);
  });
  const { timedOut, isCanceled, exitCode, signal: endedBy } = await child;
  clearTimeout(outputTimer);
  if (timedOut || isCanceled) await killOrphans(marker);
  unwatch();

  if (isCanceled) return { kind: 'cancelled', summary: 'cancelled' };
  if (timedOut) return { kind: 'failed', summary: `timed out after ${timeoutSec} s` };
  if (exitCode === undefined) return { kind: 'failed', summary: `ended by ${endedBy}` };
  return { kind: 'exited', summary: `exit code ${exitCode}`, exitCode };
}
