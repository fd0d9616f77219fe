import type { AccessOptions } from '../../../shared/access-choices';
import type { DriverParts } from '../core/turn-controller';

/** Keeps the access picker true. A loaded thread has its own rules; otherwise Codex says what the next would get. */
export class AccessOptionsLoader {
  private latest?: Promise<AccessOptions>;

  constructor(
    private readonly parts: Pick<DriverParts, 'stored' | 'ownership' | 'presenter'>,
    private readonly read: (folder: string) => Promise<AccessOptions>,
  ) {
    parts.ownership.onLoaded(() => this.refresh());
  }

  refresh(): void {
    const { stored, ownership, presenter } = this.parts;
    this.latest = undefined;
    if (ownership.thread) return presenter.showAccess(ownership.thread.policy.options);
    if (!presenter.isWatched) return;
    const reading = (this.latest = this.read(stored.read().folder));
    reading.then(
      (options) => this.latest === reading && presenter.showAccess(options),
      // A banner says what is wrong with Codex.
      () => undefined,
    );
  }
}
