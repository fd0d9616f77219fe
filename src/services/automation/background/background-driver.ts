import { isBusy } from '../../../shared/conversation';
import type { Conversations } from '../../conversations';
import type { DriveOptions } from '../../gate';
import type { Event } from '../../platform/events';
import type { Peers } from '../../platform/peers/peers';
import type { BackgroundEnd, BackgroundWork } from './background-protocol';

/** Runs and groups of attempts both have this shape. */
interface Drivable {
  readonly onChange: Event<string>;
  drive(id: string, options: DriveOptions): Promise<unknown>;
}

/** Does the work of a background process, with that process's services. */
export class BackgroundDriver {
  constructor(
    private readonly kinds: Readonly<Record<BackgroundWork['kind'], Drivable>>,
    private readonly conversations: Conversations,
    private readonly peers: Peers,
  ) {}

  /** `onStarted` follows the first change, which tells every window that this process has the work. */
  async drive({ kind, id }: BackgroundWork, onStarted: () => void): Promise<void> {
    const drivable = this.kinds[kind];
    const changes = drivable.onChange((changedId) => {
      if (changedId !== id) return;
      changes.dispose();
      onStarted();
    });
    await drivable.drive(id, { onApproval: 'wait' }).finally(() => changes.dispose());
  }

  /** For when the window that started the work has closed. */
  async announce(end: BackgroundEnd, folders: readonly string[]): Promise<void> {
    await this.peers.notifyAll({ type: 'backgroundEnded', end, folders: [...folders] });
  }

  /** A message that a person typed into a run's chat has its turn here, and must not be cut off. */
  whenIdle(): Promise<void> {
    const { conversations } = this;
    const isIdle = (): boolean =>
      !conversations.all().some(({ isLoadedHere, state }) => isLoadedHere && isBusy(state));
    return new Promise((resolve) => {
      const check = (): void => {
        if (!isIdle()) return;
        changes.dispose();
        resolve();
      };
      const changes = conversations.onSummaryChange(check);
      check();
    });
  }
}
