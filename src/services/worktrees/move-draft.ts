import { realpath } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import type { Conversation, Conversations } from '../conversations';
import { pathWithin } from '../platform/files/paths';
import type { Git } from '../platform/git/git';
import { findRepository } from '../platform/git/repository';
import type { Worktree } from './worktree-store';

export async function moveDraft(
  git: Git,
  conversations: Conversations,
  from: Conversation,
  worktree: Worktree,
): Promise<Conversation> {
  const copies = await findWorktreeCopies(git, from, worktree);
  // Nothing is awaited from here on, so nothing can be typed in between.
  const { settings, attachments } = from.state;
  const to = conversations.create(worktree.folder);
  to.configure(settings);
  to.composer.setDraft(from.composer.draft);
  to.composer.attach(attachments.map((item) => ({ ...item, path: copies.get(item.path) ?? item.path })));
  from.composer.setDraft('');
  for (const { id } of attachments) from.composer.detach(id);
  return to;
}

/** Maps attached files to their copies in the worktree, which Codex should edit. Uncommitted files have none. */
async function findWorktreeCopies(
  git: Git,
  { state }: Conversation,
  worktree: Worktree,
): Promise<Map<string, string>> {
  // The draft may come from a worktree that is gone.
  const root = (await findRepository(git, state.folder))?.root ?? worktree.repository;
  const copies = new Map<string, string>();
  for (const { path } of state.attachments.filter(({ path }) => isAbsolute(path))) {
    const within = pathWithin(root, await realpath(path).catch(() => path));
    if (within === undefined) continue;
    const object = await git.tryText(worktree.path, ['rev-parse', '--verify', `HEAD:${within}`]);
    if (object) copies.set(path, join(worktree.path, within));
  }
  return copies;
}
