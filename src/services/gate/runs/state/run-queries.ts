import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Run } from '../../../../shared/gate';
import { isOpenRun } from '../../../../shared/status-label';
import { DAMAGED_RUN } from '../../conditions';
import { DEFAULT_RUN_LIMITS } from './run-limits';
import type { RunLocks } from './run-locks';
import { NO_RESULTS, type RunRecord } from './run-record';
import type { RunRepository } from './run-repository';
import type { StoredRunRow } from './run-store';
import { asUncompared } from './since-pass';
import { idleStopReason } from './stop-reasons';

const KILLED = 'The process that worked on the run has ended. Resume the run to go on.';

/** Reads runs in their public form: with their owner, and without the engine's internal `progress`. */
export class RunQueries {
  /** The runs last seen being driven. Their process may exit without notifying anyone. */
  private readonly driven = new Set<string>();

  constructor(
    private readonly repository: RunRepository,
    private readonly locks: RunLocks,
  ) {}

  async get(runId: string): Promise<Run | undefined> {
    return this.repository.store.get(runId) && this.require(runId);
  }

  async require(runId: string): Promise<Run> {
    const record = this.repository.find(runId);
    if (!record) return damagedRun(this.repository.requireRow(runId));
    // A closed run's stored gate describes the files at the time it closed, not the current ones.
    if (!isOpenRun(record)) return asUncompared(toPublicRun(record));
    if (!record.progress.driven) return toPublicRun(record);
    this.driven.add(runId);
    const ownerLabel = await this.locks.ownerLabel(runId);
    if (ownerLabel !== undefined)
      return { ...toPublicRun(record), ownerLabel, ...(record.waiting && { waiting: record.waiting }) };
    // The run may have stopped normally during the lookup of its owner.
    if (this.repository.find(runId)?.updatedAt !== record.updatedAt) return this.require(runId);
    const halt = { kind: 'stopped', message: KILLED, at: record.updatedAt } as const;
    return {
      ...toPublicRun(record),
      step: undefined,
      halt: idleStopReason({ ...record, breaches: [], halt }),
    };
  }

  async list(folders: readonly string[]): Promise<Run[]> {
    const rows = this.repository.within(await Promise.all(folders.map(realRoot)));
    return Promise.all(rows.map(({ id }) => this.require(id)));
  }

  async latest(folder: string, name?: string): Promise<Run | undefined> {
    const root = await realRoot(folder);
    const open = name === undefined ? this.repository.open(root)[0] : undefined;
    const found = open ?? this.repository.named(root, name)[0];
    return found && this.get(found.id);
  }

  /** The runs seen being driven since the last call, whose process has since released the lock or exited. */
  async abandoned(): Promise<string[]> {
    const ended: string[] = [];
    for (const runId of [...this.driven]) {
      if ((await this.locks.ownerLabel(runId)) === undefined && this.driven.delete(runId)) ended.push(runId);
    }
    return ended;
  }
}

/** The real path, so that every spelling of a folder finds the same runs. */
export function realRoot(folder: string): Promise<string> {
  return realpath(folder).catch(() => resolve(folder));
}

/** Leaves out `waiting`, which a killed process leaves stored. */
export function toPublicRun(record: RunRecord): Run {
  const run: Omit<Run, 'waiting'> & { progress?: unknown; waiting?: Run['waiting'] } = { ...record };
  delete run.progress;
  delete run.waiting;
  return run;
}

/** The placeholder is closed, so that it blocks no new run, and has no conditions, so that it does not pass. */
function damagedRun({ id, name, root, createdAt }: StoredRunRow): Run {
  return {
    id,
    name,
    createdAt,
    updatedAt: createdAt,
    folder: root,
    objective: name,
    prompt: '',
    tasks: [],
    checks: [],
    ...NO_RESULTS,
    status: 'SUPERSEDED',
    halt: { kind: 'failed', message: DAMAGED_RUN, at: createdAt },
    profile: { id: '', name: '', path: '' },
    limits: DEFAULT_RUN_LIMITS,
  };
}
