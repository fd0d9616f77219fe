import { messageOf } from '../../../shared/errors';
import type { Log } from '../../platform/log';
import type { Codex, CodexSettings } from '../setup/create-codex';
import type { Installer } from './installer';
import type { Job, Progress } from './job';
import { updateQuietly } from './quiet-updates';
import { nextVersion } from '../setup/record';
import { progressText } from './wording';

/** A download reports every chunk, and a screen reader reads out every change of a banner. */
const PROGRESS_INTERVAL_MS = 500;

interface Running {
  readonly stopper: AbortController;
  readonly ended: Promise<unknown>;
}

/** One window's view of the installer: progress in the banner, background updates and the offer to restart. */
export class WindowInstalls {
  private asked?: Running;
  private quiet?: Running;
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
    return this.asked !== undefined;
  }

  /** The version that a restart would switch to, if this window's Codex runs a different managed one. */
  private get waitingVersion(): string | undefined {
    const started = this.codex.managedVersion();
    const record = started ? this.installer.versions.readRecordIfSound() : undefined;
    return record && nextVersion(record) !== started ? nextVersion(record) : undefined;
  }

  /** Runs a task for the user, then starts Codex if it had failed to start. Undefined means cancelled. */
  async run<T>(
    task: (job: Job) => Promise<T>,
    show?: (text: string) => void,
  ): Promise<{ result: T } | undefined> {
    if (this.asked) throw new Error('Codex is being installed. Wait for that, or cancel it.');
    const { setup, server } = this.codex;
    // Cancel the background update. Its partial download is kept.
    this.quiet?.stopper.abort();
    const stopper = new AbortController();
    let wasDownloading = false;
    const report = paced((progress) => {
      wasDownloading ||= progress.step === 'downloading';
      setup.showInstall({ state: 'working', progress: progressText(progress) });
      show?.(progressText(progress));
    });
    const ended = task({ signal: stopper.signal, report });
    this.asked = { stopper, ended };
    try {
      const result = await ended.finally(() => (this.asked = undefined));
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
    this.asked?.stopper.abort();
  }

  /** Cheap unless a check is due. It also notices what other windows and the command line have installed. */
  async checkForUpdate(): Promise<void> {
    try {
      if (this.asked) return;
      if (this.codex.server.status.state === 'connected') this.offerRestart();
      if (!this.codex.managedVersion() || !this.settings().autoUpdate) return;
      if (this.quiet) return void (await this.quiet.ended);
      const stopper = new AbortController();
      this.quiet = { stopper, ended: updateQuietly(this.installer, stopper.signal, this.log) };
      await this.quiet.ended.finally(() => (this.quiet = undefined));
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
    const running = [this.asked, this.quiet].filter((each) => each !== undefined);
    for (const { stopper } of running) stopper.abort();
    await Promise.allSettled(running.map(({ ended }) => ended));
  }

  private offerRestart(): void {
    const version = this.waitingVersion;
    this.codex.setup.showInstall(
      version && version !== this.postponed ? { state: 'ready', version } : undefined,
    );
  }
}

function paced(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = { step: '', at: 0 };
  return (progress) => {
    const now = { step: progress.step, at: performance.now() };
    if (now.step === last.step && now.at - last.at < PROGRESS_INTERVAL_MS) return;
    last = now;
    report(progress);
  };
}
