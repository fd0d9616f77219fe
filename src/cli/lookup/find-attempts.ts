import type { Services } from '../../services/create-services';
import { InputError } from '../../services/platform/input-error';
import type { AttemptGroup } from '../../shared/attempts';
import { isOpenRun } from '../../shared/status-label';

/**
 * The group that a command about runs means, if it means one: the one with that name or id or, without a name, the
 * project's newest work if no run is open in the checkout.
 */
export async function findAttempts(
  services: Services,
  folder: string,
  name?: string,
): Promise<AttemptGroup | undefined> {
  const group = await services.attempts.latest(folder, name);
  if (!group || group.id === name) return group;
  const run = await services.runs.latest(folder, name);
  if (name === undefined && run && isOpenRun(run) && !run.worktree && run.startedBy === undefined)
    return undefined;
  return !run || run.attempt || run.createdAt < group.createdAt ? group : undefined;
}

export async function requireAttempts(
  services: Services,
  folder: string,
  name?: string,
): Promise<AttemptGroup> {
  const group = await services.attempts.latest(folder, name);
  if (group) return group;
  const named = name === undefined ? '' : ` named "${name}"`;
  throw new InputError(
    `There are no attempts${named} in ${folder}. Start some with "wheelhouse run --attempts 3".`,
  );
}
