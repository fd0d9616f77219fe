export type { ApplyConflict, ApplyConflicts, ConflictResolution } from './apply/apply-conflicts';
export type { ApplyRefused, ApplyWritten } from './apply/apply-log';
export type { ApplyPreview } from './apply/worktree-applier';
export type { CheckOutputs } from './changes/check-outputs';
export { createCheckouts, type Checkouts } from './checkouts';
export { KEPT_DAYS, WorktreeBackups } from './worktree-backups';
export { WorktreeStore, type Worktree } from './worktree-store';
export type { Worktrees } from './worktrees';
