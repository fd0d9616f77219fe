import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { Prompt } from '../../shared/prompts';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { inform } from '../ui/dialogs';
import { notifyDesktop } from '../ui/notify-desktop';
import { readSettings } from '../ui/settings';
import type { ChatViews } from './chat-views';

const WANTS: Readonly<Record<Prompt['kind'], string>> = {
  command: 'wants to run a command',
  fileChange: 'wants to change files',
  permissions: 'asks for more access',
  questions: 'has a question',
  elicitation: 'needs your input for a tool',
};

/** Notifies of prompts and finished turns in conversations that are not visible. It never answers a prompt. */
export function registerChatNotifications(chats: ChatViews, runtime: EditorRuntime): vscode.Disposable {
  async function notify(conversation: Conversation, event: string): Promise<void> {
    const message = `Codex ${event} in “${conversation.state.title}”.`;
    notifyDesktop(runtime.services, message);
    if (chats.isVisible(conversation)) return;
    if (await inform(message, 'Show')) await chats.reveal(conversation);
  }

  return runtime.whenLoaded(({ conversations, finishedTurns }) =>
    vscode.Disposable.from(
      conversations.onPrompt(({ conversation, prompt }) => void notify(conversation, WANTS[prompt.kind])),
      finishedTurns.onFinish((conversation) => {
        if (readSettings('notifications').turnFinished) void notify(conversation, 'has finished');
      }),
    ),
  );
}
