import { formatDuration } from './format';

/** `slow` did not end within the time limit, so its result is unknown. */
export type TrialStatus = 'green' | 'red' | 'slow' | 'cannot_run' | 'rewrites_files' | 'not_tried';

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
  slow: 'Slow',
  cannot_run: 'Cannot run, left out',
  rewrites_files: 'Rewrites files, left out',
  not_tried: 'Not tried',
};

export function isKeptTrial({ status }: CheckTrial): boolean {
  return status !== 'cannot_run' && status !== 'rewrites_files';
}

export function trialLine({ command, workdir, status, reason, durationMs }: CheckTrial): string {
  const place = workdir ? ` in ${workdir}` : '';
  const time = durationMs !== undefined && durationMs >= 1000 ? ` (${formatDuration(durationMs)})` : '';
  return `${LABELS[status]}: ${command.join(' ')}${place}${time}${reason ? ` — ${reason}` : ''}`;
}

export const START_ALLOWING_FAILURES = 'Start, Allowing Existing Failures';

const HOW_TO_ALLOW = {
  cli: 'allow existing failures: wheelhouse run --allow-existing-failures',
  editor: `begin the run with “${START_ALLOWING_FAILURES}”.`,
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
    trials.some(({ status }) => status === 'red') &&
      `Red checks stay in the profile, and a run must make them pass. To let what fails now stay red, ${HOW_TO_ALLOW[place]}`,
  ].filter((sentence) => sentence !== false);
}
