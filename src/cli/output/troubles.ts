// Logging for unattended processes, so that their output explains why nothing is happening.
import type { Services } from '../../services/create-services';
import type { Monitors } from '../../services/automation/monitors/api';
import { Serial } from '../../services/platform/serial';
import { messageOf } from '../../shared/errors';
import { describeFailed, troubleOf } from '../../shared/monitor-text';
import { hasFailed, type Monitor } from '../../shared/monitors';
import { lastErrorOf, type Schedule } from '../../shared/schedules';

type Tell = (message: string) => void;

export function tellPrompts({ conversations }: Services, tell: Tell): void {
  conversations.onPrompt(({ conversation: { runsHere, state } }) => {
    if (runsHere) tell(`Codex waits for your answer in “${state.title}”. Give it in the editor.`);
  });
}

/** Logs the errors of saved monitors and schedules. An error that repeats is logged once. */
export function tellErrors({ monitors, schedules }: Services, tell: Tell, stop: AbortSignal): void {
  const began = Date.now();
  const told = new Map<string, string>();
  const before = new Map<string, Monitor>();
  function note(id: string, subject: string, error: string | undefined): void {
    if (error === undefined || told.get(id) === error) return;
    told.set(id, error);
    tell(`${subject}: ${error}`);
  }
  const look = new Serial().coalesce(async () => {
    for (const each of await monitors.list()) {
      const subject = `Monitor “${each.name}”`;
      const { waitsForModel, failed = 0 } = before.get(each.id) ?? {};
      before.set(each.id, each);
      if (waitsForModel && each.state !== 'paused' && !troubleOf(each))
        note(each.id, subject, 'It no longer waits for the model.');
      note(each.id, subject, troubleOf(each));
      if (each.failed > failed) tell(`${subject}: ${lastFailure(monitors, each)}`);
    }
    for (const each of await schedules.list())
      note(each.id, `Schedule “${each.name}”`, errorSince(began, each));
  });
  const lookSoon = (): void => void look().catch((error: unknown) => stop.aborted || tell(messageOf(error)));
  monitors.onChange(lookSoon);
  schedules.onChange(lookSoon);
}

/** Ignores the error of a run that ended before `at`, which would otherwise be logged as new. */
function errorSince(at: number, schedule: Schedule): string | undefined {
  return (schedule.lastRun?.endedAt ?? at) >= at ? lastErrorOf(schedule) : schedule.problem;
}

export function lastFailure(monitors: Monitors, { id, failed }: Monitor): string {
  return `${monitors.deliveries(id).find(hasFailed)?.message ?? ''} ${describeFailed(failed)}`.trim();
}
