import type { Access } from '../../shared/conversation';
import type { Halt, PlannedTask, Run, RunLimits, RunStatus } from '../../shared/gate';
import type { Event } from '../platform/events';

/** Paths are absolute. */
export interface RunRequest {
  readonly folder: string;
  /** The objective, unless given. */
  readonly name?: string;
  readonly objective: string;
  readonly prompt?: string;
  /** Text from outside, such as an event. The agent gets it with each turn, marked as untrusted. */
  readonly context?: string;
  /** Marks the run as started by an event, and names the secret variables that its agent may have. */
  readonly variables?: readonly string[];
  readonly profilePath: string;
  /** Without it a planning turn makes the tasks. */
  readonly templatePath?: string;
  /** Halts as `planned` once there are tasks. */
  readonly planOnly?: boolean;
  readonly limits?: Partial<RunLimits>;
  /** Allows a start while another run is open in the folder. An open one of the same name is superseded. */
  readonly force?: boolean;
  readonly model?: string;
  readonly effort?: string;
  readonly access?: Access;
}

export type PlanRequest = Pick<RunRequest, 'folder' | 'objective' | 'prompt' | 'model' | 'effort' | 'limits'>;

export type AgentSettings = Pick<RunRequest, 'model' | 'effort' | 'variables'> & { readonly access: Access };

export interface DriveOptions {
  /** Nobody can answer a prompt here, so one halts the run as `needsPerson`, as a missing sign-in does. */
  readonly unattended?: boolean;
  /** The outage that this is a retry after. If Codex ends before the model has answered, the run halts for it again. */
  readonly lastOutage?: string;
  readonly signal?: AbortSignal;
}

/** Gated runs, shared by every window and the CLI. Bad input throws `InputError`. */
export interface Runs {
  /** A run changed, in this process or another, or files did that it was compared with. Fires with its id. */
  readonly onChange: Event<string>;
  /** Once for each halt, in the process that drove the run. */
  readonly onHalt: Event<{ readonly run: Run; readonly halt: Halt }>;

  /** Newest first, within these folders. Needs no Codex. */
  list(folders: readonly string[]): Promise<Run[]>;
  get(runId: string): Promise<Run | undefined>;
  /** The newest run in the folder, of that name if given. Without a name, an open one comes first. */
  latest(folder: string, name?: string): Promise<Run | undefined>;
  /**
   * Whether a run's stored pass stands for the present files, which the three above leave unknown for a finished
   * run. Stores nothing. Unless `fresh`, it scans a watched folder only after a change.
   */
  compare(run: Run, options?: { readonly fresh?: boolean }): Promise<Run>;
  /** Compares the open runs of a list, and its first `limit` finished ones. Each costs a scan. */
  compareNewest(runs: readonly Run[], limit: number): Promise<Run[]>;

  /** Only the read-only planning turn. Stores no run. Rejects with a `Halted`, whose `kind` says why. */
  plan(request: PlanRequest, options?: DriveOptions): Promise<PlannedTask[]>;
  /** Freezes the profile and the protected files, and stores the run. Starts no turn and no check. */
  create(request: RunRequest): Promise<Run>;
  /** Runs the checks once, to learn which tests there are. `drive` and `verify` do so if nothing has. */
  prepare(runId: string, signal?: AbortSignal): Promise<Run>;
  /** Applies what is given to the named run, ready for `drive`. Another profile supersedes it with a new run. */
  reopen(request: Pick<RunRequest, 'folder'> & { readonly name: string } & Partial<RunRequest>): Promise<Run>;
  /** Replaces the settings of all its agents. What is absent goes back to the default. Throws while it is driven. */
  configure(runId: string, settings: AgentSettings): Promise<void>;
  /** Works from wherever the run stands until it halts. Throws if another process drives it. */
  drive(runId: string, options?: DriveOptions): Promise<Run & { readonly halt: Halt }>;
  /** Wherever it is driven. */
  stop(runId: string): Promise<void>;

  /** Only before any task has begun. */
  setPlan(runId: string, tasks: readonly PlannedTask[]): Promise<Run>;
  /** Runs the checks now, with no turn of the agent. */
  verify(runId: string, signal?: AbortSignal): Promise<Run>;
  /** Judges the gate against the folder as it is now. Runs no check. */
  judge(runId: string): Promise<Run>;
  /** Finishes the run if the gate passes now. */
  close(runId: string): Promise<Run>;
  block(runId: string, blocker: { reason: string; evidence?: string; nextAction?: string }): Promise<Run>;
  /** Resolves the blocker with that reason, or all. */
  unblock(runId: string, options?: { reason?: string; nextStatus?: RunStatus }): Promise<Run>;
  /** What agents changed in the tests of this folder, and nobody has accepted yet. A sentence each. */
  undecidedIn(folder: string): Promise<string[]>;
  /** A rejected breach becomes a failure for the agent to fix. Call `drive` afterwards. */
  decide(runId: string, breachIds: readonly string[], decision: 'accept' | 'reject'): Promise<Run>;
}
