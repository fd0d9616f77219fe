import type { Access } from '../../shared/conversation';
import type { CheckTests } from '../../shared/check-results';
import type {
  PlannedTask,
  Run,
  RunDelivery,
  RunLimits,
  RunResult,
  RunStatus,
  StopReason,
} from '../../shared/runs';
import type { OnApproval } from '../../shared/prompts';
import type { Event } from '../platform/events';

/** Paths are absolute. */
export interface RunRequest extends Pick<Run, 'attempt' | 'startedBy' | 'delivery'> {
  readonly folder: string;
  /** Defaults to the objective. */
  readonly name?: string;
  readonly objective: string;
  readonly prompt?: string;
  /** Text from outside, such as an event. The agent gets it with each turn, marked as untrusted. */
  readonly context?: string;
  /** Text that the user attached, such as a command's output. Sent like `context`, but no sign of an event. */
  readonly captured?: string;
  /** Marks the run as started by an event, and names the secret variables that its agent may have. */
  readonly variables?: readonly string[];
  readonly profilePath: string;
  /** Without a template, a planning turn creates the tasks. */
  readonly templatePath?: string;
  /** Stops the run as `planned` once it has tasks. */
  readonly planOnly?: boolean;
  readonly limits?: Partial<RunLimits>;
  /** The tests and checks that are red at the start may stay red. */
  readonly allowExistingFailures?: boolean;
  /** A pass that no test or check proves goes back to the agent. The profile can ask for that too. */
  readonly requireProof?: boolean;
  /** False to do without the reviewer. */
  readonly review?: boolean;
  /** Allows a start while another run is open in the folder. An open one of the same name is superseded. */
  readonly force?: boolean;
  readonly model?: string;
  readonly effort?: string;
  readonly access?: Access;
}

export interface BranchRequest extends Pick<RunRequest, 'folder' | 'allowExistingFailures' | 'requireProof'> {
  /** Any name of a commit. */
  readonly base: string;
  /** The name or path of one of the base's profiles, or a file outside the project. */
  readonly profile?: string;
  readonly signal: AbortSignal;
  readonly onChange?: (run: Run) => void;
}

export type PlanRequest = Pick<RunRequest, 'folder' | 'objective' | 'prompt' | 'model' | 'effort' | 'limits'>;

export type AgentSettings = Pick<RunRequest, 'model' | 'effort' | 'variables'> & { readonly access: Access };

export interface DriveOptions {
  /** `wait` if absent. With `stop`, a prompt stops the run as `needsPerson`, as a missing sign-in does. */
  readonly onApproval?: OnApproval;
  /** The outage that caused this retry. If Codex exits before the model answers, the run stops with it again. */
  readonly lastOutage?: string;
  /** No person asked for this, so a run at its limit gets no new allowance. */
  readonly isAutomatic?: boolean;
  readonly signal?: AbortSignal;
}

/** What is stored beside a run in a worktree. Unlike the run, it can change after the run has ended. */
export interface StoredResult extends Omit<RunResult, 'isApplied'> {
  readonly delivery?: RunDelivery;
  /** The Git tree of the files that passed, and the commit that they are a change to. */
  readonly files?: {
    readonly tree: string;
    readonly parent: string;
    /** Source files that the work uses, and that the tree lacks because Git ignores them. */
    readonly ignoredSources?: readonly string[];
  };
  /** Stored before a branch points to it, so that the branch is known as ours after a kill. */
  readonly commit?: string;
  readonly abandoned?: StopReason;
}

/** A run as it was when it passed, and what its checks wrote, as paths in its folder. */
export interface StoredPass {
  readonly run: Run;
  readonly outputs: readonly string[];
}

/** Gated runs, shared by every window and the CLI. Bad input throws `InputError`. */
export interface Runs {
  /** Fires with a run's id when any process changes it, or when files that it was compared with change. */
  readonly onChange: Event<string>;
  /** Fires once each time `drive` stops working on a run, in the process that drove it. */
  readonly onStopped: Event<{ readonly run: Run; readonly halt: StopReason }>;

  /** Newest first, within these folders and their worktrees. Needs no Codex. */
  list(folders: readonly string[]): Promise<Run[]>;
  /** Of all projects, newest first: the open runs, and the untaken results. None whose worktree is removed. */
  listWaiting(): Promise<Run[]>;
  get(runId: string): Promise<Run | undefined>;
  /**
   * The newest run of the folder or its worktrees, with that name or id if given. Without one, a run that is open in
   * the folder itself comes before the others there, and a monitor's or schedule's run only if there is no other.
   */
  latest(folder: string, name?: string): Promise<Run | undefined>;
  /**
   * Checks whether a run's stored pass applies to the current files. `list`, `get` and `latest` leave that unknown
   * for a finished run. Stores nothing. Unless `fresh`, it rescans a watched folder only after a change.
   */
  compare(run: Run, options?: { readonly fresh?: boolean }): Promise<Run>;
  /** Compares the open runs of a list, and its first `limit` finished ones. Each costs a scan. */
  compareNewest(runs: readonly Run[], limit: number): Promise<Run[]>;

  /** The tests of the checks' latest results, where their names are known. */
  testResults(runId: string): readonly CheckTests[];

  /** Judges a checkout against a revision, with no agent and no Codex. The run that it returns is not stored. */
  judgeBranch(request: BranchRequest): Promise<Run>;
  /** Rejects with a `RunStoppedError` if no turn could start, as without a sign-in. Ask before creating a run to drive. */
  requireAgent(): Promise<void>;
  /** Runs only the read-only planning turn, and stores no run. Rejects with a `RunStoppedError`. */
  plan(request: PlanRequest, options?: DriveOptions): Promise<PlannedTask[]>;
  /** Freezes the profile and the protected files, and stores the run. Starts no turn and no check. */
  create(request: RunRequest): Promise<Run>;
  /** Runs the checks once to record the baseline tests. `drive` and `verify` do so if it has not been done. */
  prepare(runId: string, signal?: AbortSignal): Promise<Run>;
  /** Applies the request to the named run, ready for `drive`. A different or edited profile supersedes it with a new run. */
  reopen(request: Pick<RunRequest, 'folder'> & { readonly name: string } & Partial<RunRequest>): Promise<Run>;
  /** Replaces the settings of all the run's agents; an absent one is reset. Throws while the run is driven. */
  configure(runId: string, settings: AgentSettings): Promise<void>;
  /** Continues the run from its stored state until it stops. Throws if another process is driving it. */
  drive(runId: string, options?: DriveOptions): Promise<Run & { readonly halt: StopReason }>;
  /** Stops the run, in whichever process is driving it. */
  stop(runId: string): Promise<void>;
  /** Ends an open run for good, or gives up an untaken result. Changes no file of a checkout, and needs no Codex. */
  abandon(runId: string, reason?: string): Promise<Run>;

  /** Whether no later run has worked on the same files. */
  isLastInFolder(runId: string): boolean;
  /** Throws unless the run has passed. */
  readPass(runId: string): StoredPass;
  /** Until `work` ends, `listWaiting` leaves out the run's result, which is about to become a branch. */
  whileDelivering<T>(runId: string, work: () => Promise<T>): Promise<T>;
  readResult(runId: string): StoredResult;
  updateResult(runId: string, changes: StoredResult): void;

  /** Replaces the plan. Throws once any task has begun. */
  setPlan(runId: string, tasks: readonly PlannedTask[]): Promise<Run>;
  /** Runs the checks now, with no turn of the agent. */
  verify(runId: string, signal?: AbortSignal): Promise<Run>;
  /** Evaluates the gate's conditions against the current files. Runs no check. */
  judge(runId: string): Promise<Run>;
  /** Finishes the run if the gate passes now. */
  close(runId: string): Promise<Run>;
  block(runId: string, blocker: { reason: string; evidence?: string; nextAction?: string }): Promise<Run>;
  /** Resolves the blocker with that reason or, without a reason, all blockers. */
  unblock(runId: string, options?: { reason?: string; nextStatus?: RunStatus }): Promise<Run>;
  /** Lists the agents' changes to this folder's tests that nobody has accepted yet, one sentence each. */
  undecidedIn(folder: string): Promise<string[]>;
  /** A rejected violation becomes a failure for the agent to fix, with the `reason`. Call `drive` afterwards. */
  decide(
    runId: string,
    violationIds: readonly string[],
    decision: 'accept' | 'reject',
    reason?: string,
  ): Promise<Run>;
}
