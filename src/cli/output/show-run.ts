import type { Services } from '../../services/create-services';
import type { Run } from '../../shared/gate';
import { runJson } from './json';
import { nextSteps, runLines, textSection } from './run-text';
import { print, printJson } from './terminal';
import { violationLines } from './violation-text';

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
  return textSection('Held for your decision', await violationLines(run.breaches, review.contents));
}
