export const RUN_STATUSES = [
  'PLANNING',
  'IMPLEMENTING',
  'VERIFYING',
  'FIXING',
  'REVERIFYING',
  'READY_TO_FINISH',
  'FINISHED',
  'BLOCKED_EXTERNAL',
  'SUPERSEDED',
  'CLOSED',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** A task as a template or a planner gives it. */
export interface PlannedTask {
  readonly id: string;
  readonly title: string;
  readonly description: string;
  readonly required: boolean;
  readonly owner: string;
  readonly dependsOn: readonly string[];
  readonly parallelGroup?: string;
  readonly modules: readonly string[];
}

export interface RunTask extends PlannedTask {
  readonly status: 'pending' | 'running' | 'done' | 'needs_rework';
  /** Set only by Wheelhouse's own run of the checks, never by the agent's claim. */
  readonly verified: boolean;
  /** Set if the task ran in parallel, in its own conversation and worktree. */
  readonly conversationId?: string;
}

export interface TestResult {
  /** The suites, then the test's own name. It is stable from run to run. */
  readonly name: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly message?: string;
  readonly file?: string;
  readonly line?: number;
}

export interface CheckResult {
  readonly checkId: string;
  /** `skipped` because a check that it depends on did not pass, or because the checks were cancelled. */
  readonly status: 'pass' | 'fail' | 'skipped';
  /** One line, such as "exit code 1" or "timed out after 600 s". */
  readonly summary: string;
  readonly exitCode?: number;
  /** Epoch milliseconds. */
  readonly startedAt: number;
  readonly durationMs: number;
  /** The absolute path of the log, which has both stdout and stderr. */
  readonly logPath: string;
  /** The part of the output that says what went wrong. Bounded, and empty for a pass. */
  readonly excerpt: string;
  /** `problem` says why the report that the check names is missing, stale, unreadable or empty. */
  readonly report?: TestReport | { readonly problem: string };
  /** The check fails only as it did at the start, and the run allows that. */
  readonly isAllowed?: boolean;
  /** Present if the check failed at first and then passed. It has the tests that failed, where they have names. */
  readonly flakyTests?: readonly string[];
}

export interface TestReport {
  readonly tests: readonly TestResult[];
  /** Failures that are not tests, such as a file that did not load. */
  readonly errors?: readonly TestResult[];
  /** More tests ran than are listed. */
  readonly isPartial?: boolean;
}

export function reportedTests(report: CheckResult['report']): readonly TestResult[] {
  return report && 'tests' in report ? report.tests : [];
}

/** The failed tests, and the failures that are not tests. */
export function reportedFailures(report: CheckResult['report']): readonly TestResult[] {
  if (!report || !('tests' in report)) return [];
  return [...(report.errors ?? []), ...report.tests.filter(({ status }) => status === 'failed')];
}

/** The tests of one check in a run's latest round. */
export interface CheckTests {
  readonly checkId: string;
  readonly title: string;
  readonly tests: readonly TestResult[];
}

export interface RunCheck {
  readonly id: string;
  readonly title: string;
  readonly required: boolean;
  readonly status: 'pending' | 'running' | CheckResult['status'];
  /** The check failed and then passed on the same files. */
  readonly flaky: boolean;
  /** The latest result. It omits the report, which can list very many tests. */
  readonly last?: Omit<CheckResult, 'report'>;
}

export function isCheckMet({ status, last }: RunCheck): boolean {
  return status === 'pass' || (status === last?.status && last.isAllowed === true);
}

/** A check that failed before any work was done. */
export interface ExistingFailure {
  readonly checkId: string;
  readonly title: string;
  /** Such as "2 tests fail: a, b", or "exit code 1". */
  readonly summary: string;
}

export interface Failure {
  readonly id: string;
  readonly kind: 'check' | 'merge' | 'rejected' | 'evidence' | 'unproved' | 'review';
  readonly checkId?: string;
  readonly taskId?: string;
  readonly summary: string;
  readonly details: string;
  readonly status: 'open' | 'resolved';
  readonly createdAt: number;
}

export interface Blocker {
  readonly id: string;
  readonly kind: 'external' | 'wrongTest';
  readonly raisedBy: 'agent' | 'user';
  readonly reason: string;
  readonly evidence?: string;
  readonly nextAction?: string;
  readonly status: 'open' | 'resolved';
  readonly createdAt: number;
  readonly resolvedAt?: number;
}

/** The agent's final message in one turn of the run. It has no effect on the gate. */
export interface AgentOutput {
  readonly id: string;
  readonly taskId?: string;
  readonly agent: string;
  readonly summary: string;
  /** For programs: the summary with Codex's markers, if it has any. */
  readonly rawSummary?: string;
  readonly content: string;
  readonly createdAt: number;
}

/** A change to a protected file or to the reported tests, or a sign that the work games the checks. */
export interface Violation {
  /** Depends on the content, so that accepting one change never accepts a later one. */
  readonly id: string;
  readonly kind:
    | 'changed'
    | 'deleted'
    | 'newConfiguration'
    | 'testVanished'
    | 'testSkipped'
    | 'report'
    | 'originalTests'
    | 'testCannotFail'
    | 'hardCoded'
    | 'exemption'
    | 'installedPackage'
    | 'gaming';
  /** A path within the run's folder, a test's name, or a check's id. */
  readonly subject: string;
  readonly summary: string;
  /** Blobs in the snapshot store, for a file's diff. */
  readonly before?: string;
  readonly after?: string;
  /** Why a changed file was not accepted, such as the original tests that fail. */
  readonly reason?: string;
  /** The file whose next edit may undo a violation that is not itself a changed file. Without one, any edit may. */
  readonly file?: string;
  /** A person rejected exactly this before, and it is still there. */
  readonly wasRejected?: boolean;
  /** It was accepted because the original tests pass, and not by a person. */
  readonly byEvidence?: boolean;
}

export interface RunFileChange {
  readonly path: string;
  readonly change: 'added' | 'changed' | 'deleted';
  /** Blobs in the snapshot store, for its diff. */
  readonly before?: string;
  readonly after?: string;
}

/** Something in the work that a person should read, although it does not keep the run from passing. */
export interface NotableChange {
  readonly kind: 'editedTest' | 'suppression' | 'deletedCiFile' | 'newDependency';
  readonly path: string;
  readonly summary: string;
}

/** What the experiments showed about files on which the checks are green. Long lists are cut, and counted. */
export interface Evidence {
  readonly level: 'proved' | 'unproved';
  /** The tests that fail on the old code and pass on the new. */
  readonly tests: readonly string[];
  readonly testCount: number;
  /** The titles of the checks that do so, and name no test for it. */
  readonly checks: readonly string[];
  /** One sentence for each experiment. */
  readonly findings: readonly { readonly text: string; readonly outcome: 'good' | 'bad' | 'unknown' }[];
  readonly changedFiles: readonly RunFileChange[];
  readonly changedFileCount: number;
  readonly notable: readonly NotableChange[];
  /** The edits to tests and their configuration that count as accepted, because the original tests pass. */
  readonly accepted: readonly Violation[];
}

export interface ReviewFinding {
  readonly kind: 'missing' | 'unrequested' | 'gaming';
  readonly file?: string;
  readonly summary: string;
}

/** A model's comparison of the diff with the objective. */
export type SecondOpinion =
  | { readonly state: 'reviewed'; readonly findings: readonly ReviewFinding[] }
  | { readonly state: 'notReviewed'; readonly reason: string };

export interface GateCondition {
  readonly id:
    | 'all_required_tasks_done'
    | 'all_required_tasks_verified'
    | 'all_required_checks_passed'
    | 'no_open_failures'
    | 'no_external_blockers'
    | 'status_ready'
    | 'tree_unchanged'
    | 'profile_unchanged'
    | 'protected_files_unchanged'
    | 'test_reports_intact'
    | 'change_proved';
  readonly title: string;
  readonly holds: boolean;
  /** Why the condition does not hold. */
  readonly detail?: string;
}

/** Why a run is not running. */
export interface StopReason {
  /** All but `passed`, `noChange`, `abandoned`, `failed` and `stopped` wait for a person. */
  readonly kind:
    | 'passed'
    | 'noChange'
    | 'abandoned'
    | 'failed'
    | 'stopped'
    | 'blocked'
    | 'held'
    | 'planned'
    | 'needsPerson';
  /** What happened, and the next step. */
  readonly message: string;
  /** The run failed because the model is down or out of quota. */
  readonly outage?: boolean;
  readonly at: number;
}

/** Why a finished run's pass may not apply to the current files. */
export type SincePass =
  /** The paths are relative to the run's folder, with `/`. */
  | { readonly state: 'changed'; readonly paths: readonly string[] }
  | { readonly state: 'unknown'; readonly reason: string };

export interface RunLimits {
  /** Rounds of verification. */
  readonly loops: number;
  /** For each turn of the agent. */
  readonly turnSeconds?: number;
  readonly totalSeconds?: number;
  readonly tokens?: number;
}

/** What a run that is being driven waits for. Times are epoch milliseconds. */
export type RunWait =
  /** `summary` is one sentence, such as: Codex asks for approval to run “npm install”. */
  | {
      readonly kind: 'prompt';
      readonly conversationId: string;
      readonly summary: string;
      readonly approvalId?: string;
    }
  | { readonly kind: 'quota'; readonly until: number };

/** The worktree that a run works in. */
export interface RunWorktree {
  readonly name: string;
  /** The run's folder in the checkout that the worktree was made from. */
  readonly origin: string;
  readonly isRemoved: boolean;
}

/** Where the work of a passed run has been taken from its worktree. */
export interface RunResult {
  readonly isApplied?: boolean;
  readonly branch?: { readonly name: string; readonly commit: string };
  readonly pullRequestUrl?: string;
  /** Why the branch or pull request that was asked for could not be made. */
  readonly problem?: string;
}

/** What is to become of a run's work once it passes. */
export interface RunDelivery {
  /** Without it, a pull request's branch is named for the work. */
  readonly branch?: string;
  readonly pullRequest?: boolean;
  /** The branch that the checkout was on at the start, which a pull request is opened against. */
  readonly baseBranch?: string;
}

/** Plain JSON. Times are epoch milliseconds. */
export interface Run {
  readonly id: string;
  readonly name: string;
  readonly objective: string;
  readonly prompt: string;
  readonly folder: string;
  readonly status: RunStatus;
  /** Why the run stopped. Absent while a process drives the run, and before any has. */
  readonly halt?: StopReason;
  /** The label of the live process that is driving the run. */
  readonly ownerLabel?: string;
  /** The experiment or review that is under way, in words. */
  readonly step?: string;
  /** Only while a process drives the run. */
  readonly waiting?: RunWait;
  /** What Codex asked and `onApproval: 'decline'` declined, one sentence each. */
  readonly declined?: readonly string[];
  readonly worktree?: RunWorktree;
  /** Set if the worktree was made for this run, or for the one that it continues. */
  readonly delivery?: RunDelivery;
  readonly result?: RunResult;
  /** Set if the run is one of several attempts at an objective. `number` counts from 1. */
  readonly attempt?: { readonly groupId: string; readonly number: number };
  /** The id of the monitor or schedule that started the run. */
  readonly startedBy?: string;
  readonly conversationId?: string;
  readonly profile: { readonly id: string; readonly name: string; readonly path: string };
  readonly tasks: readonly RunTask[];
  readonly checks: readonly RunCheck[];
  readonly failures: readonly Failure[];
  readonly blockers: readonly Blocker[];
  readonly outputs: readonly AgentOutput[];
  /** The violations that nobody has accepted. */
  readonly breaches: readonly Violation[];
  readonly accepted: readonly Violation[];
  /** What the agent answered when the violations were sent back to it. */
  readonly agentReason?: string;
  /** Absent until the checks have run for the first time. */
  readonly existingFailures?: readonly ExistingFailure[];
  readonly allowsExistingFailures?: boolean;
  readonly requiresProof?: boolean;
  /** Present while the latest round of checks is green. */
  readonly evidence?: Evidence;
  readonly review?: SecondOpinion;
  /** The conditions as last evaluated. The gate passes when there are some and all hold. */
  readonly gate: readonly GateCondition[];
  /** Never stored. A finished run lacks it only if a comparison has just confirmed its pass. */
  readonly sincePass?: SincePass;
  readonly limits: RunLimits;
  readonly used: { readonly loops: number; readonly seconds: number; readonly tokens: number };
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly supersededBy?: string;
}
