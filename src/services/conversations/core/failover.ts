import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors';
import type { Turn } from '../../../shared/transcript';
import type { Log } from '../../platform/log';
import type { SerialQueue } from '../../platform/serial-queue';
import type { DriverParts } from './turn-controller';

/** One for each retry in a row after a rate limit. */
const RATE_LIMIT_PAUSES_MS = [1000, 5000, 20_000];

export interface FailoverHost {
  /** Runs the model again on the conversation as it stands, so it sees no message twice. */
  retry(): Promise<void>;
  giveUp(): void;
  /** Nothing is sent while the retry is being prepared. */
  deliver(): void;
}

/** With automatic switching, goes on with a turn that hit a limit: elsewhere if quota ran out, else after a pause. */
export class Failover {
  private readonly retries = new Map<string, Promise<boolean>>();
  private stopper = new AbortController();
  private rateLimitsInARow = 0;

  constructor(
    private readonly parts: DriverParts,
    private readonly serial: SerialQueue,
    private readonly log: Log,
    private readonly host: FailoverHost,
  ) {}

  /** Returns whether it tries to go on with the turn, ahead of all that is queued. */
  afterTurn(turnId: string): boolean {
    const { transcript, ownership, presenter } = this.parts;
    const turn = transcript.turn(turnId);
    const prepare = turn && ownership.account && this.plan(turn, ownership.account.id);
    if (!prepare) return false;
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    presenter.isRetrying = true;
    this.retries.set(
      turnId,
      this.serial.run(async () => {
        const wentOn = await this.goOn(prepare, signal);
        if (!wentOn) this.host.giveUp();
        // The retry may have failed in its turn already.
        if (this.stopper.signal === signal) presenter.isRetrying = false;
        presenter.announce();
        this.host.deliver();
        return wentOn;
      }),
    );
    return true;
  }

  /** Whether the next turn continues this one. */
  async wasRetried(turnId: string): Promise<boolean> {
    return this.retries.get(turnId) ?? false;
  }

  cancel(): void {
    this.stopper.abort();
  }

  /** What comes before the retry. It resolves with what to tell the user, or with nothing to give up. */
  private plan(turn: Turn, accountId: string): (() => Promise<string | undefined>) | undefined {
    const { accountRouter, stored } = this.parts;
    const limit = turn.failure?.limit;
    this.rateLimitsInARow = limit === 'rate' ? this.rateLimitsInARow + 1 : 0;
    const weighed = accountRouter.afterTurn(accountId, limit === 'usage');
    if (!accountRouter.isAutomatic || endsInOutput(turn)) return undefined;
    if (limit === 'usage')
      return () => weighed.then(() => accountRouter.describeSwitch(accountId, stored.id));
    const pause = RATE_LIMIT_PAUSES_MS[this.rateLimitsInARow - 1];
    if (pause === undefined) return undefined;
    return () =>
      sleep(pause, 'The provider was limiting requests, so the turn was tried again.', { ref: false });
  }

  private async goOn(prepare: () => Promise<string | undefined>, signal: AbortSignal): Promise<boolean> {
    try {
      const notice = signal.aborted ? undefined : await Promise.race([prepare(), once(signal, 'abort')]);
      if (typeof notice === 'string' && !signal.aborted) {
        await this.host.retry();
        this.parts.transcript.addWarning('failover', notice);
        return true;
      }
    } catch (error) {
      this.log.warn(`Could not go on with the turn: ${messageOf(error)}`);
    }
    return false;
  }
}

/** The request that failed had begun its answer, and running it again would say that a second time. */
function endsInOutput({ items }: Turn): boolean {
  const last = items.findLast(({ kind }) => kind !== 'notice');
  return last?.kind === 'reply' || last?.kind === 'reasoning';
}
