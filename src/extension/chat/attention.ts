import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations/conversation';
import type { Prompt } from '../../shared/prompts';
import { tellDesktop, wantsNotice } from '../ui/desktop-notice';
import { plainNotice } from '../ui/plain-text';
import type { Runtime } from '../runtime/runtime';
import type { ChatViews } from './chat-views';

const WANTS: Readonly<Record<Prompt['kind'], string>> = {
  command: 'wants to run a command',
  fileChange: 'wants to change files',
  permissions: 'asks for more access',
  questions: 'has a question',
  elicitation: 'needs your input for a tool',
};

/** Notifies of prompts and finished turns in conversations that are not visible. It never answers a prompt. */
export function registerAttention(chats: ChatViews, runtime: Runtime): vscode.Disposable {
  async function notify(conversation: Conversation, news: string): Promise<void> {
    const message = `Codex ${news} in “${conversation.state.title}”.`;
    tellDesktop(runtime.services, message);
    if (chats.isInSight(conversation)) return;
    if (await vscode.window.showInformationMessage(plainNotice(message), 'Show'))
      await chats.reveal(conversation);
  }

  return runtime.whenLoaded(({ conversations, completions }) => {
    // Ignore errors: a prompt that is missed here still shows when its conversation is opened.
    conversations.noticeWaiting().catch(() => undefined);
    return vscode.Disposable.from(
      conversations.onPrompt(({ conversation, prompt }) => void notify(conversation, WANTS[prompt.kind])),
      completions.onFinish((conversation) => {
        if (wantsNotice('turnFinished')) void notify(conversation, 'has finished');
      }),
    );
  });
}
