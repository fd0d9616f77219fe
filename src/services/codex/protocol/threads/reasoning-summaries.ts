import type { ReasoningSummary } from '../generated';
import type { Connection } from '../rpc/connection';

/** The models whose provider has refused summaries, for as long as that Codex process runs. */
const refusals = new WeakMap<Connection, Set<string | undefined>>();

/** No model of Codex's catalog sends summaries of its reasoning unless it is asked to. */
export class ReasoningSummaries {
  private isConfigured?: Promise<boolean>;
  private asked?: { readonly model?: string };

  constructor(
    private readonly connection: Connection,
    private readonly folder: string,
  ) {}

  /** What to send with a turn. Nothing, if the user's configuration decides. */
  async choose(model: string | undefined): Promise<ReasoningSummary | undefined> {
    this.isConfigured ??= this.connection.request('config/read', { cwd: this.folder }).then(
      ({ config }) => Boolean(config.model_reasoning_summary),
      () => true,
    );
    if (await this.isConfigured) return undefined;
    this.asked = refusals.get(this.connection)?.has(model) ? undefined : { model };
    return this.asked ? 'auto' : 'none';
  }

  /** Call this after a refusal. Returns whether we had asked, so that the same turn can now succeed. */
  stopAsking(): boolean {
    if (!this.asked) return false;
    refusals.set(this.connection, new Set(refusals.get(this.connection)).add(this.asked.model));
    this.asked = undefined;
    return true;
  }
}
