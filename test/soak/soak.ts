import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { poll } from '../support/poll';
import { FAULTS } from './faults';
import { chatJob } from './jobs/chat';
import { installJob } from './jobs/install';
import type { SoakJob } from './jobs/job';
import { monitorJob } from './jobs/monitor';
import { runJob } from './jobs/run';
import { undoJob } from './jobs/undo';
import type { Round } from './plan';
import { createWorld, type World } from './world';

/** A round takes a few seconds. One that takes this long is stuck. */
const ROUND_LIMIT_MS = 120_000;

/** Rejects as soon as the product breaks a guarantee. Resolves with a summary of what was done. */
export async function soak(
  rounds: readonly Round[],
  onProgress: (line: string) => void = () => {},
): Promise<string> {
  const world = await createWorld();
  try {
    const starts = [chatJob, undoJob, runJob, monitorJob, installJob];
    const jobs = await withTimeout(
      world.ready().then(() => Promise.all(starts.map((start) => start(world)))),
    );
    for (const round of rounds) {
      const { number, fault, afterMs, sides } = round;
      const title = `Round ${number}: ${fault} after ${afterMs} ms, at ${world.host(sides.victim).label}`;
      onProgress(title);
      world.log.length = 0;
      world.log.push(title);
      await withTimeout(runRound(world, jobs, round));
    }
    await withTimeout(end(world));
    return [...jobs.map((job) => job.summary()), `${world.descendants.count} processes ended`].join(', ');
  } catch (error) {
    throw new Error(['The soak failed after:', ...new Set(world.log)].join('\n'), {
      cause: error,
    });
  } finally {
    await world.close();
  }
}

async function runRound(world: World, jobs: readonly SoakJob[], round: Round): Promise<void> {
  const faultEnded = new AbortController();
  const injectFault = async () => {
    await sleep(round.afterMs);
    await FAULTS[round.fault](world, round).finally(() => faultEnded.abort());
  };
  await Promise.all([injectFault(), ...jobs.map((job) => job.work(round, faultEnded.signal))]);
  assertNoCrash(world);
  await world.ready();
  await Promise.all(jobs.map((job) => job.check(round)));
}

async function end(world: World): Promise<void> {
  await world.host(0).call('examine');
  await world.recordProcesses();
  await world.closeHosts();
  assertNoCrash(world);
  const left = () => world.descendants.living();
  await poll('every process to end', async () => (await left()).length === 0).catch(async () =>
    assert.fail(`Still running: ${(await left()).join(', ')}`),
  );
}

function assertNoCrash({ everyHost }: World): void {
  for (const { crashed, label } of everyHost) assert.ok(!crashed, `${label} crashed.`);
}

async function withTimeout<T>(work: Promise<T>): Promise<T> {
  const timeout = Promise.withResolvers<never>();
  const timer = setTimeout(() => timeout.reject(new Error('It is stuck.')), ROUND_LIMIT_MS);
  return Promise.race([work, timeout.promise]).finally(() => clearTimeout(timer));
}
