import type { Disposable } from '../../../platform/events';

/** Reports each path in the folder that may have changed. The folder's own path means that anything may have. */
export type WatchFolder = (folder: string, listener: (path: string) => void) => Disposable;

const MIN_DELAY_MS = 500;
/** Wait four times as long as the scans took, so that scanning takes at most a fifth of the time. */
const DELAY_PER_SCAN = 4;
/** With more paths than this, one scan is cheaper than checking whether each is ignored. */
const MAX_PATHS = 500;

/** Delivers a folder's changes one batch at a time. Its timer runs only while changes are pending. */
export class ChangeBatcher {
  private readonly paths = new Set<string>();
  private readonly watcher: Disposable;
  private timer?: NodeJS.Timeout;
  private scanMs = 0;

  /** `onBatch` must not reject. */
  constructor(
    folder: string,
    watch: WatchFolder,
    private readonly onBatch: (paths: readonly string[]) => Promise<void>,
  ) {
    this.watcher = watch(folder, (path) => {
      this.paths.add(this.paths.size < MAX_PATHS ? path : folder);
      this.schedule();
    });
  }

  recordScan(ms: number): void {
    this.scanMs += ms;
  }

  dispose(): void {
    this.watcher.dispose();
    this.paths.clear();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    if (this.timer || this.paths.size === 0) return;
    this.timer = setTimeout(() => void this.flush(), Math.max(MIN_DELAY_MS, DELAY_PER_SCAN * this.scanMs));
    this.scanMs = 0;
  }

  private async flush(): Promise<void> {
    const paths = [...this.paths];
    this.paths.clear();
    await this.onBatch(paths);
    this.timer = undefined;
    this.schedule();
  }
}
