import { join, relative } from 'node:path';
import { InputError } from '../../platform/input-error';
import { realPathOf } from '../../platform/files/paths';
import type { Worktrees } from '../../worktrees/worktrees';
import type { Guard } from '../guard/guard';
import type { Baseline } from '../guard/state';
import type { Profile } from '../profile-types';
import { isSameProfile, loadProfile } from '../profiles';
import { hasHadTurn, pendingChecks, withProgress } from './record';
import type { Records } from './records';
import type { Shift } from './shift';
import type { Undecided } from './undecided';

/** Builds a run's baseline: the current files, with earlier agents' unaccepted changes reverted. */
export class Baselines {
  constructor(
    private readonly records: Records,
    private readonly guard: Guard,
    private readonly undecided: Undecided,
    private readonly worktrees: Worktrees,
  ) {}

  async freeze(folder: string, profile: Profile, profilePath: string): Promise<Baseline> {
    // Freeze first: a concurrent change by another run's agent then either postdates the freeze or is inherited.
    const baseline = await this.guard.freeze(folder, profile, profilePath);
    const worktree = this.worktrees.containing(folder);
    const origin = worktree && join(worktree.repository, relative(worktree.path, folder));
    const changes = await this.undecided.inheritedBy(baseline.folder, origin);
    return changes.length > 0 ? this.guard.inherit(baseline, changes) : baseline;
  }

  /** A profile decides what runs outside the sandbox, so one that an agent may have edited must never run. */
  refuseDoubtedProfile(profile: Profile, profilePath: string, approvedFor?: string): void {
    const path = realPathOf(profilePath);
    const doubting = this.records
      .open()
      .find(
        (run) =>
          run.id !== approvedFor &&
          run.progress.profileInDoubt &&
          realPathOf(run.profile.path) === path &&
          !isSameProfile(this.records.store.read(run.id, 'baseline')?.profile, profile),
      );
    if (!doubting) return;
    const approve = 'or read it and resume that run with `--profile` and `--force`';
    throw new InputError(
      `The agent of the run “${doubting.name}” may have changed ${profilePath}. Restore it, ${approve}.`,
    );
  }

  /** Picks up a person's edit of the profile, such as a sandbox grant. Only possible before the first turn. */
  async followProfile(shift: Shift): Promise<void> {
    const { record, baseline } = shift;
    if (
      !record.progress.hasAgent ||
      record.progress.sandboxFault === '' ||
      hasHadTurn(record) ||
      record.progress.profileInDoubt
    )
      return;
    const profile = await loadProfile(baseline.profilePath);
    if (isSameProfile(baseline.profile, profile)) return;
    this.refuseDoubtedProfile(profile, baseline.profilePath);
    const frozen = await this.freeze(record.folder, profile, baseline.profilePath);
    shift.update((now) => {
      this.records.store.write(now.id, 'baseline', frozen);
      const changed = {
        ...now,
        profile: { ...now.profile, id: profile.id, name: profile.name },
        checks: pendingChecks(profile),
      };
      return withProgress(changed, { sandboxFault: undefined });
    });
  }
}
