import { randomBytes } from 'node:crypto';
import { startCommand } from '../../platform/process/programs';
import { whyNotStarted } from '../../platform/process/start-failure';
import { endStrays } from '../../platform/process/strays';
import type { Watchdog } from '../../platform/process/watchdog';
import type { Invocation } from '../../codex/protocol/sandbox-command';

const END_GRACE_MS = 2000;
/** How long a process that the check left behind may keep the output open after the check's exit. */
const OUTPUT_GRACE_MS = 1000;

export interface ProcessOptions extends Invocation {
  readonly timeoutSec: number;
  readonly signal?: AbortSignal;
  readonly watchdog: Watchdog;
  readonly onOutput: (text: string) => void;
}

export interface Ending {
  readonly kind: 'exited' | 'failed' | 'cancelled';
  readonly summary: string;
  readonly exitCode?: number;
}

/** Resolves when the process and its descendants have ended. A detached daemon survives only a normal exit. */
export async function runProcess(options: ProcessOptions): Promise<Ending> {
  const { command, cwd, timeoutSec, signal, watchdog, onOutput } = options;
  const [program = '', ...args] = command;
  const mark = `WHEELHOUSE_CHECK_${randomBytes(8).toString('hex').toUpperCase()}`;
  const child = startCommand(program, args, {
    cwd,
    env: { ...options.env, [mark]: '1' },
    extendEnv: false,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    timeout: Math.ceil(timeoutSec * 1000),
    cancelSignal: signal,
    killDescendants: true,
    forceKillAfterDelay: END_GRACE_MS,
  });
  if (child.pid === undefined) return { kind: 'failed', summary: whyNotStarted(program, await child) };

  const unwatch = watchdog.watch(child.pid);
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding('utf8').on('data', onOutput);
  let heldOpen: NodeJS.Timeout | undefined;
  child.nodeChildProcess.once('exit', () => {
    child.kill('SIGKILL');
    const letGo = (): void => streams.forEach((stream) => stream.destroy());
    heldOpen = setTimeout(() => void endStrays(mark).then(letGo), OUTPUT_GRACE_MS);
  });
  const { timedOut, isCanceled, exitCode, signal: endedBy } = await child;
  clearTimeout(heldOpen);
  if (timedOut || isCanceled) await endStrays(mark);
  unwatch();

  if (isCanceled) return { kind: 'cancelled', summary: 'cancelled' };
  if (timedOut) return { kind: 'failed', summary: `timed out after ${timeoutSec} s` };
  if (exitCode === undefined) return { kind: 'failed', summary: `ended by ${endedBy}` };
  return { kind: 'exited', summary: `exit code ${exitCode}`, exitCode };
}
