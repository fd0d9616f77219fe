import type { AttemptGroup } from '../../../shared/attempts';
import type { DriveOptions } from '../../gate';
import type { Event } from '../../platform/events';
import type { FileDifference } from './attempt-diffs';
import type { AttemptsRequest } from './group-record';
import type { AttemptsChanges } from './group-resumer';

/** Groups of attempts, shared by every window and the CLI. Each attempt is a run in a worktree. Bad input throws `InputError`. */
export interface Attempts {
  /** Fires with a group's id when any process changes it or one of its runs, or when its driver exits. */
  readonly onChange: Event<string>;

  get(groupId: string): Promise<AttemptGroup | undefined>;
  /** Newest first, within these folders. */
  list(folders: readonly string[]): Promise<AttemptGroup[]>;
  /** The group with that id, or the folder's newest, of that name if given. */
  latest(folder: string, name?: string): Promise<AttemptGroup | undefined>;
  /** Across all projects, the groups that wait for a person: `won`, `noWinner` or `interrupted`. */
  listWaiting(): Promise<AttemptGroup[]>;
  /** Where the present files of two attempts differ, by their numbers. */
  differences(groupId: string, left: number, right: number): Promise<FileDifference[]>;
  patch(groupId: string, left: number, right: number): Promise<string>;

  /** Stores the group. Makes no worktree and starts no turn. */
  create(request: AttemptsRequest): Promise<AttemptGroup>;
  /** A person's resume, ready for `drive`. It renews a budget that has run out. */
  reopen(groupId: string, changes?: AttemptsChanges): Promise<AttemptGroup>;
  /** Continues the group from its stored state until it stops. Throws if another process is driving it. */
  drive(groupId: string, options?: DriveOptions): Promise<AttemptGroup>;
  /** Stops the group and all its runs, in whichever process. */
  stop(groupId: string): Promise<AttemptGroup>;
  /** Makes an attempt that has passed the winner, whatever its rank. */
  choose(groupId: string, runId: string): Promise<AttemptGroup>;
  abandon(groupId: string): Promise<AttemptGroup>;
}
