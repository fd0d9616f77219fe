// `npm run soak -- [--seed <number>] [--rounds <number>] [--fault <name>]`
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { runMain } from '../../scripts/tooling/run-main';
import { availableFaults } from './faults';
import { planRounds } from './plan';
import { soak } from './soak';

const MAX_ROUNDS = 1000;

function wholeNumber(flag: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${flag} takes a whole number from ${least} to ${most}.`);
}

runMain(async () => {
  const { values } = parseArgs({
    options: {
      seed: { type: 'string', default: String(randomInt(1_000_000)) },
      rounds: { type: 'string', default: '30' },
      fault: { type: 'string' },
    },
  });
  const seed = wholeNumber('seed', values.seed, 0, 2 ** 31 - 1);
  const rounds = wholeNumber('rounds', values.rounds, 1, MAX_ROUNDS);
  const faults = availableFaults().filter((name) => name === (values.fault ?? name));
  if (faults.length === 0) throw new Error(`--fault takes one of: ${availableFaults().join(', ')}.`);

  console.log(`Seed ${seed}, ${rounds} rounds of ${faults.join(', ')}`);
  try {
    console.log(`Passed: ${await soak(planRounds(seed, rounds, faults), console.log)}.`);
    return 0;
  } catch (error) {
    const only = values.fault ? ` --fault ${values.fault}` : '';
    console.error(error, `\nFailed. Again: npm run soak -- --seed ${seed} --rounds ${rounds}${only}`);
    return 1;
  }
});
