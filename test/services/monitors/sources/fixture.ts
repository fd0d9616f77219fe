import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { DataFolder } from '../../../../src/services/data-folder';
import { createSource } from '../../../../src/services/monitors/sources/create-source';
import type { Source, SourceEvent, Watch } from '../../../../src/services/monitors/sources/source';
import { openDatabase } from '../../../../src/services/store/database';
import { MIGRATIONS } from '../../../../src/services/store/migrations';
import type { SourceConfig } from '../../../../src/shared/monitors';
import { tempDir } from '../../../support/temp';

const watches: Watch[] = [];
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
  const source: Source = createSource(config, context);
  let cursor = await source.firstCursor();
  let woken = Promise.withResolvers<void>();
  const failures: string[] = [];

  async function events(limit = 1000) {
    const reading = await source.read(cursor, limit);
    cursor = reading.cursor;
    return reading.events;
  }

  /** Looks only when the source says so. */
  async function until(isDone: () => Promise<boolean> | boolean) {
    do {
      await woken.promise;
      woken = Promise.withResolvers();
    } while (!(await isDone()));
  }

  return {
    source,
    failures,
    events,
    until,
    next: async (limit?: number) => bodiesOf(await events(limit)),
    async whenWoken(count = 1) {
      const found: SourceEvent[] = [];
      await until(async () => found.push(...(await events(count - found.length))) === count);
      return found;
    },
    /** Until `endWatches`. */
    async watch() {
      const wake = () => woken.resolve();
      watches.push(await source.watch(wake, ({ message }) => void (failures.push(message), wake())));
    },
  };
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
