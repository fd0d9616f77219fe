import type { Services } from '../../services/create-services';
import type { Run } from '../../shared/gate';
import { breachLines } from './breach-text';
import { runJson } from './json';
import { nextSteps, runLines, section } from './run-text';
import { print, printJson } from './terminal';

/** Prints the run's status, the changes that await a decision, and the commands to run next. */
export async function showRun(
  run: Run,
  services: Services,
  { json, detailed }: { json?: boolean; detailed?: boolean },
): Promise<void> {
  if (json) return printJson(runJson(run));
  print(runLines(run, detailed ?? false).concat(await heldLines(run, services), nextSteps(run)));
}

export async function heldLines(run: Run, { review }: Services): Promise<string[]> {
  return section('Held for your decision', await breachLines(run.breaches, review.contents));
}
