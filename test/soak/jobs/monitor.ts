import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../src/services/platform/database/migrations';
import { Outbox } from '../../../src/services/conversations/store/outbox';
import { parseEvents } from '../../../src/shared/monitors';
import type { Turn } from '../../../src/shared/transcript';
import { monitorConfig, eventsSeen } from '../../services/automation/monitors/fixture';
import { createAgmsg } from '../../support/agmsg';
import { text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import type { World } from '../world';
import { eventually, type SoakJob } from './job';

const BETWEEN_EVENTS_MS = 100;

/** Events arrive constantly for a conversation, and twice a round for new jobs. Both processes run the monitors. */
export async function monitorJob(world: World): Promise<SoakJob> {
  const [agmsg, folder] = [createAgmsg(), tempDir('monitor')];
  const conversationId = await world.host(0).call('createConversation', folder);
  const target = { kind: 'conversation', conversationId } as const;
  const work = { kind: 'work', work: { access: 'read-only' }, maxConcurrent: 1 } as const;
  const alerts = createAgmsg();
  const saved = [
    await world.host(0).call('saveMonitor', monitorConfig({ folder, source: agmsg.source, target })),
    await world.host(0).call('saveMonitor', monitorConfig({ folder, source: alerts.source, target: work })),
  ];
  const [sent, alerted] = [[], []] as [string[], string[]];
  const answered = new Set<string>();

  world.addAgent((request) => {
    const events = eventsSeen(request);
    if (events.length > 0) return [...text('Noted.'), () => events.forEach(({ body }) => answered.add(body))];
  });

  /** The events in the messages that Codex has recorded, except in messages that were sent again as a retry. */
  function recordedEvents(turns: readonly Turn[]): string[] {
    const database = openDatabase(join(world.dataFolder, 'wheelhouse.db'), MIGRATIONS);
    const outbox = new Outbox(database, '', conversationId);
    const payloads = turns
      .flatMap(({ items }) => items)
      .flatMap((item) => (item.kind === 'user' && item.clientId ? outbox.payloadOf(item.clientId)! : []));
    database.close();
    return payloads
      .filter(({ text }) => !text.includes('did not finish'))
      .flatMap(({ origin }) => parseEvents(origin!.untrusted!))
      .map(({ body }) => body);
  }

  return {
    async work({ number, afterMs }, faultEnded) {
      alerted.push(`Alert ${number}a`, `Alert ${number}b`);
      const alerting = sleep(afterMs).then(() => alerts.sendAll(alerted.slice(-2)));
      do {
        sent.push(`Event ${sent.length}`);
        agmsg.sendAll(sent.slice(-1));
        await sleep(BETWEEN_EVENTS_MS);
      } while (!faultEnded.aborted);
      await alerting;
    },

    async check({ sides, fault }) {
      await eventually(async () => {
        const host = world.host(sides.victim);
        const monitors = JSON.stringify(await host.call('monitors'));
        for (const { id } of saved) {
          // A job that a model fault ended must resume by itself. After other faults, the user may have to retry.
          if (fault !== 'modelOutage' && fault !== 'cutStreams') await host.call('retryMonitor', id);
          const open = (await host.call('deliveries', id)).filter(({ status }) => status !== 'handled');
          assert.deepEqual(open, [], `Each delivery is handled. ${monitors}`);
        }
        const unanswered = [...sent, ...alerted].filter((body) => !answered.has(body));
        assert.deepEqual(unanswered, [], `The model has answered each event. ${monitors}`);
        assert.deepEqual(
          recordedEvents(await host.call('turns', conversationId)),
          sent,
          `Each event counts once, in order. ${monitors}`,
        );
      });
    },

    summary: () => `${sent.length + alerted.length} events handled`,
  };
}
