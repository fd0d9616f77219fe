import { basename, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations/conversation';
import type { Services } from '../../services/create-services';
import { isInside } from '../../services/paths';
import type { RestoreScope, ReviewRequest } from '../../shared/review';
import { reveal } from '../file-menu/linked-file';
import { openFileDiff, openMultiDiff } from '../review/diffs';
import { carryOut } from './carry-out';

/** Does what a turn's card or a message's menu asks. */
export async function performReviewRequest(
  request: ReviewRequest,
  conversation: Conversation,
  services: Services,
): Promise<void> {
  const { turns, undo } = services.review;
  switch (request.type) {
    case 'openTurnFile': {
      const { folder, files } = turns.filesOfTurn(request.turnId);
      const file = files.find(({ path }) => path === request.path);
      if (!file) throw new Error(`${request.path} is no longer among that turn’s changes.`);
      return openFileDiff(services, folder, file, `${basename(file.path)} (Changes in Turn)`);
    }
    case 'reviewTurn': {
      const { folder, files } = turns.filesOfTurn(request.turnId);
      if (files.length === 0) throw new Error('That turn changed no files.');
      return openMultiDiff(services, 'Changes in Turn', folder, files);
    }
    case 'reviewConversation': {
      const files = turns.filesOfConversation(conversation.id, conversation.state.folder);
      if (files.length === 0) throw new Error('No changes of this conversation are in force.');
      return openMultiDiff(services, 'Changes in Conversation', conversation.state.folder, files);
    }
    case 'undoTurn':
      return carryOut('Undo', (consent) => undo.turn(conversation, request.turnId, consent), services);
    case 'redoTurn':
      return carryOut('Redo', (consent) => undo.redoTurn(request.turnId, consent), services);
    case 'restoreBefore':
      return restoreBefore(conversation, request.turnId, request.scope, services);
    case 'revealFile':
      return reveal(vscode.Uri.file(locate(turns.folderOf(request.turnId), request.path)));
    case 'copyPath':
      return vscode.env.clipboard.writeText(locate(turns.folderOf(request.turnId), request.path));
  }
}

function restoreBefore(
  conversation: Conversation,
  turnId: string,
  scope: RestoreScope,
  services: Services,
): Promise<void> {
  const { undo } = services.review;
  const lead = scope === 'files' ? undefined : 'Restored the conversation.';
  return carryOut(
    'Undo',
    (consent) => undo.restoreBefore(conversation, turnId, scope, consent),
    services,
    lead,
  );
}

function locate(folder: string, path: string): string {
  const absolute = resolve(folder, path);
  if (!isInside(folder, absolute)) throw new Error(`${path} is outside the conversation’s folder.`);
  return absolute;
}
