import { addToBatch, type Patch } from '../../../shared/patches';

const FRAME_MS = 16;

/** Collects patches and sends them once per frame. No timer runs while the batch is empty. */
export class PatchBatcher {
  private batch: Patch[] = [];
  private timer?: NodeJS.Timeout;

  constructor(private readonly send: (patches: readonly Patch[]) => void) {}

  add(patch: Patch): void {
    addToBatch(this.batch, patch);
    this.timer ??= setTimeout(() => this.send(this.drain()), FRAME_MS);
  }

  /** Empties the batch without sending it. */
  drain(): Patch[] {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.batch.splice(0);
  }
}
