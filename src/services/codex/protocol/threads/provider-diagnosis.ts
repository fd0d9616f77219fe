import type { TurnFailure } from '../../../../shared/transcript';
import { readProviderEndpoint, type ProviderEndpoint } from '../requests/provider-endpoint';
import { probeConnection, probeStatus } from '../requests/provider-probe';
import type { Connection } from '../rpc/connection';

/** Adds to a thread's failures what Codex leaves out of them. No method rejects. */
export class ProviderDiagnosis {
  private endpoint?: Promise<ProviderEndpoint>;
  /** By HTTP status, with 0 for no connection. A turn asks once, however often Codex retries. */
  private readonly probes = new Map<number, Promise<string | undefined>>();

  constructor(
    private readonly connection: Connection,
    private readonly model: () => string | undefined,
  ) {}

  /** Reads the provider ahead of any failure, which also makes its key known and so hidden. */
  beginTurn(): void {
    this.probes.clear();
    void this.readEndpoint();
  }

  async providerName(): Promise<string> {
    return (await this.readEndpoint()).name;
  }

  /** The failure, with the provider's own words if Codex has dropped them and the provider repeats them. */
  async quote(failure: TurnFailure): Promise<TurnFailure> {
    const { unquotedStatus: status } = failure;
    const model = this.model();
    if (!status || !model) return failure;
    const detail = await this.probe(status, (endpoint, env) => probeStatus(endpoint, env, model, status));
    return detail ? { ...failure, detail } : failure;
  }

  whyUnreachable(): Promise<string | undefined> {
    return this.probe(0, probeConnection);
  }

  /** A server that we did not start has its own network and variables, so it is not probed for. */
  private async probe(
    status: number,
    ask: (endpoint: ProviderEndpoint, env: NodeJS.ProcessEnv) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    const { env } = this.connection;
    if (!env) return undefined;
    const answer = this.probes.get(status) ?? this.readEndpoint().then((endpoint) => ask(endpoint, env));
    this.probes.set(status, answer);
    return answer;
  }

  private readEndpoint(): Promise<ProviderEndpoint> {
    this.endpoint ??= readProviderEndpoint(this.connection).catch(() => ({ name: 'the model provider' }));
    return this.endpoint;
  }
}
