import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { MonitorFinding } from '../../../shared/monitors';
import { InputError } from '../../platform/input-error';
import type { Surroundings } from '../monitors/sources/source';
import { HooksFile } from './hooks-file';
import { receive, sourceOf, type Verdict } from './receiver';
import { SessionFiles, type Inbox, type Marker } from './session-files';
import { installSkill, uninstallSkill } from './skill';
import { trustOf, type Trust } from './trust';

export interface HookStatus {
  readonly hooksFile: string;
  /** Absent while the hook is not installed. */
  readonly trust?: Trust;
  readonly hasRival: boolean;
  /** Absent while the thread is not armed. */
  readonly marker?: Marker;
  readonly isPending: boolean;
  readonly problems: readonly MonitorFinding[];
}

/** Delivers agmsg mail to a Codex that has no socket, through the Stop hook that it runs after each turn. */
export class AppHook {
  /** The home of that Codex, which is seldom the one that we use. */
  private readonly home: string;

  constructor(
    private readonly around: Surroundings,
    home?: string,
  ) {
    this.home = resolve(home || around.env.CODEX_HOME || join(around.userHome, '.codex'));
  }

  /** Returns what happened to `hooks.json`. */
  enable(session: string, inbox: Inbox, cwd: string, launcher: string): ReturnType<HooksFile['install']> {
    const files = this.filesOf(session);
    // Called only to validate: it throws for an invalid team name.
    sourceOf(inbox, this.around);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${cwd} is not a folder.`);
    const change = new HooksFile(this.home).install(launcher);
    files.arm(inbox, realpathSync.native(cwd));
    return change;
  }

  /** Returns whether the thread was armed. The hook stays installed, since it does nothing for other threads. */
  disable(session: string): boolean {
    return this.filesOf(session).disarm();
  }

  async status(session: string): Promise<HookStatus> {
    const { marker, pending } = this.filesOf(session);
    const { path: hooksFile, ours, hasRival } = new HooksFile(this.home);
    const findings = marker ? await sourceOf(marker, this.around).diagnose() : [];
    const problems = findings.filter(({ status }) => status !== 'ok');
    const trust = ours && trustOf(this.home, ours);
    return { hooksFile, trust, hasRival, marker, isPending: pending !== undefined, problems };
  }

  receive(input: string, signal: AbortSignal): Promise<Verdict> {
    return receive(input, this.around, signal);
  }

  installSkill(launcher: string): string {
    return installSkill(this.home, launcher);
  }

  uninstallSkill(): string | undefined {
    return uninstallSkill(this.home);
  }

  private filesOf(session: string): SessionFiles {
    return new SessionFiles(this.around.userHome, session);
  }
}
