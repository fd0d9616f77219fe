import fc from 'fast-check';
import type { FaultName } from './faults';

export type Side = 0 | 1;

/** Every round does all kinds of work at once, and has one fault. */
export interface Round {
  readonly number: number;
  readonly fault: FaultName;
  /** The fault starts `afterMs` after the work began. One that has a duration lasts `forMs`. */
  readonly afterMs: number;
  readonly forMs: number;
  /** Which of the two processes gets the fault, and which runs each job. */
  readonly sides: Readonly<Record<'victim' | 'chat' | 'followUp' | 'undo' | 'run' | 'install', Side>>;
  /** Whether the agent of the gated run ever gets it right. */
  readonly isFixable: boolean;
  /** Whether the gated run works in a background process, as one from the editor does. */
  readonly isInBackground: boolean;
}

/** Goes through all the faults in some order before any comes again. */
export function planRounds(seed: number, count: number, faults: readonly FaultName[]): Round[] {
  const sampling = { seed, numRuns: count, unbiased: true };
  const order = fc.sample(fc.shuffledSubarray([...faults], { minLength: faults.length }), sampling).flat();
  const side = fc.constantFrom<Side>(0, 1);
  const round = fc.record({
    afterMs: fc.nat(1200),
    forMs: fc.integer({ min: 100, max: 900 }),
    sides: fc.record({ victim: side, chat: side, followUp: side, undo: side, run: side, install: side }),
    isFixable: fc.boolean(),
    isInBackground: fc.boolean(),
  });
  return fc
    .sample(round, sampling)
    .map((rest, index) => ({ ...rest, number: index + 1, fault: order[index]! }));
}
