import { randomBytes } from 'node:crypto';
import { MAX_ATTEMPTS, MIN_ATTEMPTS } from '../../../shared/attempts';
import { count } from '../../../shared/format';
import { loadProfile, loadTemplate } from '../../gate/profiles';
import { realPathOrSelf } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';
import { InputError } from '../../platform/input-error';
import type { Results } from '../results';
import type { AttemptsRequest, GroupRecord } from './group-record';

/** Refuses at once what would otherwise fail in every attempt, or only once there is a winner. */
export async function newGroupRecord(
  git: Git,
  results: Results,
  given: AttemptsRequest,
): Promise<GroupRecord> {
  const request = { ...given, folder: realPathOrSelf(given.folder) };
  const { models = [], limits, branch, pullRequest } = request;
  validateCounts(request);
  await loadProfile(request.profilePath);
  if (request.templatePath !== undefined) await loadTemplate(request.templatePath);
  const { baseBranch } = await results.check(request, { branch, pullRequest });
  const commit = await git.text(request.folder, ['rev-parse', '--verify', 'HEAD']);
  const now = Date.now();
  return {
    id: `attempts-${randomBytes(6).toString('hex')}`,
    name: (request.name ?? request.objective).trim(),
    request,
    commit,
    baseBranch,
    attempts: Array.from({ length: request.count }, (_, at) => ({
      number: at + 1,
      model: models[at % models.length] ?? request.model,
    })),
    budget: { tokens: limits?.tokens, seconds: limits?.totalSeconds },
    seconds: 0,
    queuedAt: now,
    createdAt: now,
    updatedAt: now,
  };
}

function validateCounts({ count: attempts, models = [], parallel = 1 }: AttemptsRequest): void {
  if (!Number.isInteger(attempts) || attempts < MIN_ATTEMPTS || attempts > MAX_ATTEMPTS)
    throw new InputError(
      `The number of attempts must be from ${MIN_ATTEMPTS} to ${MAX_ATTEMPTS}, not ${attempts}.`,
    );
  if (!Number.isInteger(parallel) || parallel < 1)
    throw new InputError(`The number of attempts at once must be a whole number above 0, not ${parallel}.`);
  if (models.length > attempts)
    throw new InputError(
      `There are ${count(models.length, 'model')} for ${attempts} attempts, so some would not be used.`,
    );
}
