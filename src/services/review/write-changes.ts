import { chmod, mkdir, realpath, rename, rm, rmdir, symlink, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Change, Entry } from '../snapshots/types';
import { sameContent, type Contents } from './content';
import { FolderView, readContent } from './disk';
import { reverse } from './plan';

const OWNER_ALL = 0o700;

/** Writes planned changes into a folder, and takes back those of a write that did not finish. */
export class ChangeWriter {
  constructor(
    private readonly root: string,
    /** Names the temporary files, so that another process can clear them away. */
    private readonly id: string,
    private readonly contents: Contents,
  ) {}

  /** `changes` are sorted by path. Throws at the first that fails, or whose file is no longer as planned. */
  async write(changes: readonly Change[]): Promise<void> {
    // Folders stay writable while we work, and get their own permissions last.
    for (const { path, before } of changes) {
      if (before?.kind === 'folder') await chmod(await this.expect(path, before), before.mode | OWNER_ALL);
    }
    for (const { path, before } of changes.filter(needsRemoval).reverse()) {
      await (before?.kind === 'folder' ? rmdir : unlink)(await this.expect(path, before));
    }
    for (const change of changes) await this.put(change);
    for (const { path, after } of changes.toReversed()) {
      if (after?.kind === 'folder') await chmod(await this.expect(path, after), after.mode);
    }
  }

  /** Safe at any point of a `write`, and to repeat. Leaves alone what someone else has changed since. */
  async rollBack(changes: readonly Change[]): Promise<void> {
    await this.clearTemporaryFiles(changes);
    const view = new FolderView(this.root, this.contents.maxBytes);
    const back = new Map<string, Change>();
    for (const change of changes.toReversed()) {
      const current = await view.read(change.path);
      const original = reverse(change);
      if (current?.kind === 'folder') {
        const isOurs = change.before?.kind === 'folder' || change.after?.kind === 'folder';
        const emptied = [...(await view.names(change.path))].every((name) =>
          back.has(`${change.path}/${name}`),
        );
        if (isOurs && (emptied || change.before?.kind === 'folder'))
          back.set(change.path, { ...original, before: current });
      } else if (!current && needsRemoval(change)) {
        back.set(change.path, { ...original, before: undefined });
      } else if (current && sameContent(current, await this.contents.load(change.after))) {
        back.set(change.path, original);
      }
    }
    await this.write([...back.values()].reverse());
  }

  private async put(change: Change): Promise<void> {
    const content = await this.contents.load(change.after);
    const present = needsRemoval(change) ? undefined : change.before;
    if (!content || (content.kind === 'folder' && present)) return;
    const path = await this.expect(change.path, present);
    if (content.kind === 'folder') return mkdir(path, OWNER_ALL);

    // Through a rename, so that the file is whole at every moment.
    const temporary = this.temporaryBeside(path);
    if (content.kind === 'symlink') {
      await symlink(content.bytes, temporary);
    } else {
      await writeFile(temporary, content.bytes, { flag: 'wx', mode: content.mode });
      await chmod(temporary, content.mode);
    }
    await rename(temporary, path);
  }

  /** Returns the absolute path, once sure that it is reached through no link and holds `entry`. */
  private async expect(path: string, entry: Entry | undefined): Promise<string> {
    const absolute = join(this.root, path);
    if ((await realpath(dirname(absolute))) !== dirname(absolute))
      throw new Error(`${path} lies behind a link.`);
    const found = await readContent(absolute, this.contents.maxBytes);
    const matches =
      entry?.kind === 'folder'
        ? found?.kind === 'folder'
        : sameContent(found, await this.contents.load(entry));
    if (!matches) throw new Error(`${path} was changed by something else just now.`);
    return absolute;
  }

  private async clearTemporaryFiles(changes: readonly Change[]): Promise<void> {
    for (const temporary of new Set(changes.map(({ path }) => this.temporaryBeside(join(this.root, path))))) {
      const isReal = (await realpath(dirname(temporary)).catch(() => undefined)) === dirname(temporary);
      if (isReal) await rm(temporary, { force: true }).catch(() => undefined);
    }
  }

  private temporaryBeside(path: string): string {
    return join(dirname(path), `.wheelhouse-${this.id}.tmp`);
  }
}

/** A rename replaces a file or a link, but neither a folder nor with one. */
function needsRemoval({ before, after }: Change): boolean {
  return before !== undefined && (!after || (before.kind === 'folder') !== (after.kind === 'folder'));
}
