import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { DataFolder } from '../../../../../src/services/platform/files/data-folder';
import { createSource } from '../../../../../src/services/automation/monitors/sources/create-source';
import type {
  MonitorSource,
  SourceEvent,
  SourceWatch,
} from '../../../../../src/services/automation/monitors/sources/monitor-source';
import { openDatabase } from '../../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../../src/services/platform/database/migrations';
import type { SourceConfig } from '../../../../../src/shared/monitor-sources';
import { tempDir } from '../../../../support/temp';

const watches: SourceWatch[] = [];
let shared: ReturnType<typeof openStore> | undefined;

export function openStore(home = tempDir()) {
  const data = new DataFolder({}, home);
  return { data, database: openDatabase(data.database, MIGRATIONS) };
}

export function contextIn(home = tempDir(), env: NodeJS.ProcessEnv = {}, store = (shared ??= openStore())) {
  return { ...store, monitorId: home, folder: home, userHome: home, env: { PATH: process.env.PATH, ...env } };
}

export const bodiesOf = (events: readonly SourceEvent[]) => events.map(({ body }) => body);

/** Reads as a monitor does, and keeps the cursor. */
export async function follow(config: SourceConfig, context = contextIn()) {
  const source: MonitorSource = createSource(config, context);
  let cursor = await source.firstCursor();
  let woken = Promise.withResolvers<void>();
  const failures: string[] = [];

  async function read(limit = 1000) {
    const page = await source.read(cursor, limit);
    cursor = page.cursor;
    return page;
  }
  const events = async (limit?: number) => (await read(limit)).events;

  /** Checks `isDone` only when the source signals a change. */
  async function until(isDone: () => Promise<boolean> | boolean) {
    do {
      await woken.promise;
      woken = Promise.withResolvers();
    } while (!(await isDone()));
  }

  return {
    source,
    failures,
    read,
    events,
    until,
    next: async (limit?: number) => bodiesOf(await events(limit)),
    async whenWoken(count = 1) {
      const found: SourceEvent[] = [];
      await until(async () => found.push(...(await events(count - found.length))) === count);
      return found;
    },
    /** Watches until `endWatches` is called. */
    async watch() {
      const wake = () => woken.resolve();
      watches.push(await source.watch(wake, ({ message }) => void (failures.push(message), wake())));
    },
  };
}

/** Follows logs/app.log, which is missing without `content`. */
export async function followLog(content?: string | Buffer, more = {}) {
  const context = contextIn();
  const path = join(context.folder, 'logs', 'app.log');
  if (content !== undefined) mkdirSync(dirname(path));
  if (content !== undefined) writeFileSync(path, content);
  const config = { kind: 'file', path: 'logs/app.log', format: 'lines', ...more } as const;
  const add = (text: string | Buffer, file = path) => appendFileSync(file, text);
  return { ...(await follow(config, context)), config, context, path, add };
}

export async function endWatches() {
  for (const watch of watches.splice(0)) {
    if ('dispose' in watch) watch.dispose();
    else await watch[Symbol.asyncDispose]();
  }
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
