/** Measures time that counts against a limit. It starts paused. */
export class WorkClock {
  private countedMs = 0;
  private runningSince?: number;
  private timer?: NodeJS.Timeout;

  constructor(private readonly limit?: { readonly ms: number; readonly onReached: () => void }) {}

  get elapsedMs(): number {
    return this.countedMs + (this.runningSince === undefined ? 0 : performance.now() - this.runningSince);
  }

  setRunning(isRunning: boolean): void {
    if (isRunning === (this.runningSince !== undefined)) return;
    this.countedMs = this.elapsedMs;
    this.runningSince = isRunning ? performance.now() : undefined;
    clearTimeout(this.timer);
    if (isRunning && this.limit)
      this.timer = setTimeout(this.limit.onReached, Math.max(0, this.limit.ms - this.countedMs));
  }
}
