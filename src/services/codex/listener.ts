import { execa } from 'execa';
import { setTimeout as sleep } from 'node:timers/promises';
import { Watchdog } from '../children/watchdog';
import { commandOf, type Launch } from './launch';
import { endOf } from './process-end';
import { connectSocket } from './socket';

const START_TIMEOUT_MS = 30_000;
const LOOK_AGAIN_MS = 25;
/** Asked to end, a listening Codex first waits for its running turns. */
const EXIT_GRACE_MS = 2000;

export interface Listener {
  readonly pid: number;
  /** With the port that it took, if it was given 0. */
  readonly endpoint: string;
  /** Resolves with the reason, in words, once it is gone. */
  readonly ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts an app-server that others can connect to. Having no input to lose, it needs a watchdog to end with us. */
export async function startListener(launch: Launch, address: string): Promise<Listener> {
  const takesPort = address.startsWith('ws:') && new URL(address).port === '0';
  if (!takesPort && (await accepts(address))) throw new Error(`A server already listens at ${address}.`);
  const watchdog = new Watchdog();
  const flags = ['--listen', address, '-c', 'thread_unload_delay_secs=0'];
  const { program, args, options } = commandOf(launch, ['app-server', ...flags]);
  const child = execa(program, args, {
    ...options,
    stdin: 'ignore',
    stdout: 'ignore',
    buffer: false,
    reject: false,
    // A group of its own, which the watchdog ends whole, and which a terminal's Ctrl-C does not reach.
    detached: process.platform !== 'win32',
    forceKillAfterDelay: EXIT_GRACE_MS,
  });
  const { pid } = child;
  if (pid !== undefined) watchdog.watch(pid);

  let endpoint = takesPort ? undefined : address;
  const notePort = (line: string): void => void (endpoint ??= /ws:\/\/\S+:[1-9]\d*/.exec(line)?.[0]);
  let reason: string | undefined;
  const ended = endOf(child, notePort).then((why) => {
    watchdog.dispose();
    return (reason = why);
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await ended;
  };

  const deadline = AbortSignal.timeout(START_TIMEOUT_MS);
  while (reason === undefined && !deadline.aborted) {
    if (pid !== undefined && endpoint && (await accepts(endpoint))) return { pid, endpoint, ended, stop };
    await sleep(LOOK_AGAIN_MS);
  }
  const failure = reason ?? `Codex did not listen at ${address} within ${START_TIMEOUT_MS / 1000} s.`;
  await stop();
  throw new Error(failure);
}

async function accepts(endpoint: string): Promise<boolean> {
  const link = await connectSocket(endpoint, AbortSignal.timeout(EXIT_GRACE_MS)).catch(() => undefined);
  await link?.transport.close();
  return link !== undefined;
}
