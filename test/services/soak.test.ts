// @slow
import { availableFaults } from '../soak/faults';
import { planRounds } from '../soak/plan';
import { soak } from '../soak/soak';

const SEED = 1;

describe('two processes under faults @long', () => {
  it(`lose no data, pass no gate wrongly and leave no process running (seed ${SEED})`, async function () {
    if (process.platform === 'win32') this.skip();
    this.timeout(300_000);
    const faults = availableFaults().filter((name) => name !== 'lockForLong');
    await soak(planRounds(SEED, faults.length, faults));
  });
});
