// Logging for unattended processes, so that their output explains why nothing is happening.
import type { Monitors } from '../../services/automation/monitors';
import type { Services } from '../../services/create-services';
import { SerialQueue } from '../../services/platform/serial-queue';
import { messageOf } from '../../shared/errors';
import { describeFailedDeliveries, monitorProblem } from '../../shared/monitor-text';
import { hasFailed, type Monitor } from '../../shared/monitors';
import { answerAdvice, promptSummary } from '../../shared/prompt-text';
import { scheduleError, type Schedule } from '../../shared/schedules';

type Logger = (message: string) => void;

export function logPrompts({ conversations, codex }: Services, log: Logger): void {
  conversations.onPrompt(({ conversation: { runsHere, state }, prompt }) => {
    if (!runsHere) return;
    const asked = promptSummary(prompt, (text) => codex.policies.secrets().mask(text));
    log(`Codex waits for your answer in “${state.title}”. ${asked} ${answerAdvice(prompt)}`);
  });
}

/** Logs the errors of saved monitors and schedules. An error that repeats is logged once. */
export function logErrors({ monitors, schedules }: Services, log: Logger, stop: AbortSignal): void {
  const startedAt = Date.now();
  const logged = new Map<string, string>();
  const before = new Map<string, Monitor>();
  function logOnce(id: string, subject: string, error: string | undefined): void {
    if (error === undefined || logged.get(id) === error) return;
    logged.set(id, error);
    log(`${subject}: ${error}`);
  }
  const refresh = new SerialQueue().coalesce(async () => {
    for (const each of await monitors.list()) {
      const subject = `Monitor “${each.name}”`;
      const { waitsForModel, failed = 0 } = before.get(each.id) ?? {};
      before.set(each.id, each);
      if (waitsForModel && each.state !== 'paused' && !monitorProblem(each))
        logOnce(each.id, subject, 'It no longer waits for the model.');
      logOnce(each.id, subject, monitorProblem(each));
      if (each.failed > failed) log(`${subject}: ${lastFailureText(monitors, each)}`);
    }
    for (const each of await schedules.list())
      logOnce(each.id, `Schedule “${each.name}”`, errorSince(startedAt, each));
  });
  const onChange = (): void =>
    void refresh().catch((error: unknown) => stop.aborted || log(messageOf(error)));
  monitors.onChange(onChange);
  schedules.onChange(onChange);
}

/** Ignores the error of a run that ended before `at`, which would otherwise be logged as new. */
function errorSince(at: number, schedule: Schedule): string | undefined {
  return (schedule.lastRun?.endedAt ?? at) >= at ? scheduleError(schedule) : schedule.problem;
}

export function lastFailureText(monitors: Monitors, { id, failed }: Monitor): string {
  return `${monitors.deliveries(id).find(hasFailed)?.message ?? ''} ${describeFailedDeliveries(failed)}`.trim();
}
