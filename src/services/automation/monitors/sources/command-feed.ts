import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../shared/errors';
import type { SourceConfigOf } from '../../../../shared/monitor-sources';
import type { MonitorFinding } from '../../../../shared/monitors';
import { isRefusedWrite } from '../../../platform/database/storage-error';
import { InputError } from '../../../platform/input-error';
import { findCommand } from '../../../platform/process/programs';
import { followCommand } from './follow-command';
import { createEventScanner, lineEventContent } from './line-events';
import type { LineScanner, ScannedLine } from './line-scanner';
import type { SourceContext } from './monitor-source';
import { SourceDecoder } from './source-decoder';
import { SpoolFullError, type Spool } from './spool';
import type { SpoolFeed } from './spooled-source';

const FIRST_DELAY_MS = 500;
/** A command that ran this long counts as healthy, and the restart delay is reset. */
const MAX_DELAY_MS = 60_000;
const FULL_RETRY_MS = 500;

export function nextRestartDelay(lastDelayMs: number, ranMs: number): number {
  if (ranMs >= MAX_DELAY_MS) return FIRST_DELAY_MS;
  return Math.min(Math.max(lastDelayMs * 2, FIRST_DELAY_MS), MAX_DELAY_MS);
}

/** The lines that a long-running command prints. */
export class CommandFeed implements SpoolFeed {
  readonly label: string;
  private readonly program: string;
  private readonly decoder: SourceDecoder;
  private readonly scanner: LineScanner;

  constructor(
    private readonly config: SourceConfigOf<'command'>,
    private readonly context: SourceContext,
  ) {
    this.program = config.command[0] ?? '';
    if (this.program.trim() === '') throw new InputError('The command is empty.');
    // Leave out the arguments, which may contain a secret.
    this.label = `command ${basename(this.program)}`;
    this.decoder = new SourceDecoder(config.encoding);
    this.scanner = createEventScanner(this.decoder, config.filter);
  }

  get fault(): string | undefined {
    return this.decoder.describeFault('The command’s output');
  }

  start(spool: Spool, wake: () => void, fail: (error: Error) => void): AsyncDisposable {
    const stopper = new AbortController();
    const store = async (lines: readonly ScannedLine[]): Promise<void> => {
      if ((await this.store(lines, spool, stopper.signal)) || this.fault) wake();
      // Yield, so that a flood of output does not starve the rest of this process.
      await nextTick();
    };
    const running = this.keepRunning(store, fail, stopper.signal);
    return {
      async [Symbol.asyncDispose]() {
        stopper.abort();
        await running;
      },
    };
  }

  diagnose(): MonitorFinding[] {
    const { folder, env } = this.context;
    const path = existsSync(folder) && findCommand(this.program, env, folder);
    if (path) return [{ area: 'input', status: 'ok', message: `The command runs ${path}.`, facts: { path } }];
    const message = `"${this.program}" is not on PATH. For a program in ${folder}, write ./NAME.`;
    return [{ area: 'input', status: 'error', message }];
  }

  /** Never rejects. */
  private async keepRunning(
    store: (lines: readonly ScannedLine[]) => Promise<void>,
    fail: (error: Error) => void,
    signal: AbortSignal,
  ): Promise<void> {
    const { config, context, scanner } = this;
    for (let delay = 0; !signal.aborted; await sleep(delay, undefined, { signal }).catch(() => {})) {
      const began = performance.now();
      const reason = await followCommand(config.command, context, scanner, store, signal).catch(messageOf);
      delay = nextRestartDelay(delay, performance.now() - began);
      if (!signal.aborted) fail(new Error(`${reason}\nThe command starts again in ${delay / 1000} s.`));
    }
  }

  /** While the spool is full or refuses writes, nothing more is read, which makes the command wait. */
  private async store(lines: readonly ScannedLine[], spool: Spool, signal: AbortSignal): Promise<boolean> {
    const newId = (): string => `command:${randomUUID()}`;
    const events = lines.map((line) => ({ id: newId(), at: Date.now(), ...lineEventContent(line) }));
    while (events.length > 0) {
      try {
        return spool.add(events) > 0;
      } catch (error) {
        if (!(error instanceof SpoolFullError || isRefusedWrite(error))) throw error;
        await sleep(FULL_RETRY_MS, undefined, { signal });
      }
    }
    return false;
  }
}
