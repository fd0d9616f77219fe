import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../services/conversations';
import type { DependentList, TransferResult, TrashEntry } from '../../services/trash';
import { count, firstLine } from '../../shared/format';
import type { ChatViews } from '../chat/chat-views';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { browseFolder, confirm, inform, offerCommand, withNotification } from '../ui/dialogs';
import { escapeLinks } from '../ui/escape';

/** What the tree's menus pass. The Recycle Bin row itself has no `deleted`, which means all entries. */
export interface TrashArgs {
  readonly deleted?: TrashEntry;
  /** If set, undoing the deletion also reveals the conversation. */
  readonly wasVisible?: boolean;
}

const PERMANENT_DETAIL =
  'Messages, undo history and any files made without a project are deleted. Your projects’ files stay as they are.';

export class TrashCommands {
  constructor(
    private readonly runtime: EditorRuntime,
    private readonly chats: ChatViews,
  ) {}

  /** Deleting can be undone, so this asks only if a monitor, a schedule or a run depends on the conversation. */
  async delete(conversation: Conversation): Promise<void> {
    const { trash } = this.runtime.services;
    const name = quoted(conversation.state.title || 'Draft');
    const detail = describeDependents(await trash.checkDeletable(conversation));
    if (detail && !(await confirm(`Move ${name} to the recycle bin?`, detail, 'Delete'))) return;
    const wasVisible = this.chats.isVisible(conversation);
    await trash.delete(conversation);
    const target: TrashArgs = { deleted: trash.list().find(({ id }) => id === conversation.id), wasVisible };
    void offerCommand(`${name} is in the recycle bin.`, 'Undo', 'wheelhouse.bin.restore', target);
  }

  async restore({ deleted, wasVisible }: TrashArgs): Promise<void> {
    if (!deleted) return;
    const { trash, conversations } = this.runtime.services;
    await trash.restore(deleted.id);
    const conversation = wasVisible && conversations.get(deleted.id);
    if (conversation) await this.chats.reveal(conversation);
  }

  async empty(only?: TrashEntry): Promise<void> {
    const entries = this.entries(only);
    const question = `Permanently delete ${describe(entries)}?`;
    if (!(await confirm(question, PERMANENT_DETAIL, 'Delete Permanently'))) return;
    const ids = entries.map(({ id }) => id);
    const kept = await withNotification('Deleting', () => this.runtime.services.trash.empty(ids));
    if (kept.length === 0) return;
    const reason =
      'A conversation outside the bin was forked from there and needs those messages. Delete that one too.';
    const message = `Still in the recycle bin: ${describe(kept)}. ${reason}`;
    void vscode.window.showWarningMessage(escapeLinks(message));
  }

  async restoreInto(only?: TrashEntry): Promise<void> {
    const entries = this.entries(only);
    const title = 'Choose the Codex Home to Restore Into';
    const home = await browseFolder({ title, openLabel: 'Restore Here', defaultUri: defaultHome() });
    if (!home) return;

    const ids = entries.map(({ id }) => id);
    const results = await withNotification('Restoring', () =>
      this.runtime.services.trash.restoreInto(ids, home),
    );
    const text = transferReport(entries, results, home);
    if (results.some(({ outcome }) => outcome === 'failed')) throw new Error(text);
    void inform(text);
  }

  private entries(only?: TrashEntry): TrashEntry[] {
    const entries = only ? [only] : this.runtime.services.trash.list();
    if (entries.length === 0) throw new Error('The recycle bin is empty.');
    return entries;
  }
}

/** Conversations with the same outcome share a sentence. */
function transferReport(
  entries: readonly TrashEntry[],
  results: readonly TransferResult[],
  home: string,
): string {
  const groups = Map.groupBy(results, ({ outcome, reason }) => reason ?? outcome);
  const sentences = [...groups.values()].map((group) => {
    const which = describe(entries.filter((entry) => group.some(({ id }) => id === entry.id)));
    if (group[0]?.outcome === 'restored') return `Restored ${which} into ${home}.`;
    if (group[0]?.outcome === 'duplicate') return `Already there, and left in the recycle bin: ${which}.`;
    return `Left in the recycle bin: ${which}. ${group[0]?.reason}`;
  });
  return sentences.join(' ');
}

/** The dialog starts in ~/.codex, which is hard to browse to because dialogs hide dot folders. */
function defaultHome(): vscode.Uri {
  const home = join(homedir(), '.codex');
  return vscode.Uri.file(existsSync(home) ? home : homedir());
}

function describeDependents({ monitors, schedules, runs }: DependentList): string {
  return [
    ...monitors.map(({ name }) => `The monitor ${quoted(name)} is paused until you resume it.`),
    ...schedules.map(({ name }) => `The schedule ${quoted(name)} is paused until you resume it.`),
    ...runs.map(
      ({ name }) =>
        `The gated run ${quoted(name)} stays open. It can go on once you restore the conversation, or in a new one once you empty the bin.`,
    ),
  ].join('\n');
}

function describe(entries: readonly TrashEntry[]): string {
  const [first] = entries;
  return first && entries.length === 1 ? quoted(first.title) : count(entries.length, 'conversation');
}

function quoted(name: string): string {
  return `“${firstLine(name, 60)}”`;
}
