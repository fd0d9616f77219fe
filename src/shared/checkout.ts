/** Only in a `ready` worktree does a turn start. */
export type WorktreeState = 'preparing' | 'unfinished' | 'ready' | 'gone';

/** Where a conversation's folder stands in Git. */
export interface Checkout {
  /** The branch, or a short commit id where there is none. Absent in a worktree that is gone. */
  readonly head?: string;
  /** True in any linked worktree, also one that the user made. */
  readonly linked: boolean;
  /** Only in a worktree of ours. `problem` says why it is unfinished. */
  readonly worktree?: {
    readonly name: string;
    readonly state: WorktreeState;
    readonly problem?: string;
    readonly restorable?: boolean;
  };
}

/** Each is also a command, `wheelhouse.<action>`. */
export const CHECKOUT_ACTIONS = [
  'switchBranch',
  'worktree.menu',
  'worktree.setUp',
  'worktree.skipSetup',
  'worktree.cancelSetup',
  'worktree.showOutput',
  'worktree.restore',
] as const;
export type CheckoutAction = (typeof CHECKOUT_ACTIONS)[number];

/** From the root of the repository. */
export const WORKTREE_FILE = '.codex/wheelhouse/worktree.json';
