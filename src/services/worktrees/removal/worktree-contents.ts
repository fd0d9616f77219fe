import type { Git } from '../../platform/git/git';
import type { CheckOutputs } from '../changes/check-outputs';
import { readChanges, type WorktreeChanges } from '../changes/worktree-changes';
import type { TreeState, Worktree, WorktreeStore } from '../worktree-store';
import { EMPTY_REMOVAL_PREVIEW, previewRemoval, type RemovalPreview } from './removal-preview';

/** Reads what a worktree holds. One that is gone, or has no files yet, holds nothing. */
export class WorktreeContents {
  constructor(
    private readonly git: Git,
    private readonly store: WorktreeStore,
    private readonly outputs: CheckOutputs,
    private readonly maxBytes: number,
  ) {}

  async unapplied(worktree: Worktree, into: string): Promise<string[]> {
    const work = await this.read(worktree, into, this.store.appliedStates(worktree));
    return work ? [...work.changes.keys(), ...work.nested] : [];
  }

  /** Applied or not. */
  async hasChanges(worktree: Worktree): Promise<boolean> {
    const work = await this.read(worktree);
    return !!work && work.changes.size + work.nested.length > 0;
  }

  /** Differs once a file is edited. A commit of the same files, such as that of a run's branch, is no new work. */
  async stamp(worktree: Worktree): Promise<string> {
    const { states = [], nested = [] } = (await this.read(worktree)) ?? {};
    return [...states.map(({ tree }) => tree), ...nested].join(' ');
  }

  async previewRemoval(worktree: Worktree): Promise<RemovalPreview> {
    if (!hasFiles(worktree)) return EMPTY_REMOVAL_PREVIEW;
    return previewRemoval(this.git, worktree, await this.outputs.list(worktree), this.maxBytes);
  }

  private async read(
    worktree: Worktree,
    into = worktree.repository,
    applied: readonly TreeState[] = [],
  ): Promise<WorktreeChanges | undefined> {
    if (!hasFiles(worktree)) return undefined;
    return readChanges(this.git, worktree, { into, applied, outputs: await this.outputs.list(worktree) });
  }
}

function hasFiles({ state, filled }: Worktree): boolean {
  return state !== 'gone' && filled;
}
