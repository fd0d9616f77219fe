import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Senders } from '../../services/trash/dependents';
import type { BinEntry, Transferred } from '../../services/trash/recycle-bin';
import type { Conversation } from '../../services/conversations/conversation';
import { count, firstLine } from '../../shared/format';
import type { ChatViews } from '../chat/chat-views';
import { plainNotice } from '../ui/plain-text';
import { browseFolder, confirm, inProgress } from '../ui/dialogs';
import type { Runtime } from '../runtime/runtime';

/** What the tree's menus pass. The Recycle Bin row itself has no `deleted`, which means all entries. */
export interface BinTarget {
  readonly deleted?: BinEntry;
  /** If set, undoing the deletion also reveals the conversation. */
  readonly wasInSight?: boolean;
}

const FOR_GOOD =
  'Messages, undo history and any files made without a project are deleted. Your projects’ files stay as they are.';

export class BinCommands {
  constructor(
    private readonly runtime: Runtime,
    private readonly chats: ChatViews,
  ) {}

  /** Deleting can be undone, so this asks only if a monitor, a schedule or a run depends on the conversation. */
  async delete(conversation: Conversation): Promise<void> {
    const { bin } = this.runtime.services;
    const name = quoted(conversation.state.title || 'Draft');
    const detail = consequences(await bin.check(conversation));
    if (detail && !(await confirm(`Move ${name} to the recycle bin?`, detail, 'Delete'))) return;
    const wasInSight = this.chats.isInSight(conversation);
    await bin.delete(conversation);
    const target: BinTarget = { deleted: bin.list().find(({ id }) => id === conversation.id), wasInSight };
    void vscode.window
      .showInformationMessage(plainNotice(`${name} is in the recycle bin.`), 'Undo')
      .then((undo) => undo && vscode.commands.executeCommand('wheelhouse.bin.restore', target));
  }

  async restore({ deleted, wasInSight }: BinTarget): Promise<void> {
    if (!deleted) return;
    const { bin, conversations } = this.runtime.services;
    await bin.restore(deleted.id);
    const conversation = wasInSight && conversations.get(deleted.id);
    if (conversation) await this.chats.reveal(conversation);
  }

  async empty(only?: BinEntry): Promise<void> {
    const entries = this.entries(only);
    const question = `Permanently delete ${describe(entries)}?`;
    if (!(await confirm(question, FOR_GOOD, 'Delete Permanently'))) return;
    const kept = await inProgress('Deleting', () =>
      this.runtime.services.bin.empty(entries.map(({ id }) => id)),
    );
    if (kept.length === 0) return;
    const reason =
      'A conversation outside the bin was forked from there and needs those messages. Delete that one too.';
    void vscode.window.showWarningMessage(
      plainNotice(`Still in the recycle bin: ${describe(kept)}. ${reason}`),
    );
  }

  async restoreInto(only?: BinEntry): Promise<void> {
    const entries = this.entries(only);
    const home = await browseFolder({
      title: 'Choose the Codex Home to Restore Into',
      openLabel: 'Restore Here',
      defaultUri: usualHome(),
    });
    if (!home) return;

    const ids = entries.map(({ id }) => id);
    const results = await inProgress('Restoring', () => this.runtime.services.bin.restoreInto(ids, home));
    const text = transferReport(entries, results, home);
    if (results.some(({ outcome }) => outcome === 'failed')) throw new Error(text);
    void vscode.window.showInformationMessage(plainNotice(text));
  }

  private entries(only?: BinEntry): BinEntry[] {
    const entries = only ? [only] : this.runtime.services.bin.list();
    if (entries.length === 0) throw new Error('The recycle bin is empty.');
    return entries;
  }
}

/** Conversations with the same outcome share a sentence. */
function transferReport(entries: readonly BinEntry[], results: readonly Transferred[], home: string): string {
  const groups = Map.groupBy(results, ({ outcome, reason }) => reason ?? outcome);
  const sentences = [...groups.values()].map((alike) => {
    const which = describe(entries.filter((entry) => alike.some(({ id }) => id === entry.id)));
    if (alike[0]?.outcome === 'restored') return `Restored ${which} into ${home}.`;
    if (alike[0]?.outcome === 'duplicate') return `Already there, and left in the recycle bin: ${which}.`;
    return `Left in the recycle bin: ${which}. ${alike[0]?.reason}`;
  });
  return sentences.join(' ');
}

/** The dialog starts in ~/.codex, which is hard to browse to because dialogs hide dot folders. */
function usualHome(): vscode.Uri {
  const home = join(homedir(), '.codex');
  return vscode.Uri.file(existsSync(home) ? home : homedir());
}

function consequences({ monitors, schedules, runs }: Senders): string {
  return [
    ...monitors.map(({ name }) => `The monitor ${quoted(name)} is paused until you resume it.`),
    ...schedules.map(({ name }) => `The schedule ${quoted(name)} is paused until you resume it.`),
    ...runs.map(
      ({ name }) =>
        `The gated run ${quoted(name)} stays open. It can go on once you restore the conversation, or in a new one once you empty the bin.`,
    ),
  ].join('\n');
}

function describe(entries: readonly BinEntry[]): string {
  const [first] = entries;
  return first && entries.length === 1 ? quoted(first.title) : count(entries.length, 'conversation');
}

function quoted(name: string): string {
  return `“${firstLine(name, 60)}”`;
}
