import * as vscode from 'vscode';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { registerCommands } from '../ui/commands';
import type { EditorLog } from '../ui/log';
import type { ReviewChats } from './review-chats';
import { pickReviewTarget } from './review-target';
import { reopenRenamedTabs } from './undo/renamed-tabs';
import { runUndo } from './undo/run-undo';
import { watchUserEdits } from './undo/user-edits';

export function registerUndo(chats: ReviewChats, runtime: EditorRuntime, log: EditorLog): vscode.Disposable {
  function undoLastTurn(): Promise<void> {
    const { services } = runtime;
    const conversation = chats.current;
    return runUndo(services, 'Undo', (consent) => services.review.undo.lastTurn(conversation, consent));
  }

  function redo(): Promise<void> {
    const { services } = runtime;
    const conversation = chats.current;
    return runUndo(services, 'Redo', (consent) => services.review.undo.redoLast(conversation, consent));
  }

  async function askForReview(): Promise<void> {
    const conversation = chats.current;
    const target = await pickReviewTarget(runtime.services.git, conversation.state.folder);
    if (!target) return;
    await chats.reveal(conversation);
    await conversation.startReview(target);
  }

  return vscode.Disposable.from(
    registerCommands({ undoLastTurn, redo, askForReview }, log),
    runtime.whenLoaded(({ review }) => watchUserEdits(review, log)),
    runtime.whenLoaded(({ review }) => reopenRenamedTabs(review, log)),
  );
}
