import { realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { MonitorFinding } from '../../../shared/monitors';
import { InputError } from '../../platform/input-error';
import type { HostEnvironment } from '../monitors';
import { HookSessionFiles, type AgmsgInbox, type HookMarker } from './codex-monitor-files';
import { handleStop, openInbox, type StopHookOutput } from './handle-stop';
import { readHookTrust, type HookTrust } from './hook-trust';
import { HooksFile, type HookChange } from './hooks-file';
import { installSkill, uninstallSkill } from './skill';

export interface StopHookStatus {
  readonly hooksFile: string;
  /** Absent while the hook is not installed. */
  readonly trust?: HookTrust;
  readonly hasConflict: boolean;
  /** Absent while the thread is not armed. */
  readonly marker?: HookMarker;
  readonly isPending: boolean;
  readonly problems: readonly MonitorFinding[];
}

/** Delivers agmsg mail to a Codex that has no socket, through the Stop hook that it runs after each turn. */
export class StopHook {
  /** The home of that Codex, which is seldom the one that we use. */
  private readonly home: string;

  constructor(
    private readonly host: HostEnvironment,
    home?: string,
  ) {
    this.home = resolve(home || host.env.CODEX_HOME || join(host.userHome, '.codex'));
  }

  /** Returns what happened to `hooks.json`. */
  enable(session: string, inbox: AgmsgInbox, cwd: string, launcher: string): HookChange {
    const files = this.sessionFiles(session);
    // Called only to validate: it throws for an invalid team name.
    openInbox(inbox, this.host);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${cwd} is not a folder.`);
    const change = new HooksFile(this.home).install(launcher);
    files.arm(inbox, realpathSync.native(cwd));
    return change;
  }

  /** Returns whether the thread was armed. The hook stays installed, since it does nothing for other threads. */
  disable(session: string): boolean {
    return this.sessionFiles(session).disarm();
  }

  async status(session: string): Promise<StopHookStatus> {
    const { marker, pending } = this.sessionFiles(session);
    const { path: hooksFile, installed, hasConflict } = new HooksFile(this.home);
    const findings = marker ? await openInbox(marker, this.host).diagnose() : [];
    const problems = findings.filter(({ status }) => status !== 'ok');
    const trust = installed && readHookTrust(this.home, installed);
    return { hooksFile, trust, hasConflict, marker, isPending: pending !== undefined, problems };
  }

  receive(input: string, signal: AbortSignal): Promise<StopHookOutput> {
    return handleStop(input, this.host, signal);
  }

  installSkill(launcher: string): string {
    return installSkill(this.home, launcher);
  }

  uninstallSkill(): string | undefined {
    return uninstallSkill(this.home);
  }

  private sessionFiles(session: string): HookSessionFiles {
    return new HookSessionFiles(this.host.userHome, session);
  }
}
