import { randomUUID } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors';
import { Emitter } from '../platform/events';
import type { Log } from '../platform/log';
import { Serial } from '../platform/serial';
import type { Leases } from '../platform/peers/leases';
import type { Journal, UndoStore } from './undo-store';
import type { Buffers } from './buffers';
import type { Contents } from './content';
import { FolderView } from './disk';
import type { Written } from './moved-files';
import { planChanges, type Conflict, type Wish } from './plan';
import { planUnsaved } from './plan-unsaved';
import type { UserEdits } from './user-edits';
import { ChangeWriter } from './write-changes';

export interface Transaction {
  readonly folder: string;
  readonly wishes: readonly Wish[];
  /** Overwrites conflicting edits, where they can be restored afterwards. */
  readonly overwrite?: boolean;
  /** Runs inside the database transaction that commits the write. */
  readonly commit: (written: Journal) => void;
}

/** If there are conflicts, nothing was written. Their paths are absolute. */
export type Attempt =
  | { readonly written: Journal; readonly keptFolders: readonly string[] }
  | { readonly conflicts: readonly Conflict[] };

/** Changes a folder's files atomically, and makes the same changes to unsaved text in editors. */
export class Transactions {
  private readonly serial = new Serial();
  private readonly written = new Emitter<Written>();

  readonly onWritten = this.written.event;

  constructor(
    private readonly store: UndoStore,
    private readonly contents: Contents,
    private readonly buffers: Buffers,
    private readonly userEdits: UserEdits,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {}

  run(transaction: Transaction): Promise<Attempt> {
    return this.serial.run(async () => {
      const lease = leaseOf(transaction.folder);
      const other = await this.leases.acquire(lease);
      if (other)
        throw new Error(`The window “${other.label}” is changing these files. Try again in a moment.`);
      try {
        await this.rollBackAbandoned(transaction.folder);
        return await this.attempt(transaction);
      } finally {
        this.leases.release(lease);
      }
    });
  }

  /** Rolls back the writes of processes that died midway. */
  recover(): Promise<void> {
    return this.serial.run(async () => {
      for (const { folder } of this.store.journals()) {
        if (await this.leases.acquire(leaseOf(folder))) continue;
        await this.rollBackAbandoned(folder).finally(() => this.leases.release(leaseOf(folder)));
      }
    });
  }

  private async attempt({ folder, wishes, overwrite, commit }: Transaction): Promise<Attempt> {
    const view = new FolderView(await realpath(folder), this.contents.maxBytes);
    const unsaved = await planUnsaved(folder, wishes, this.buffers, this.contents);
    // Text that is still in its editor has not been saved to the disk.
    const forDisk = wishes.map((wish) =>
      unsaved.texts.has(wish.path) ? { ...wish, unsaved: undefined } : wish,
    );
    const plan = await planChanges(forDisk, view, this.contents);
    const byPath = new Map(
      [...unsaved.conflicts, ...plan.conflicts]
        .sort((a, b) => Number(b.canOverwrite) - Number(a.canOverwrite))
        .map((conflict) => [conflict.path, conflict]),
    );
    const conflicts = [...byPath.values()].map((conflict) => ({
      ...conflict,
      path: join(folder, conflict.path),
    }));
    if (conflicts.some(({ canOverwrite }) => !canOverwrite || !overwrite)) return { conflicts };

    const journal = { id: randomUUID(), folder, changes: plan.changes, unsaved: unsaved.changes };
    this.store.openJournal(journal);
    try {
      await new ChangeWriter(view.root, journal.id, this.contents, view).write(journal.changes);
      this.store.atomically(() => {
        this.store.closeJournal(journal.id);
        // Record the write, so that it is not attributed to a conversation that is running in this folder.
        this.userEdits.record(journal.changes, folder);
        commit(journal);
      });
    } catch (error) {
      await this.rollBack(journal).catch((failure: unknown) => {
        const problems = `${messageOf(error)} Putting the files back failed too: ${messageOf(failure)}`;
        throw new Error(`${problems} Wheelhouse tries that again when it next starts.`);
      });
      throw new Error(`Nothing was changed. ${messageOf(error)}`, { cause: error });
    }
    for (const [path, bytes] of unsaved.texts) await this.buffers.replace(join(folder, path), bytes);
    this.written.fire({ folder, wishes, changes: journal.changes });
    return { written: journal, keptFolders: plan.keptFolders };
  }

  private async rollBackAbandoned(folder: string): Promise<void> {
    for (const journal of this.store.journals().filter((journal) => journal.folder === folder)) {
      this.log.warn(`An undo in ${folder} did not finish. Putting its files back.`);
      await this.rollBack(journal);
    }
  }

  private async rollBack({ id, folder, changes }: Journal): Promise<void> {
    const root = await realpath(folder).catch(() => undefined);
    if (root) await new ChangeWriter(root, id, this.contents).rollBack(changes);
    this.store.closeJournal(id);
  }
}

function leaseOf(folder: string): string {
  return `write:${folder}`;
}
