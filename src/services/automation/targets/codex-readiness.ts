import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { blockingBanner } from '../../../shared/failure-text';
import type { TargetConfig } from '../../../shared/monitors';
import type { Setup } from '../../../shared/setup';
import { CRASH_WINDOW_MS } from '../../codex/protocol';
import type { Codex } from '../../codex/setup';
import { Emitter } from '../../platform/events';

/** While Codex starts for the first time, `ready` is false and there is no `reason`. */
export interface ReadinessState {
  readonly ready: boolean;
  readonly reason?: string;
}

/** Whether this process can deliver to a target. A restart of Codex does not change the answer. */
export class CodexReadiness {
  private readonly changed = new Emitter<void>();
  private state?: ReadinessState;
  private unreadySince?: number;

  readonly onChange = this.changed.event;

  constructor(private readonly codex: Pick<Codex, 'setup' | 'server' | 'signIn' | 'home'>) {}

  /** Starts Codex if the target needs it. */
  check(target: TargetConfig): ReadinessState {
    const { setup } = this.codex;
    if (!needsOurCodex(target)) return { ready: true };
    if (!this.state) {
      this.state = { ready: false };
      setup.onChange(() => void this.refresh());
      void this.refresh();
    }
    this.restartIfNeeded(this.state);
    return this.state;
  }

  async settled(): Promise<ReadinessState> {
    const state = toReadinessState(await this.codex.setup.settled());
    this.restartIfNeeded(state);
    return state;
  }

  /** Checks again whether Codex is ready, restarting it if needed. Does not start a Codex that was never started. */
  recheck(): void {
    const { ready, banners } = this.codex.setup.current;
    if (ready || banners.length > 0) void this.settled();
  }

  /** Nobody may be there to press Reconnect, and Codex notices another process's sign-in only on a restart. */
  private restartIfNeeded({ reason }: ReadinessState): void {
    const { server, signIn, home } = this.codex;
    const now = Date.now();

    this.unreadySince = reason && !signIn.isInProgress ? (this.unreadySince ?? now) : undefined;
    if (this.unreadySince === undefined) return;
    const file = join(home, 'auth.json');
    const signedInAt = existsSync(file) ? statSync(file).mtimeMs : 0;
    const hasNewSignIn = signedInAt > this.unreadySince && signedInAt <= now;
    if (!hasNewSignIn && now - this.unreadySince < CRASH_WINDOW_MS) return;
    this.unreadySince = undefined;
    void server.reconnect();
  }

  private async refresh(): Promise<void> {
    this.state = await this.settled();
    this.changed.fire();
  }
}

export function needsOurCodex(target: TargetConfig): boolean {
  return target.kind !== 'thread' || target.server === 'managed';
}

function toReadinessState(setup: Setup): ReadinessState {
  const { ready } = setup;
  if (ready) return { ready };
  const banner = blockingBanner(setup);
  const reason = [banner?.title ?? 'Codex is not ready', banner?.detail].filter(Boolean).join('. ');
  return { ready, reason };
}
