import type { AccessOptions } from '../../../shared/access-choices';
import type { ConversationFeature } from '../core/feature';
import type { ConversationStateModel } from '../core/state-model';
import type { ThreadOwnership } from '../core/thread-ownership';

/** Keeps the access picker true. A loaded thread has its own rules; otherwise Codex says what the next would get. */
export class AccessOptionsLoader implements ConversationFeature {
  private latest?: Promise<AccessOptions>;

  constructor(
    private readonly state: ConversationStateModel,
    private readonly ownership: ThreadOwnership,
    private readonly read: () => Promise<AccessOptions>,
  ) {}

  onThreadLoaded(): void {
    this.refresh();
  }

  refresh(): void {
    const { thread } = this.ownership;
    this.latest = undefined;
    if (thread) return this.state.setLocal({ accessOptions: thread.policy.options });
    if (!this.state.isWatched) return;
    const reading = (this.latest = this.read());
    reading.then(
      (accessOptions) => this.latest === reading && this.state.setLocal({ accessOptions }),
      // A banner says what is wrong with Codex.
      () => undefined,
    );
  }
}
