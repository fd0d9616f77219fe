import type { Services } from '../../services/create-services';
import { confirm } from '../ui/dialogs';

/** Whether a turn is running in this window. */
export type IsBusy = () => boolean;

export function hasRunningTurns(services: Services | undefined): boolean {
  return services?.conversations.all().some(({ runsHere }) => runsHere) ?? false;
}

/** Asks before something that ends running turns. `verb` labels the button. */
export async function confirmInterrupt(busy: boolean, verb: string): Promise<boolean> {
  if (!busy) return true;
  const detail = 'This ends the turns that are running in this window. You can continue them afterwards.';
  return confirm('Codex is working.', detail, verb);
}
