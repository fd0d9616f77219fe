// @slow
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LoopDetector } from '../../../../src/services/automation/monitors/loop-detection/loop-detector';
import type { TargetConfig } from '../../../../src/shared/monitors';
import { followsTool } from '../../../soak/jobs/job';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { writeGatedProject } from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { exec, text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { FAST_LIMITS, monitorConfig, delivered } from './fixture';

describe('a monitor whose work logs the error that it watches for', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  before(async () => {
    fixture = await createChatFixture((request) =>
      followsTool(request) ? text('Reproduced.') : exec('echo ERROR again >> own.log'),
    );
    window = fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
    window.monitors.start();
  });
  after(() => fixture.close());

  async function watch(name: string, targetIn: (folder: string) => TargetConfig) {
    const folder = tempDir();
    const path = join(folder, name);
    writeFileSync(path, '');
    const source = { kind: 'file', path, format: 'lines', filter: 'error' } as const;
    const { id } = await window.monitors.save(monitorConfig({ folder, source, target: targetIn(folder) }));
    return { id, folder, log: (line = 'ERROR') => appendFileSync(path, `${line}\n`) };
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

  /** Watches a log that gets `lines` some time after each job, as from a build. */
  async function watchBuilds(lines: string, delayMs: number) {
    const { id, folder, log } = await watch('builds.log', newWork);
    let size = 0;
    const building = setInterval(() => {
      const now = statSync(join(folder, 'own.log'), { throwIfNoEntry: false })?.size ?? 0;
      if (now > size) setTimeout(log, delayMs, lines);
      size = now;
    }, 50);
    log();
    try {
      await poll('the pause', async () => (await find(id)).paused, 200_000);
    } finally {
      clearInterval(building);
    }
    return window.monitors.deliveries(id).length;
  }

  it('pauses although its events come later, fill the backlog, or mix with real errors @long', async () => {
    const flood = Array(1500).fill('ERROR in a test').join('\n');
    const rounds = await Promise.all([
      watchBuilds('ERROR: build failed', 4000),
      watchBuilds(flood, 0),
      besideRealErrors(),
    ]);
    assert.ok(
      rounds.every((count) => count <= 5),
      `${rounds.join()} rounds`,
    );
  }).timeout(240_000);

  async function besideRealErrors() {
    const { id, log } = await watch('own.log', newWork);
    const writing = setInterval(log, 7000, 'ERROR disk full');
    try {
      log();
      await poll('the pause', async () => (await find(id)).paused, 100_000);
    } finally {
      clearInterval(writing);
    }
    assert.match((await find(id)).detail!, /its own work causes its events/);
    return window.monitors.deliveries(id).filter(({ title }) => title === 'ERROR again').length;
  }
});

describe('a monitor whose gated runs log the error that it watches for @long', () => {
  it('pauses within five rounds', async function () {
    this.timeout(240_000);
    const plan = JSON.stringify({ tasks: [{ id: 't1', title: 'Look' }] });
    const fixture = await createChatFixture(({ body }) => text(body.text?.format ? plan : 'Looked.'));
    try {
      const window = fixture.openWindow('First', { monitorRateLimits: FAST_LIMITS });
      const path = join(tempDir(), 'app.log');
      const code = `fs.appendFileSync(${JSON.stringify(path)}, 'ERROR\\n')`;
      const checks = [{ id: 'logs', command: [process.execPath, '-e', code], sandbox: false }];
      const { folder, profilePath: profile } = writeGatedProject(tempDir(), { checks }).request();
      const { id } = await window.monitors.save(
        monitorConfig({
          folder,
          source: { kind: 'file', path, format: 'lines' },
          target: { kind: 'work', work: { access: 'workspace', profile }, maxConcurrent: 1 },
        }),
      );
      window.monitors.start();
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

describe('LoopDetector', () => {
  /** Simulates one job at a time, which acts for its whole length. Time advances in seconds. */
  function simulate(
    workSeconds: number,
    eventsAt: (second: number, endsWorkFor?: string) => string[],
    totalSeconds = 200 * workSeconds + 100,
  ) {
    const detector = new LoopDetector();
    const [backlog, rounds, starts] = [['first'], [] as string[], [] as number[]];
    for (let second = 0, endsAt = -1; second < totalSeconds; second++) {
      const [now, isWorking] = [second * 1000, second < endsAt];
      const actions = { mark: 'command', isRunning: isWorking };
      if (second <= endsAt)
        detector.observe(`${rounds.length}`, { status: isWorking ? 'running' : 'handled', actions }, now);
      const bodies = eventsAt(second, second === endsAt - 1 ? rounds.at(-1) : undefined);
      if (bodies.length > 0)
        detector.recordEvents(
          bodies.map((body) => ({ body })),
          true,
          now,
        );
      backlog.push(...bodies);
      const verdict =
        backlog.length > 0 &&
        !isWorking &&
        detector.decide(
          backlog.map((body) => ({ body })),
          now,
        );
      if (verdict === 'pause') return { isPaused: true, rounds, starts };
      if (verdict !== 'go') continue;
      const body = backlog.shift()!;
      detector.recordDelivery(`${rounds.push(body)}`, [{ body }], now);
      starts.push(second);
      endsAt = second + workSeconds;
    }
    return { isPaused: false, rounds, starts };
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

  /** Each job is followed by events, after a delay that may differ each time. */
  function delayed(delays: number[], count = 1) {
    const due: number[] = [];
    return (second: number, ends?: string) => {
      if (ends) due.push(second + delays[due.length % delays.length]!);
      return due.includes(second) ? Array<string>(count).fill(`build ${second} failed`) : [];
    };
  }
  const delays = fc
    .tuple(fc.integer({ min: 1, max: 1200 }), fc.array(fc.integer({ min: 100, max: 150 }), { minLength: 5 }))
    .map(([base, percents]) => percents.map((percent) => Math.floor((base * percent) / 100)));

  it('pauses after five rounds whose events come up to half an hour later', () => {
    const property = fc.property(seconds, delays, (length, each) => {
      const { isPaused, rounds } = simulate(length, delayed(each), 60_000);
      assert.deepEqual([isPaused, rounds.length], [true, 5]);
    });
    fc.assert(property, {
      seed: 21,
      numRuns: 50,
      examples: [
        [2, [3]],
        [2, [2, 3]],
        [9, [3, 4]],
      ],
    });
  });

  it('pauses such a loop also where each round has several events', () => {
    const property = fc.property(seconds, delays, fc.integer({ min: 2, max: 4 }), (length, each, count) => {
      assert.ok(simulate(length, delayed(each, count), 100_000).isPaused);
    });
    fc.assert(property, { seed: 21, numRuns: 15 });
  });

  it('delays no real error while it checks such a loop, and allows one more round for each', () => {
    const property = fc.property(delays, fc.integer({ min: 3000, max: 9000 }), (each, period) => {
      const own = delayed(each.map((delay) => delay + 10));
      const eventsAt = (second: number, ends?: string) => [
        ...own(second, ends === 'real' ? undefined : ends),
        ...(second > 0 && second % period === 0 ? ['real'] : []),
      ];
      const { rounds, starts } = simulate(2, eventsAt, 10 * period);
      const real = starts.filter((_, index) => rounds[index] === 'real');
      assert.ok(
        real.every((second, index) => second - (index + 1) * period < 10),
        real.join(),
      );
      assert.ok(rounds.length - real.length <= 6 + real.length, rounds.join());
    });
    fc.assert(property, { seed: 21, numRuns: 30 });
  });

  it('seldom delays errors that keep coming at random', () => {
    const day = 24 * 60 * 60;
    for (let seed = 0; seed < 10; seed++) {
      const draws = fc.sample(fc.noBias(fc.nat(2999)), { seed, numRuns: 3 * day });
      const eventsAt = (second: number) => [...'abcde'.charAt(draws[second]!)];
      const due = draws.flatMap((draw, second) => (draw < 5 ? second : []));
      const { isPaused, starts } = simulate(2, eventsAt, draws.length);
      const blocked = due.filter((second, index) => starts[index + 1]! - second > 60);
      assert.ok(!isPaused && blocked.length < due.length / 50, `seed ${seed}: ${blocked.length}`);
    }
  });

  it('lets no real error start more than five rounds of a loop with the same text, and pauses when they end', () => {
    const property = fc.property(
      fc.integer({ min: 2, max: 20 }),
      fc.integer({ min: 5, max: 300 }),
      (length, period) => {
        const real = (second: number) => second < 2000 && second % period === period - 1;
        const { isPaused, starts } = simulate(
          length,
          (second, ends) => [...(ends ? ['same'] : []), ...(real(second) ? ['same'] : [])],
          5000,
        );
        const between = Object.groupBy(starts, (second) => Math.floor((Math.min(second, 1999) + 1) / period));
        const last = starts.filter((second) => second >= 2000);
        assert.ok(isPaused && last.length <= 5, starts.join());
        for (const each of Object.values(between).slice(0, -1)) assert.ok(each!.length <= 6, starts.join());
      },
    );
    fc.assert(property, { seed: 21, numRuns: 100 });
  });

  it('delays a slow, steady source twice at most, for one period', () => {
    const property = fc.property(
      fc.integer({ min: 2, max: 20 }),
      fc.integer({ min: 60, max: 4000 }),
      (length, period) => {
        const { isPaused, starts } = simulate(
          length,
          (second) => (second > 0 && second % period === 0 ? ['real'] : []),
          30 * period,
        );
        const waits = starts.map((second, index) => second - index * period).filter((wait) => wait > length);
        assert.ok(
          !isPaused && starts.length === 30 && waits.length <= 2 && waits.every((wait) => wait <= period),
          starts.join(),
        );
      },
    );
    fc.assert(property, { seed: 21, numRuns: 30 });
  });

  it('does not pause one kind of error that comes at random', () => {
    for (let seed = 0; seed < 200; seed++) {
      const draws = fc.sample(fc.noBias(fc.nat(20 + seed)), { seed, numRuns: 10_000 });
      const eventsAt = (second: number) => (draws[second] === 0 ? ['real'] : []);
      assert.equal(simulate(2, eventsAt, draws.length).isPaused, false, `seed ${seed}`);
    }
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
