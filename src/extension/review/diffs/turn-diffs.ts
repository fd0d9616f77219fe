import { hash } from 'node:crypto';
import { basename } from 'node:path';
import type { Conversation } from '../../../services/conversations';
import type { Services } from '../../../services/create-services';
import type { FileDiff } from '../../../services/review';
import { entriesByPath, rememberDiff, type TurnsScope } from './diff-scopes';
import { diffSides, showDiff, showMultiDiff, singleDiff, type DiffSides } from './diff-sides';

export async function openTurnDiff(
  services: Services,
  { id }: Conversation,
  turnId: string,
  path?: string,
): Promise<void> {
  const { folder, files } = services.review.turns.turnDiffs(turnId, path);
  const [file] = files;
  if (!file) throw new Error('That turn changed no files.');
  const scope = { conversationId: id, turnIds: [turnId], path, digest: hashOf(services, [turnId], path) };
  if (!path) return openMultiDiff(services, 'Changes in Turn', scope, folder, files);
  const diff = singleDiff(basename(path), await diffSides(services, folder, file, 'single'));
  if (diff) await showDiff(diff.sides, rememberDiff(`${diff.name} (Changes in Turn)`, scope));
}

/** Returns whether there was anything to show. */
export async function openConversationDiff(
  services: Services,
  { id, state: { folder } }: Conversation,
  title: string,
): Promise<boolean> {
  const { turns } = services.review;
  const turnIds = turns.undoableTurns(id, folder);
  const scope = { conversationId: id, turnIds, digest: hashOf(services, turnIds), conversationTitle: title };
  const files = await turns.conversationDiffs(id, folder);
  if (files.length === 0) return false;
  await openMultiDiff(services, title, scope, folder, files);
  return true;
}

/** Whether the turns have changed more since their diff was opened. */
export function isDiffOutdated(services: Services, { turnIds, path, digest }: TurnsScope): boolean {
  return hashOf(services, turnIds, path) !== digest;
}

export async function reopenTurnsDiff(
  services: Services,
  conversation: Conversation,
  { turnIds: [turnId = ''], path, conversationTitle }: TurnsScope,
): Promise<void> {
  if (conversationTitle === undefined) await openTurnDiff(services, conversation, turnId, path);
  else await openConversationDiff(services, conversation, conversationTitle);
}

async function openMultiDiff(
  services: Services,
  title: string,
  scope: TurnsScope,
  folder: string,
  files: readonly FileDiff[],
): Promise<void> {
  const sides: DiffSides[] = [];
  for (const file of files) sides.push(...(await diffSides(services, folder, file, 'multi')));
  await showMultiDiff(sides, rememberDiff(title, { ...scope, entries: entriesByPath(sides) }));
}

function hashOf({ review: { turns } }: Services, turnIds: readonly string[], path?: string): string {
  const files = turnIds.flatMap((turnId) => turns.turnDiffs(turnId, path).files);
  return hash('sha256', JSON.stringify(files.map((file) => [file.path, file.from, file.before, file.after])));
}
