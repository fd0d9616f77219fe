import type { Attachment } from '../../shared/attachments';
import type { ChatViews } from '../chat/chat-views';

/** Prepares the message and leaves the sending to the user, who may have more to say. What they have typed stays. */
export async function draftFix(
  chats: ChatViews,
  request: string,
  attachments: readonly Attachment[],
): Promise<void> {
  const conversation = chats.current;
  const { composer } = conversation;
  composer.attach(attachments);
  if (composer.draft.trim() === '') composer.setDraft(request);
  await chats.reveal(conversation);
}
