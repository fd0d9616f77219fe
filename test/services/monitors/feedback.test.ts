import fc from 'fast-check';
import assert from 'node:assert/strict';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LoopDetector } from '../../../src/services/monitors/loop-detector';
import type { TargetConfig } from '../../../src/shared/monitors';
import { followsTool } from '../../soak/jobs/job';
import { createChatFixture, type ChatFixture } from '../../support/chat-fixture';
import { writeGatedProject } from '../../support/gated-project';
import { poll } from '../../support/poll';
import { exec, text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import { BRISK, configOf, delivered } from './fixture';

describe('a monitor whose work logs the error that it watches for', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  before(async () => {
    fixture = await createChatFixture((request) =>
      followsTool(request) ? text('Reproduced.') : exec('echo ERROR again >> own.log'),
    );
    window = fixture.openWindow('First', { monitorPace: BRISK });
    window.monitors.attend();
  });
  after(() => fixture.close());

  async function watch(name: string, targetIn: (folder: string) => TargetConfig) {
    const folder = tempDir();
    const path = join(folder, name);
    writeFileSync(path, '');
    const source = { kind: 'file', path, format: 'lines', filter: 'error' } as const;
    const { id } = await window.monitors.save(configOf({ folder, source, target: targetIn(folder) }));
    return { id, log: (line = 'ERROR') => appendFileSync(path, `${line}\n`) };
  }
  const newWork = () => ({ kind: 'work', work: { access: 'workspace' }, maxConcurrent: 1 }) as const;
  const find = async (id: string) => (await window.monitors.list()).find((each) => each.id === id)!;

  it('pauses within five rounds and says why, while one on a busy log goes on', async () => {
    const busy = await watch('busy.log', newWork);
    const writing = setInterval(busy.log, 1500);
    try {
      const loops = [
        await watch('own.log', newWork),
        await watch('own.log', (folder) => {
          const conversation = window.conversations.create(folder);
          conversation.configure({ access: 'workspace' });
          return { kind: 'conversation', conversationId: conversation.id };
        }),
      ];
      for (const { log } of loops) log();
      for (const { id } of loops) {
        await poll('the pause', async () => (await find(id)).paused, 100_000);
        assert.match((await find(id)).detail!, /its own work causes its events/);
        assert.ok(
          window.monitors.deliveries(id).length <= 5,
          `${window.monitors.deliveries(id).length} rounds`,
        );
      }
      await delivered(window, busy.id, 10);
      assert.equal((await find(busy.id)).paused, false);
    } finally {
      clearInterval(writing);
    }
  });

  it('pauses although real errors keep coming', async () => {
    const { id, log } = await watch('own.log', newWork);
    const writing = setInterval(log, 7000, 'ERROR disk full');
    try {
      log();
      await poll('the pause', async () => (await find(id)).paused, 100_000);
    } finally {
      clearInterval(writing);
    }
    assert.match((await find(id)).detail!, /its own work causes its events/);
    const own = window.monitors.deliveries(id).filter(({ title }) => title === 'ERROR again');
    assert.ok(own.length <= 5, `${own.length} rounds`);
  }).timeout(120_000);
});

describe('a monitor whose gated runs log the error that it watches for', () => {
  it('pauses within five rounds', async function () {
    this.timeout(240_000);
    const plan = JSON.stringify({ tasks: [{ id: 't1', title: 'Look' }] });
    const fixture = await createChatFixture(({ body }) => text(body.text?.format ? plan : 'Looked.'));
    try {
      const window = fixture.openWindow('First', { monitorPace: BRISK });
      const path = join(tempDir(), 'app.log');
      const code = `fs.appendFileSync(${JSON.stringify(path)}, 'ERROR\\n')`;
      const checks = [{ id: 'logs', command: [process.execPath, '-e', code], sandbox: false }];
      const { folder, profilePath: profile } = writeGatedProject(tempDir(), { checks }).request();
      const { id } = await window.monitors.save(
        configOf({
          folder,
          source: { kind: 'file', path, format: 'lines' },
          target: { kind: 'work', work: { access: 'workspace', profile }, maxConcurrent: 1 },
        }),
      );
      window.monitors.attend();
      appendFileSync(path, 'ERROR\n');
      await poll('the pause', async () => (await window.monitors.list())[0]!.paused, 200_000);
      assert.ok(
        window.monitors.deliveries(id).length <= 5,
        `${window.monitors.deliveries(id).length} rounds`,
      );
    } finally {
      await fixture.close();
    }
  });
});

describe('telling a loop from a busy source', () => {
  /** One piece of work at a time, which acts for all of its length. Time goes in seconds. */
  function simulate(workSeconds: number, eventsAt: (second: number, endsWorkFor?: string) => string[]) {
    const detector = new LoopDetector();
    const [backlog, rounds] = [['first'], [] as string[]];
    for (let second = 0, endsAt = -1; second < 200 * workSeconds + 100; second++) {
      const [now, isWorking] = [second * 1000, second < endsAt];
      const actions = { mark: 'command', isRunning: isWorking };
      if (second <= endsAt)
        detector.observe(`${rounds.length}`, { status: isWorking ? 'running' : 'handled', actions }, now);
      const bodies = eventsAt(second, second === endsAt - 1 ? rounds.at(-1) : undefined);
      if (bodies.length > 0)
        detector.noteEvents(
          bodies.map((body) => ({ body })),
          true,
          now,
        );
      backlog.push(...bodies);
      const verdict = backlog.length > 0 && !isWorking && detector.verdict(now);
      if (verdict === 'pause') return { isPaused: true, rounds };
      if (verdict !== 'go') continue;
      const body = backlog.shift()!;
      detector.noteDelivery(`${rounds.push(body)}`, [{ body }]);
      endsAt = second + workSeconds;
    }
    return { isPaused: false, rounds };
  }
  const seconds = fc.integer({ min: 2, max: 120 });

  it('pauses after five rounds, however long they take and however many events each causes', () => {
    const property = fc.property(seconds, fc.integer({ min: 1, max: 9 }), (length, count) => {
      const { isPaused, rounds } = simulate(length, (_second, ends) =>
        ends ? Array(count).fill('own') : [],
      );
      assert.deepEqual([isPaused, rounds.length], [true, 5]);
    });
    fc.assert(property, { seed: 21, numRuns: 50 });
  });

  it('pauses within five rounds of a chain beside real errors, whether or not their work adds to it', () => {
    const [lengths, periods] = [fc.integer({ min: 2, max: 6 }), fc.integer({ min: 10, max: 60 })];
    const property = fc.property(lengths, periods, fc.boolean(), (length, period, allAdd) => {
      const { isPaused, rounds } = simulate(length, (second, ends) => [
        ...(ends && (allAdd || ends !== 'real') ? [`own at ${second}`] : []),
        ...(second % period === period - 1 ? ['real'] : []),
      ]);
      assert.ok(isPaused && rounds.filter((body) => body !== 'real').length <= 5, rounds.join());
    });
    fc.assert(property, { seed: 21, numRuns: 200 });
  });

  it('never pauses a steady source, or one whose burst ends', () => {
    const property = fc.property(
      seconds,
      fc.integer({ min: 1, max: 200 }),
      fc.nat(3000),
      (length, period, end) => {
        const eventsAt = (second: number) => (second % period === 0 && second < end ? ['real'] : []);
        assert.equal(simulate(length, eventsAt).isPaused, false);
      },
    );
    fc.assert(property, { seed: 21, numRuns: 300 });
  });

  it('does not pause a busy log with many kinds of error, each of them rare', () => {
    for (let seed = 0; seed < 200; seed++) {
      const length = 2 + (seed % 10);
      const draws = fc.sample(fc.noBias(fc.nat(39)), { seed, numRuns: 200 * length + 100 });
      const kinds = 'abcdefghijklmnopqrstuvwxyz'.slice(0, 14 + (seed % 13));
      const eventsAt = (second: number) => [...kinds.charAt(draws[second]!), ...(second % 4 ? '' : '!')];
      assert.equal(simulate(length, eventsAt).isPaused, false, `seed ${seed}`);
    }
  });
});
