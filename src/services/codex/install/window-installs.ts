import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import { nextVersion, type Codex, type CodexSettings } from '../setup';
import type { InstallJob, InstallProgress } from './install-job';
import { installProgressText } from './install-text';
import type { Installer } from './installer';
import { updateInBackground } from './update-in-background';

/** A download reports every chunk, and a screen reader reads out every change of a banner. */
const PROGRESS_INTERVAL_MS = 500;

interface RunningTask {
  readonly stopper: AbortController;
  readonly ended: Promise<unknown>;
}

/** One window's view of the installer: progress in the banner, background updates and the offer to restart. */
export class WindowInstalls {
  private userTask?: RunningTask;
  private backgroundTask?: RunningTask;
  private postponed?: string;

  constructor(
    private readonly installer: Installer,
    private readonly codex: Codex,
    private readonly settings: () => CodexSettings,
    private readonly log: Log,
  ) {
    codex.server.onConnected(() => void this.checkForUpdate());
  }

  get isWorking(): boolean {
    return this.userTask !== undefined;
  }

  /** The version that a restart would switch to, if this window's Codex runs a different managed one. */
  private get waitingVersion(): string | undefined {
    const started = this.codex.managedVersion();
    const record = started ? this.installer.versions.readRecordIfValid() : undefined;
    return record && nextVersion(record) !== started ? nextVersion(record) : undefined;
  }

  /** Runs a task for the user, then starts Codex if it had failed to start. Undefined means cancelled. */
  async run<T>(
    task: (job: InstallJob) => Promise<T>,
    show?: (text: string) => void,
  ): Promise<{ result: T } | undefined> {
    if (this.userTask) throw new Error('Codex is being installed. Wait for that, or cancel it.');
    const { setup, server } = this.codex;
    // Cancel the background update. Its partial download is kept.
    this.backgroundTask?.stopper.abort();
    const stopper = new AbortController();
    let wasDownloading = false;
    const report = throttled((progress) => {
      wasDownloading ||= progress.step === 'downloading';
      setup.showInstall({ state: 'working', progress: installProgressText(progress) });
      show?.(installProgressText(progress));
    });
    const ended = task({ signal: stopper.signal, report });
    this.userTask = { stopper, ended };
    try {
      const result = await ended.finally(() => (this.userTask = undefined));
      if (server.status.state === 'failed') await server.reconnect();
      this.offerRestart();
      return { result };
    } catch (error) {
      const { aborted } = stopper.signal;
      if (server.status.state !== 'failed') this.offerRestart();
      else if (aborted) setup.showInstall(wasDownloading ? { state: 'paused' } : undefined);
      else setup.showInstall({ state: 'failed', message: messageOf(error) });
      if (aborted) return undefined;
      throw error;
    }
  }

  cancel(): void {
    this.userTask?.stopper.abort();
  }

  /** Cheap unless a check is due. It also notices what other windows and the command line have installed. */
  async checkForUpdate(): Promise<void> {
    try {
      if (this.userTask) return;
      if (this.codex.server.status.state === 'connected') this.offerRestart();
      if (!this.codex.managedVersion() || !this.settings().autoUpdate) return;
      if (this.backgroundTask) return void (await this.backgroundTask.ended);
      const stopper = new AbortController();
      this.backgroundTask = { stopper, ended: updateInBackground(this.installer, stopper.signal, this.log) };
      await this.backgroundTask.ended.finally(() => (this.backgroundTask = undefined));
      if (!stopper.signal.aborted) this.offerRestart();
    } catch (error) {
      this.log.warn(`Could not check for an update of Codex: ${messageOf(error)}`);
    }
  }

  postpone(): void {
    this.postponed = this.waitingVersion;
    this.offerRestart();
  }

  async dispose(): Promise<void> {
    const running = [this.userTask, this.backgroundTask].filter((each) => each !== undefined);
    for (const { stopper } of running) stopper.abort();
    await Promise.allSettled(running.map(({ ended }) => ended));
  }

  private offerRestart(): void {
    const version = this.waitingVersion;
    const isOffered = version && version !== this.postponed;
    this.codex.setup.showInstall(isOffered ? { state: 'ready', version } : undefined);
  }
}

function throttled(report: (progress: InstallProgress) => void): (progress: InstallProgress) => void {
  let last = { step: '', at: 0 };
  return (progress) => {
    const now = { step: progress.step, at: performance.now() };
    if (now.step === last.step && now.at - last.at < PROGRESS_INTERVAL_MS) return;
    last = now;
    report(progress);
  };
}
