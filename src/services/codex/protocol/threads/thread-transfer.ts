// Copies threads to another Codex home. We copy their session files, and that home's Codex indexes them.
import { constants } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../../shared/errors';
import type { v2 } from '../generated';
import { READ_ONLY } from '../permissions/permission-profiles';
import { readToolConfig } from '../requests/tool-config';
import { ignoring, type Connection } from '../rpc/connection';
import { MAX_PAGE, readAllPages } from '../rpc/pages';
import { deleteThreads } from './delete-threads';
import { MISSING_ON_READ } from './missing-thread';
import { LACKS_PROVIDER } from './thread-loader';

export class ThreadTransfer {
  /** The files created by the current `copy`, by thread id. */
  private readonly copies = new Map<string, string>();

  constructor(
    private readonly from: Connection,
    private readonly to: Connection,
    private readonly toHome: string,
  ) {}

  async existsInTarget(threadId: string): Promise<boolean> {
    return (await find(this.to, threadId)) !== undefined;
  }

  /**
   * Copies the thread, plus `others` and all fork ancestors as archived threads. Skips those that the target already
   * has. Rolls back unless the thread then has the same turns and items in both homes.
   */
  async copy(threadId: string, others: readonly string[]): Promise<void> {
    this.copies.clear();
    try {
      for (const thread of await this.withAncestors([threadId, ...others])) {
        if (await this.existsInTarget(thread.id)) continue;
        await this.copyFiles(thread);
        await this.index(thread);
      }
      const [here, there] = await Promise.all([outline(this.from, threadId), outline(this.to, threadId)]);
      if (!isDeepStrictEqual(here, there)) throw new Error('Some of its messages did not arrive.');
      await this.to.request('thread/unarchive', { threadId });
    } catch (error) {
      await this.rollBack();
      throw error;
    }
  }

  /** Oldest first. */
  private async withAncestors(threadIds: readonly string[]): Promise<v2.Thread[]> {
    const ids = new Set(threadIds);
    const threads: v2.Thread[] = [];
    for (const id of ids) {
      const thread = await find(this.from, id);
      if (!thread && id === threadIds[0]) throw new Error('Codex no longer has its messages.');
      if (thread) threads.push(thread);
      if (thread?.forkedFromId) ids.add(thread.forkedFromId);
    }
    return threads.sort((a, b) => a.id.localeCompare(b.id));
  }

  /** Copies the thread's file and those of its subagents, which Codex archives with it. */
  private async copyFiles(thread: v2.Thread): Promise<void> {
    const folder = join(this.toHome, 'archived_sessions');
    await mkdir(folder, { recursive: true });
    const filter = { ancestorThreadId: thread.id, archived: true, limit: MAX_PAGE };
    const subagents = await readAllPages((cursor) => this.from.request('thread/list', { ...filter, cursor }));
    for (const { id, path } of [thread, ...subagents]) {
      if (!path) throw new Error(`Codex names no file for thread ${id}.`);
      const copy = join(folder, basename(path));
      await copyFile(path, copy, constants.COPYFILE_EXCL);
      this.copies.set(id, copy);
    }
  }

  /** Codex lists the turns of a file only after it has loaded it once. */
  private async index({ id: threadId, name, modelProvider }: v2.Thread): Promise<void> {
    await this.to.request('thread/unarchive', { threadId });
    const { servers } = await readToolConfig(this.to);
    const mcp_servers = Object.fromEntries(servers.map((server) => [server.name, { enabled: false }]));
    // Load it read-only: the target home lacks the permission profile that the thread last had.
    const load = (more?: v2.ThreadResumeParams['config']): Promise<unknown> =>
      this.to.request('thread/resume', {
        threadId,
        excludeTurns: true,
        permissions: READ_ONLY,
        config: { mcp_servers, ...more },
      });
    await load().catch((error: unknown) => {
      if (!LACKS_PROVIDER.test(messageOf(error))) throw error;
      // Loading sends nothing to the provider, so a placeholder with an unreachable URL will do.
      const placeholder = { name: modelProvider, base_url: 'http://127.0.0.1:0' };
      return load({ model_providers: { [modelProvider]: placeholder } });
    });
    if (name) await this.to.request('thread/name/set', { threadId, name });
    await this.to.request('thread/archive', { threadId });
  }

  private async rollBack(): Promise<void> {
    try {
      await deleteThreads(this.to, [...this.copies.keys()]);
    } finally {
      await Promise.all([...this.copies.values()].map((copy) => rm(copy, { force: true })));
    }
  }
}

async function find(connection: Connection, threadId: string): Promise<v2.Thread | undefined> {
  const read = await connection.request('thread/read', { threadId }).catch(ignoring(MISSING_ON_READ));
  return read?.thread;
}

async function outline(connection: Connection, threadId: string): Promise<string[][]> {
  const turns = await readAllPages((cursor) =>
    connection.request('thread/turns/list', { threadId, cursor, limit: MAX_PAGE, itemsView: 'full' }),
  );
  return turns.map(({ id, items }) => [id, ...items.map((item) => item.id)]);
}
