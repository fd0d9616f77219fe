import { formatDuration } from './format';

/** `slow` did not end within the time limit, and `failed_in_copy` may pass in the project, so their results are unknown. */
export type TrialStatus =
  'green' | 'red' | 'failed_in_copy' | 'slow' | 'cannot_run' | 'rewrites_files' | 'not_tried';

/** What came of trying one proposed check. */
export interface CheckTrial {
  readonly id: string;
  readonly command: readonly string[];
  readonly workdir?: string;
  readonly status: TrialStatus;
  readonly reason?: string;
  readonly durationMs?: number;
  /** The part of the output that says what went wrong. */
  readonly excerpt?: string;
  /** For a check that was left out for lack of a right: its JSON for a profile, with that right. */
  readonly entry?: string;
}

export interface TriedProfile {
  readonly trials: readonly CheckTrial[];
  /** The text of the profile. Absent if no check can go in one. */
  readonly text?: string;
  /** Why the sandbox cannot be used, in which case no check was run. */
  readonly noSandbox?: string;
}

const LABELS: Readonly<Record<TrialStatus, string>> = {
  green: 'Green',
  red: 'Red',
  failed_in_copy: 'Unknown, failed in a copy',
  slow: 'Slow',
  cannot_run: 'Cannot run, left out',
  rewrites_files: 'Rewrites files, left out',
  not_tried: 'Not tried',
};

export function isKeptTrial({ status }: CheckTrial): boolean {
  return status !== 'cannot_run' && status !== 'rewrites_files';
}

/** By convention `make check` runs the tests too. */
function runsTests({ id }: CheckTrial): boolean {
  return /(test|make-check)$/.test(id);
}

/** A makefile's target mostly calls the other tests of its folder. `make check` may be only a linter. */
export function leftOutTests(trials: readonly CheckTrial[]): CheckTrial[] {
  const tests = trials.filter(runsTests);
  const isCovered = ({ command, workdir }: CheckTrial): boolean =>
    command[0] === 'make' &&
    tests.some((other) => isKeptTrial(other) && other.workdir === workdir && other.id.endsWith('test'));
  return tests.filter((trial) => !isKeptTrial(trial) && !isCovered(trial));
}

function commandText({ command, workdir }: CheckTrial): string {
  return command.join(' ') + (workdir ? ` in ${workdir}` : '');
}

export function trialLine(trial: CheckTrial): string {
  const { status, reason, durationMs } = trial;
  const time = durationMs !== undefined && durationMs >= 1000 ? ` (${formatDuration(durationMs)})` : '';
  return `${LABELS[status]}: ${commandText(trial)}${time}${reason ? ` — ${reason}` : ''}`;
}

export const START_ALLOWING_FAILURES = 'Start, Allowing Existing Failures';

const HOW_TO_ALLOW = {
  cli: 'allow existing failures: wheelhouse run --allow-existing-failures',
  editor: `begin the run with “${START_ALLOWING_FAILURES}”.`,
} as const;

const HOW_TO_VERIFY = {
  cli: 'run: wheelhouse verify',
  editor: 'run the profile with “Tasks: Run Task”.',
} as const;

const HOW_TO_REPEAT = {
  cli: 'run: wheelhouse init --force',
  editor: 'create the profile again.',
} as const;

/** What the results mean for the user, as sentences. */
export function trialAdvice(
  { trials, text, noSandbox }: TriedProfile,
  place: keyof typeof HOW_TO_ALLOW = 'cli',
): string[] {
  if (trials.length === 0) return ['Wheelhouse found no checks in this project.'];
  return [
    noSandbox !== undefined && `No check was run, because Codex’s sandbox is not available: ${noSandbox}`,
    text === undefined && 'None of the proposed checks can be used.',
    text !== undefined &&
      !trials.some(runsTests) &&
      'Wheelhouse found no test command that it can use. If the project has tests, add them to the profile, or a run can pass although they fail.',
    ...leftOutTests(trials).map((trial) => {
      const lack =
        text === undefined ? '' : 'The profile lacks tests, so a run can pass although they fail. ';
      const remedy = trial.entry
        ? `put this in the profile’s "checks": ${trial.entry}`
        : `remove the cause above, and ${HOW_TO_REPEAT[place]}`;
      return `${lack}To include “${commandText(trial)}”, ${remedy}`;
    }),
    trials.some(({ status }) => status === 'failed_in_copy') &&
      `A check that failed in a copy of the project may pass in the project itself, so it stays in the profile. To find out, ${HOW_TO_VERIFY[place]}`,
    trials.some(({ status }) => status === 'red') &&
      `Red checks stay in the profile, and a run must make them pass. To let what fails now stay red, ${HOW_TO_ALLOW[place]}`,
  ].filter((sentence) => sentence !== false);
}
