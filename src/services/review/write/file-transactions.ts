import { randomUUID } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { Emitter } from '../../platform/events';
import { canonicalPath } from '../../platform/files/canonical-path';
import { linksInPath, refuseReplacedFolder } from '../../platform/files/folder-links';
import { isSameFolder } from '../../platform/files/paths';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import { SerialQueue } from '../../platform/serial-queue';
import type { UserEdits } from '../checkpoints/user-edits';
import type { ContentStore } from '../files/content';
import { FolderView } from '../files/folder-view';
import type { UnsavedBuffers } from '../files/unsaved-buffers';
import type { UndoStore, WriteJournal } from '../store/undo-store';
import { ChangeWriter } from './change-writer';
import type { CompletedWrite } from './moved-files';
import { planChanges, type WriteConflict, type WriteRequest } from './plan-changes';
import { planUnsaved } from './plan-unsaved';

export interface FileTransaction {
  readonly folder: string;
  readonly requests: readonly WriteRequest[];
  /** Overwrites conflicting edits, where they can be restored afterwards. */
  readonly overwrite?: boolean;
  /** Runs inside the database transaction that commits the write. */
  readonly commit: (written: WriteJournal) => void;
}

/** If there are conflicts, nothing was written. Their paths are absolute. */
export type TransactionResult =
  | { readonly written: WriteJournal; readonly keptFolders: readonly string[] }
  | { readonly conflicts: readonly WriteConflict[] };

/** Changes a folder's files atomically, and makes the same changes to unsaved text in editors. */
export class FileTransactions {
  private readonly queue = new SerialQueue();
  private readonly written = new Emitter<CompletedWrite>();

  readonly onWritten = this.written.event;

  constructor(
    private readonly store: UndoStore,
    private readonly contents: ContentStore,
    private readonly buffers: UnsavedBuffers,
    private readonly userEdits: UserEdits,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {}

  run(transaction: FileTransaction): Promise<TransactionResult> {
    const { folder } = transaction;
    const write = (): Promise<TransactionResult> =>
      this.rollBackAbandoned(folder).then(() => this.write(transaction));
    return this.queue.run(() =>
      this.leases.withLease(leaseName(folder), write, ({ label }) => {
        throw new Error(`The window “${label}” is changing these files. Try again in a moment.`);
      }),
    );
  }

  /** Rolls back the writes of processes that died midway. */
  recover(): Promise<void> {
    return this.queue.run(async () => {
      for (const { folder } of this.store.journals())
        await this.leases.withLease(leaseName(folder), () => this.rollBackAbandoned(folder));
    });
  }

  private async write({ folder, requests, overwrite, commit }: FileTransaction): Promise<TransactionResult> {
    refuseReplacedFolder(folder);
    const view = new FolderView(await realpath(folder), this.contents.maxBytes);
    const unsaved = await planUnsaved(folder, requests, this.buffers, this.contents);
    // Text that is still in its editor has not been saved to the disk.
    const forDisk = requests.map((request) =>
      unsaved.texts.has(request.path) ? { ...request, unsaved: undefined } : request,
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
    let written: WriteJournal;
    try {
      const writer = new ChangeWriter(view.root, journal.id, this.contents, view);
      written = { ...journal, changes: await writer.write(journal.changes) };
      this.store.atomically(() => {
        this.store.closeJournal(journal.id);
        // Record the write, so that it is not attributed to a conversation that is running in this folder.
        this.userEdits.record(written.changes, folder);
        commit(written);
      });
    } catch (error) {
      await this.rollBack(journal).catch((failure: unknown) => {
        const problems = `${messageOf(error)} Putting the files back failed too: ${messageOf(failure)}`;
        throw new Error(`${problems} Wheelhouse tries that again when it next starts.`);
      });
      throw new Error(`Nothing was changed. ${messageOf(error)}`, { cause: error });
    }
    for (const [path, bytes] of unsaved.texts) await this.buffers.replace(join(folder, path), bytes);
    this.written.fire({ folder, requests, changes: written.changes });
    return { written, keptFolders: plan.keptFolders };
  }

  private async rollBackAbandoned(folder: string): Promise<void> {
    for (const journal of this.store.journals().filter((journal) => isSameFolder(journal.folder, folder))) {
      // It waits until the user confirms that the project has moved.
      if (linksInPath(journal.folder).length > 0) continue;
      this.log.warn(`An undo in ${folder} did not finish. Putting its files back.`);
      await this.rollBack(journal);
    }
  }

  private async rollBack({ id, folder, changes }: WriteJournal): Promise<void> {
    const root = await realpath(folder).catch(() => undefined);
    if (root) await new ChangeWriter(root, id, this.contents).rollBack(changes);
    this.store.closeJournal(id);
  }
}

function leaseName(folder: string): string {
  return `write:${canonicalPath(folder)}`;
}
