import { basename } from 'node:path';
import type { Conversation } from '../../services/conversations/conversation';
import type { Services } from '../../services/create-services';
import { openFileDiff, openMultiDiff } from './diffs';
import { rememberDiff } from './shown-diffs';

/** With `path`, that file alone. */
export async function openTurnDiff(
  services: Services,
  { id }: Conversation,
  turnId: string,
  path?: string,
): Promise<void> {
  const { folder, files } = services.review.turns.filesOfTurn(turnId, path);
  const [file] = files;
  if (!file) throw new Error('That turn changed no files.');
  const scope = { conversationId: id, turnIds: [turnId], path };
  if (path)
    await openFileDiff(services, folder, file, rememberDiff(`${basename(path)} (Changes in Turn)`, scope));
  else await openMultiDiff(services, rememberDiff('Changes in Turn', scope), folder, files);
}

/** Returns whether there was anything to show. */
export async function openConversationDiff(
  services: Services,
  { id, state: { folder } }: Conversation,
  title: string,
): Promise<boolean> {
  const { turns } = services.review;
  const files = await turns.filesOfConversation(id, folder);
  if (files.length === 0) return false;
  const scope = { conversationId: id, turnIds: turns.turnsInForce(id, folder) };
  await openMultiDiff(services, rememberDiff(title, scope), folder, files);
  return true;
}
