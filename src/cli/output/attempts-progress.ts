import type { Attempts } from '../../services/automation/attempts';
import { SerialQueue } from '../../services/platform/serial-queue';
import { attemptStatusLabel, type AttemptGroup } from '../../shared/attempts';
import { oneLine, printErr } from './terminal';

/** Runs `work`, and meanwhile prints a line whenever an attempt reaches another stage or waits for something. */
export async function withAttemptsProgress<T>(
  attempts: Attempts,
  groupId: string,
  work: () => Promise<T>,
): Promise<T> {
  const queue = new SerialQueue();
  let printed = new Set<string>();
  const printChanges = queue.coalesce(async () => {
    const group = await attempts.get(groupId).catch(() => undefined);
    if (group?.status !== 'running') return;
    const lines = progressLines(group);
    printErr(lines.filter((line) => !printed.has(line)));
    printed = new Set(lines);
  });
  const subscription = attempts.onChange((id) => id === groupId && void printChanges());
  try {
    return await work();
  } finally {
    subscription.dispose();
    await queue.run(() => Promise.resolve());
  }
}

function progressLines(group: AttemptGroup): string[] {
  const lines = group.attempts.flatMap((attempt) => {
    const { number, run } = attempt;
    // A run is idle for a moment before its first step.
    if (run && !run.halt && run.ownerLabel === undefined) return [];
    const { waiting } = run ?? {};
    const id = waiting?.kind === 'prompt' ? waiting.approvalId : undefined;
    return [
      attemptStatusLabel(attempt, group).label,
      waiting?.kind === 'prompt' ? waiting.summary : run?.step,
      id && `Answer with "wheelhouse approve ${id}" or "wheelhouse decline ${id}".`,
    ].flatMap((text) => (text ? `Attempt ${number}: ${oneLine(text)}` : []));
  });
  return [...lines, ...(group.step ? [group.step] : [])];
}
