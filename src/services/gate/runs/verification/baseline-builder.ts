import { join, relative } from 'node:path';
import { realPathOrSelf } from '../../../platform/files/paths';
import { InputError } from '../../../platform/input-error';
import type { Worktrees } from '../../../worktrees';
import type { Baseline } from '../../guard/baseline';
import type { TamperGuard } from '../../guard/tamper-guard';
import { isSameProfile, loadProfile } from '../../profiles';
import type { Profile } from '../../profiles/profile-types';
import { hasHadTurn, pendingChecks, setProgress, type RunRecord } from '../state/run-record';
import type { RunRepository } from '../state/run-repository';
import type { RunSession } from '../state/run-session';
import type { UndecidedChanges } from './undecided-changes';

/** Builds a run's baseline: the current files, with earlier agents' unaccepted changes reverted. */
export class BaselineBuilder {
  constructor(
    private readonly repository: RunRepository,
    private readonly guard: TamperGuard,
    private readonly undecided: UndecidedChanges,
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
  refuseSuspectProfile(profile: Profile, profilePath: string, approvedFor?: string): void {
    const path = realPathOrSelf(profilePath);
    const isSuspect = (run: RunRecord): boolean | undefined =>
      run.id !== approvedFor &&
      run.progress.profileInDoubt &&
      realPathOrSelf(run.profile.path) === path &&
      !isSameProfile(this.repository.store.read(run.id, 'baseline')?.profile, profile);
    const suspect = [...this.repository.open(), ...this.lastIfAbandoned(path)].find(isSuspect);
    if (!suspect) return;
    const approve = 'or read it and resume that run with `--profile` and `--force`';
    throw new InputError(
      `The agent of the run “${suspect.name}” may have changed ${profilePath}. Restore it, ${approve}.`,
    );
  }

  /** Picks up a person's edit of the profile, such as a sandbox grant. Only possible before the first turn. */
  async reloadProfile(session: RunSession): Promise<void> {
    const { record, baseline } = session;
    const { hasAgent, sandboxFault, profileInDoubt } = record.progress;
    if (!hasAgent || sandboxFault === '' || hasHadTurn(record) || profileInDoubt) return;
    const profile = await loadProfile(baseline.profilePath);
    if (isSameProfile(baseline.profile, profile)) return;
    this.refuseSuspectProfile(profile, baseline.profilePath);
    const frozen = await this.freeze(record.folder, profile, baseline.profilePath);
    session.update((now) => {
      this.repository.store.write(now.id, 'baseline', frozen);
      const renamed = { ...now.profile, id: profile.id, name: profile.name };
      const requiresProof = now.requiresProof || profile.requireProof;
      const changed = { ...now, profile: renamed, checks: pendingChecks(profile), requiresProof };
      return setProgress(changed, { sandboxFault: undefined });
    });
  }

  /** Abandoning a run does not approve what its agent did to the profile. The start of a later run with it does. */
  private lastIfAbandoned(profilePath: string): RunRecord[] {
    for (const { id } of this.repository.store.all()) {
      const record = this.repository.find(id);
      if (record && realPathOrSelf(record.profile.path) === profilePath)
        return record.halt?.kind === 'abandoned' ? [record] : [];
    }
    return [];
  }
}
