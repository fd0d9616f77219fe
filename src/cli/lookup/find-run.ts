import type { Runs } from '../../services/gate';
import { InputError } from '../../services/platform/input-error';
import type { Run } from '../../shared/gate';

export function noRunMessage(folder: string): string {
  return `There is no run in ${folder}. Start one with "wheelhouse run".`;
}

/** Undefined if the folder has no runs. Throws if `name` is given and no run has it. */
export async function findRun(runs: Runs, folder: string, name?: string): Promise<Run | undefined> {
  const run = await runs.latest(folder, name);
  if (run || name === undefined) return run;
  const names = [...new Set((await runs.list([folder])).map((each) => `"${each.name}"`))].slice(0, 10);
  const known = names.length > 0 ? ` The newest are ${names.join(', ')}.` : '';
  throw new InputError(`There is no run named "${name}" in ${folder}.${known}`);
}

export async function requireRun(runs: Runs, folder: string, name?: string): Promise<Run> {
  const run = await findRun(runs, folder, name);
  if (!run) throw new InputError(noRunMessage(folder));
  return run;
}
