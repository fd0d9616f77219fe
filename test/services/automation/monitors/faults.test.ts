// @slow
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseEvents } from '../../../../src/shared/monitors';
import { createAgmsg } from '../../../support/agmsg';
import { bundled } from '../../../support/bundle';
import { createChatFixture } from '../../../support/chat-fixture';
import { poll } from '../../../support/poll';
import { exec, text } from '../../../support/replies';
import { clientIdsIn, monitorConfig, delivered, eventsSeen, waitForMonitor } from './fixture';

const SEED = Number(process.env.WHEELHOUSE_FAULT_SEED ?? 20_261);
const FAULTS = ['killWatcher', 'killCodex', 'interrupt'] as const;
const ROUNDS = 4;
const EVENTS = 1000;

/** Each round has each fault once, at some moment of a delivery, which takes about 100 ms. */
function plan() {
  const round = fc.shuffledSubarray([...FAULTS], { minLength: FAULTS.length });
  const faults = fc.sample(round, { seed: SEED, numRuns: ROUNDS }).flat();
  const numbers = fc.tuple(fc.nat(100), fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 20 }));
  return fc
    .sample(numbers, { seed: SEED, numRuns: faults.length, unbiased: true })
    .map(([afterMs, before, during], index) => ({ fault: faults[index]!, afterMs, before, during }));
}

describe('monitors under faults @long', () => {
  it(`lose none of ${EVENTS} events, record none twice, and keep their order (seed ${SEED})`, async function () {
    this.timeout(240_000);
    const fixture = await createChatFixture(() => text('Noted.'));
    const agmsg = createAgmsg();
    const watchers = new Map<string, ReturnType<typeof fork>>();
    try {
      const first = fixture.openWindow();
      const conversationId = first.conversations.create(fixture.workspace).id;
      const target = { kind: 'conversation', conversationId } as const;
      const { id } = await first.monitors.save(
        monitorConfig({ folder: fixture.workspace, source: agmsg.source, target }),
      );
      await first.close();
      // The observer gets no Codex. With one it could take over the conversation and shield it from later faults.
      const observer = fixture.openWindow('Observer', {
        settings: () => ({ path: join(fixture.home, 'none') }),
      });

      let started = 0;
      const startWatcher = () => {
        const label = `Watcher ${++started}`;
        const script = bundled(join(__dirname, 'watcher-process.ts'));
        const watcher = fork(script, [label, conversationId], { env: fixture.env, execArgv: [] });
        watchers.set(label, watcher);
        return once(watcher, 'message');
      };
      const sent: string[] = [];
      const send = (count: number) => {
        const bodies = Array.from({ length: count }, (_, index) => `Event ${sent.length + index}`);
        sent.push(...bodies);
        agmsg.sendAll(bodies);
      };
      const startCommand = async () => {
        const marker = `running-${sent.length}`;
        const reply = exec(`touch ${marker}; sleep 60`, { yield_time_ms: 30_000 });
        fixture.model.push(function onceSeen(request) {
          if (eventsSeen(request).at(-1)?.body === sent.at(-1)) return reply;
          fixture.model.push(onceSeen);
          return text('Noted.');
        });
        send(1);
        await poll('the command', () => existsSync(join(fixture.workspace, marker)));
      };

      let standby: Promise<unknown> = Promise.all([startWatcher(), startWatcher()]);
      const steps = plan();
      for (const [index, { fault, afterMs, before, during }] of steps.entries()) {
        const { owner } = await waitForMonitor(observer, id, ({ owner }) => watchers.has(owner!));
        const watcher = watchers.get(owner!)!;
        await delivered(observer, id, sent.length);
        if (fault === 'killWatcher') await standby;
        if (fault === 'interrupt') await startCommand();
        send(before);
        await sleep(afterMs);
        send(during);
        if (fault === 'killWatcher') {
          watcher.kill('SIGKILL');
          watchers.delete(owner!);
          standby = startWatcher();
        } else {
          watcher.send(fault);
          await once(watcher, 'message');
        }
        send(Math.round((EVENTS * (index + 1)) / steps.length) - sent.length);
        await delivered(observer, id, sent.length);
      }

      const seen = () => eventsSeen(fixture.model.requests.at(-1)!).map(({ body }) => body);
      await poll('the last event to reach the model', () => seen().at(-1) === sent.at(-1));
      assert.equal(sent.length, EVENTS);
      // A kill can leave the model with a delivery that history lacks, so it may see one again.
      assert.deepEqual([...new Set(seen())], sent);

      const reader = fixture.openWindow('Reader');
      const { threadId } = (await reader.history.list('active')).entries[0]!;
      const log = await delivered(observer, id, EVENTS);
      assert.deepEqual(
        await clientIdsIn(reader, threadId!),
        log.map((line) => line.id),
      );
      const view = reader.show(conversationId);
      await view.until(() => !view.state.loading);
      while (view.hasEarlier) {
        const known = view.turns.length;
        await view.request({ type: 'loadEarlier', beforeTurnId: view.turns[0]!.id });
        await view.until(() => view.turns.length > known || !view.hasEarlier);
      }
      const inHistory = view.items('user').flatMap(({ origin }) => parseEvents(origin!.untrusted!));
      assert.deepEqual(
        inHistory.map(({ body }) => body),
        sent,
      );
    } finally {
      for (const watcher of watchers.values()) watcher.kill('SIGKILL');
      await fixture.close();
    }
  });
});
