import { copyFile, stat, truncate } from 'node:fs/promises';
import { setInterval } from 'node:timers/promises';

const MAX_LOG_BYTES = 5_000_000;
const CHECK_MS = 60_000;

/**
 * Until `signal` aborts, moves the content of a log that has grown too large to `<log>.1`. The file itself must stay,
 * since the service manager keeps it open for appending.
 */
export async function keepLogSmall(log: string, signal: AbortSignal, everyMs = CHECK_MS): Promise<void> {
  const ticks = setInterval(everyMs, undefined, { signal, ref: false });
  // There may be no log, as in the foreground. Whatever else fails is tried again at the next tick.
  do await rotate(log).catch(() => undefined);
  while (await ticks.next().catch(() => undefined));
}

async function rotate(log: string): Promise<void> {
  if ((await stat(log)).size <= MAX_LOG_BYTES) return;
  // On a full disk the copy fails, and emptying the log matters most.
  await copyFile(log, `${log}.1`).finally(() => truncate(log));
}
