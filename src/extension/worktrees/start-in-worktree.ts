import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { Services } from '../../services/create-services';
import { requireRepository } from '../../services/platform/git/repository';
import { messageOf } from '../../shared/errors';
import type { ChatViews } from '../chat/chat-views';
import { escapeLinks } from '../ui/escape';
import { revealFileError } from '../ui/open';
import { pickBranch } from './branch-picker';
import { setUpWorktree } from './set-up-worktree';

export async function switchBranch(
  services: Services,
  chats: ChatViews,
  conversation: Conversation,
): Promise<void> {
  const { branches, worktrees } = services.checkouts;
  const { folder } = conversation.state;
  if (worktrees.containing(folder)?.state === 'gone')
    throw new Error('This conversation’s worktree is gone, so it has no branch. Start a new conversation.');
  await requireRepository(services.git, projectFolder(conversation));
  const choice = await pickBranch(branches, folder);
  if (!choice) return;
  if (choice.kind === 'worktree') return startInWorktree(services, chats, conversation);
  try {
    if (choice.kind === 'create') await branches.create(folder, choice.name);
    else await branches.switchTo(folder, choice.branch);
  } catch (error) {
    // Modal, because a notification would collapse Git's list of files into one line.
    const detail = messageOf(error)
      .replace(/^(error|fatal): /gm, '')
      .replace(/\s*Aborting$/, '');
    void vscode.window.showErrorMessage('The branch was not switched.', { modal: true, detail });
  }
}

/** Moves `from` to a new worktree if it has no messages. Otherwise starts a new conversation there. */
export async function startInWorktree(
  { checkouts, conversations }: Services,
  chats: ChatViews,
  from: Conversation,
): Promise<void> {
  const isNew = from.state.title === '';
  const options = { title: isNew ? from.composer.draft : undefined, isInteractive: true };
  const worktree = await checkouts.worktrees.create(projectFolder(from), options).catch(revealFileError);
  const conversation = isNew
    ? await checkouts.moveDraft(from, worktree)
    : conversations.create(worktree.folder, from.state.settings);
  const [{ problem }] = await Promise.all([
    setUpWorktree(checkouts.worktrees, worktree),
    isNew ? chats.replace(from, conversation) : chats.reveal(conversation),
  ]);
  if (problem === undefined || chats.isVisible(conversation)) return;
  const message = `The worktree ${worktree.name} is kept, but not set up. ${problem}`;
  if (await vscode.window.showWarningMessage(escapeLinks(message), 'Open Conversation'))
    await chats.reveal(conversation);
}

export function projectFolder({ state }: Conversation): string {
  if (state.project === undefined)
    throw new Error('This conversation has no project. Open a Git repository, and start a new conversation.');
  return state.folder;
}
