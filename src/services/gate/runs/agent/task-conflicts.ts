import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { listNames } from '../../conditions';
import {
  addFailure,
  nextFailureId,
  openFailures,
  resolveFailures,
  setProgress,
  type RunRecord,
} from '../state/run-record';
import type { RunSession } from '../state/run-session';

export interface TaskConflict {
  readonly taskId: string;
  /** Relative to the repository's root. */
  readonly files: readonly string[];
  /** The same files, absolute. */
  readonly paths: readonly string[];
  readonly details: string;
}

/** Opens a failure for the conflict, unless a process did so before it was killed. */
export async function recordConflict(session: RunSession, conflict: TaskConflict): Promise<void> {
  const { taskId, files, paths, details } = conflict;
  const digest = await digestOfFiles(paths);
  const summary = `${listNames(`Task ${taskId} conflicts with other work`, files)}`;
  session.update((record) => {
    if (hasConflict(record, taskId)) return record;
    const conflicts = [...record.progress.conflicts, { failureId: nextFailureId(record), paths, digest }];
    const failed = addFailure(record, { kind: 'merge', taskId, summary, details });
    return setProgress(failed, { conflicts, rework: 'due' });
  });
}

export function hasConflict(record: RunRecord, taskId: string): boolean {
  return openFailures(record).some((failure) => failure.kind === 'merge' && failure.taskId === taskId);
}

/** Refreshes the digests, so that another task's merge into a conflicting file does not count as resolving it. */
export async function keepConflictsOpen(session: RunSession): Promise<void> {
  const { conflicts: open } = session.record.progress;
  const refreshed = open.map(async (each) => ({ ...each, digest: await digestOfFiles(each.paths) }));
  const conflicts = await Promise.all(refreshed);
  session.update((record) => setProgress(record, { conflicts }));
}

/** Resolves each conflict whose files have changed. Untouched files lack the task's work, whatever the agent says. */
export async function resolveEditedConflicts(session: RunSession): Promise<void> {
  for (const { failureId, paths, digest } of session.record.progress.conflicts) {
    if ((await digestOfFiles(paths)) === digest) continue;
    session.update((record) => {
      const resolved = resolveFailures(record, ({ id }) => id === failureId);
      const tasks = resolved.tasks.map((task) =>
        task.status === 'needs_rework' && !hasConflict(resolved, task.id)
          ? { ...task, status: 'done' as const }
          : task,
      );
      const conflicts = record.progress.conflicts.filter((conflict) => conflict.failureId !== failureId);
      return setProgress({ ...resolved, tasks }, { conflicts });
    });
  }
}

async function digestOfFiles(paths: readonly string[]): Promise<string> {
  const digests = paths.map(async (path) => {
    const hash = createHash('sha256');
    return pipeline(createReadStream(path), hash).then(
      () => hash.digest('hex'),
      () => 'unreadable',
    );
  });
  const joined = (await Promise.all(digests)).join();
  return createHash('sha256').update(joined).digest('hex');
}
