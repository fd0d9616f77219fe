import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '../../../src/services/store/database';
import { MIGRATIONS } from '../../../src/services/store/migrations';
import { Outbox } from '../../../src/services/store/outbox';
import { eventsIn } from '../../../src/shared/monitors';
import type { Turn } from '../../../src/shared/transcript';
import { configOf } from '../../services/monitors/fixture';
import { createAgmsg } from '../../support/agmsg';
import { tempDir } from '../../support/temp';
import type { World } from '../world';
import { inTheEnd, type Job } from './job';

const BETWEEN_EVENTS_MS = 100;

/** Mail arrives throughout. Both processes attend to its monitor. */
export async function monitorJob(world: World): Promise<Job> {
  const [agmsg, folder] = [createAgmsg(), tempDir('monitor')];
  const conversationId = await world.host(0).call('createConversation', folder);
  const target = { kind: 'conversation', conversationId } as const;
  await world.host(0).call('saveMonitor', configOf({ folder, source: agmsg.source, target }));
  const sent: string[] = [];

  /** What the messages that Codex has recorded carried. */
  function eventsOf(turns: readonly Turn[]): string[] {
    const database = openDatabase(join(world.dataFolder, 'wheelhouse.db'), MIGRATIONS);
    const outbox = new Outbox(database, '', conversationId);
    const payloads = turns
      .flatMap(({ items }) => items)
      .flatMap((item) => (item.kind === 'user' && item.clientId ? outbox.payloadOf(item.clientId)! : []));
    database.close();
    return payloads.flatMap(({ origin }) => eventsIn(origin!.untrusted!)).map(({ body }) => body);
  }

  return {
    async work(_round, over) {
      do {
        sent.push(`Event ${sent.length}`);
        agmsg.sendAll(sent.slice(-1));
        await sleep(BETWEEN_EVENTS_MS);
      } while (!over.aborted);
    },

    async check({ sides }) {
      await inTheEnd(async () => {
        const host = world.host(sides.victim);
        const monitors = JSON.stringify(await host.call('monitors'));
        assert.deepEqual(
          eventsOf(await host.call('turns', conversationId)),
          sent,
          `Each event counts once, in order. ${monitors}`,
        );
      });
    },

    tally: () => `${sent.length} events`,
  };
}
