/** Each kind with its label, the most urgent first: Codex stands still while an approval or a question waits. */
export const INBOX_KINDS = {
  approval: 'Approval',
  question: 'Question',
  held: 'Held',
  blocked: 'Blocked',
  needs_person: 'Needs you',
  planned: 'Planned',
  result: 'Ready',
  attempts: 'Attempts',
  worktree: 'Changes',
  interrupted: 'Interrupted',
  failed: 'Failed',
  monitor: 'Monitor',
  schedule: 'Schedule',
} as const;
export type InboxKind = keyof typeof INBOX_KINDS;

/** What a person can do about an item. The editor and the command line each offer those that they can do. */
export type InboxAction =
  | `prompt.${'open' | 'approve' | 'approveAlways' | 'answer' | 'decline'}`
  | `run.${'open' | 'showChanges' | 'accept' | 'reject' | 'unblock' | 'editPlan' | 'resume' | 'abandon'}`
  | `result.${'review' | 'apply' | 'createBranch' | 'createPullRequest'}`
  | `attempts.${'open' | 'resume' | 'abandon'}`
  | `worktree.${'open' | 'apply' | 'remove'}`
  | `monitor.${'diagnose' | 'retry' | 'giveUp' | 'pause' | 'resume'}`
  | `schedule.${'open' | 'runNow' | 'pause'}`
  | 'dismiss';

/** Something that waits for a person. Plain JSON. Its texts may come from a model or an event. */
export interface InboxItem {
  /** The same in every process for as long as the item waits. A run that stops anew is a new item. */
  readonly id: string;
  readonly kind: InboxKind;
  readonly title: string;
  /** A title that a person wrote, which may leave the machine. `title` can quote an event. */
  readonly publicTitle: string;
  /** The project's folder, also for work in a worktree. */
  readonly folder: string;
  /** The project's name. Absent for a conversation that has no project. */
  readonly project?: string;
  /** Why it waits. */
  readonly reason: string;
  /** The whole of what an approval or a question asks. */
  readonly request?: string;
  /** Epoch milliseconds. */
  readonly at?: number;
  /** The most likely first. The first only shows something. */
  readonly actions: readonly InboxAction[];
  readonly conversationId?: string;
  /** The conversation is in another Codex home, and cannot be opened here. */
  readonly isInOtherHome?: boolean;
  /** For a group of attempts, the winner. */
  readonly runId?: string;
  readonly groupId?: string;
  readonly worktree?: { readonly name: string; readonly path: string };
  readonly monitorId?: string;
  readonly scheduleId?: string;
}

export function isPromptItem({ kind }: Pick<InboxItem, 'kind'>): boolean {
  return kind === 'approval' || kind === 'question';
}

export function describeInboxCount(items: number): string {
  return items === 1 ? '1 item waits for you' : `${items} items wait for you`;
}
