/** A turn can start only in a `ready` worktree. `unfinished` means that its setup did not complete. */
export type WorktreeState = 'preparing' | 'unfinished' | 'ready' | 'gone';

/** The Git state of a conversation's folder. */
export interface Checkout {
  /** The branch, or a short commit id if HEAD is detached. Absent in a worktree that is gone. */
  readonly head?: string;
  /** True in any linked worktree, also one that the user made. */
  readonly linked: boolean;
  /** Set only in a worktree that Wheelhouse manages. `problem` says why its setup is unfinished. */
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

/** A worktree that is unchanged, applied, on a branch or abandoned goes after this long without use. */
export const DONE_WORKTREE_DAYS = 7;

/** Relative to the root of the repository. */
export const WORKTREE_FILE = '.codex/wheelhouse/worktree.json';
