import { accessChoice, type AccessOptions } from './access-choices';
import type { Access } from './conversation';

export interface RunAccess {
  readonly access: Access;
  /** Set if the run gets more access than the chat has. A person must see it before the run starts. */
  readonly notice?: string;
}

/** The access of a run that starts from a chat. `configured` is what `default` means in the folder. */
export function accessForRun(chat: Access, configured: AccessOptions['configured']): RunAccess {
  // Full access for one chat is no consent to work that nobody watches.
  if (chat === 'full') return { access: 'default' };
  if (chat !== 'read-only' || configured === 'read-only') return { access: chat };
  // A run cannot pass without editing files.
  const access = configured === 'full' ? 'workspace' : configured;
  const { label, description } = accessChoice(access);
  return { access, notice: `Your chat is read-only, but the run gets the access “${label}”. ${description}` };
}
