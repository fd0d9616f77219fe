import { relative } from 'node:path';
import type { Services } from '../../services/create-services';
import type { Disposable } from '../../services/platform/events';
import { isInside } from '../../services/platform/files/paths';
import { Serial } from '../../services/platform/serial';
import { firstLine } from '../../shared/format';
import type { Run } from '../../shared/gate';
import { checkLine } from './run-text';
import { oneLine, say } from './terminal';

/** Runs `work` and meanwhile prints the run's progress, in whole lines so that it also reads well in a log. */
export async function withProgress<T extends Run>(
  start: Run,
  services: Services,
  work: () => Promise<T>,
): Promise<T> {
  const telling = new Serial();
  const followed = new Map<string, Disposable>();
  let told = start;

  function tell(run: Run): void {
    say(changesBetween(told, run));
    told = run;
    for (const { conversationId: id } of [run, ...run.tasks]) {
      const following = id === undefined || followed.has(id) ? undefined : followSteps(id, run, services);
      if (id !== undefined && following) followed.set(id, following);
    }
  }

  const listening = services.runs.onChange((id) => {
    if (id !== start.id) return;
    // Read the run at once so that no stage is missed. The queue keeps the output in order.
    const reading = services.runs.get(id).catch(() => undefined);
    void telling.run(async () => tell((await reading) ?? told));
  });
  tell(start);
  try {
    return await work();
  } finally {
    listening.dispose();
    await telling.run(() => Promise.resolve());
    for (const following of followed.values()) following.dispose();
  }
}

function changesBetween(was: Run, is: Run): string[] {
  const checks = is.checks.filter(
    ({ id, status }) => status !== 'pending' && status !== statusOf(was.checks, id),
  );
  const tasks = is.tasks.filter(
    ({ id, status }) => status === 'running' && status !== statusOf(was.tasks, id),
  );
  return [
    ...is.outputs.slice(was.outputs.length).map(({ summary }) => `  Codex says: ${oneLine(summary)}`),
    ...checks.filter(({ status }) => status !== 'running').map(checkLine),
    ...stageBegun(was, is),
    ...checks.filter(({ status }) => status === 'running').map(checkLine),
    ...tasks.map(({ id, title }) => `  Task ${oneLine(`${id}: ${title}`)}`),
  ];
}

/** A run's status is PLANNING from the start, so `printSteps` prints that word when the planning turn begins. */
function stageBegun(was: Run, is: Run): string[] {
  if (is.status !== was.status) return [is.status];
  if (is.status !== 'PLANNING') return [];
  const isChecking = ({ checks }: Run): boolean => checks.some(({ status }) => status !== 'pending');
  return isChecking(is) && !isChecking(was) ? ['BASELINE (the checks before any work, which may fail)'] : [];
}

function statusOf(all: readonly { id: string; status: string }[], id: string): string | undefined {
  return all.find((each) => each.id === id)?.status;
}

/** Prints the agent's commands and edits, to show that a turn of many minutes is still alive. */
function followSteps(
  conversationId: string,
  { folder, tasks }: Run,
  { conversations }: Services,
): Disposable | undefined {
  const seen = new Set<string>();
  const short = (path: string): string => oneLine(isInside(folder, path) ? relative(folder, path) : path);
  return conversations.get(conversationId)?.onPatch((patch) => {
    if (patch.op !== 'item' || seen.has(patch.item.id)) return;
    const { item } = patch;
    if (seen.size === 0 && tasks.length === 0) say('PLANNING');
    seen.add(item.id);
    if (item.kind === 'command') say(`  Codex runs: ${oneLine(firstLine(item.command))}`);
    if (item.kind === 'fileChange') say(item.edits.map(({ path }) => `  Codex edits: ${short(path)}`));
  });
}
