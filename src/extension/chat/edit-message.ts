import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import type { EditorRequest } from '../../shared/messages';
import { runUndo, type UndoAttempt } from '../review/undo/run-undo';

const DONE = 'Sent the edited message. Redo brings back the turns that it replaced.';

/** Guards against a double submit: the edit form stays open until its turn has been removed. */
const editing = new WeakSet<Conversation>();

/** Restores the conversation to before a message, and sends the edited message in its place. */
export async function editMessage(
  { turnId, text, restoreFiles }: Extract<EditorRequest, { type: 'editMessage' }>,
  conversation: Conversation,
  services: Services,
): Promise<void> {
  if (editing.has(conversation)) return;
  const scope = restoreFiles ? 'both' : 'conversation';
  const attempt: UndoAttempt = (consent) =>
    services.review.undo.restoreBefore(conversation, turnId, scope, consent, text);
  editing.add(conversation);
  await runUndo(services, 'Undo', attempt, DONE).finally(() => editing.delete(conversation));
}
