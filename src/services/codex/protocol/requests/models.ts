import { messageOf } from '../../../../shared/errors';
import type { Model } from '../../../../shared/setup';
import type { Log } from '../../../platform/log';
import { SerialQueue } from '../../../platform/serial-queue';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';
import { MAX_PAGE, readAllPages } from '../rpc/pages';
import type { CodexServer } from '../server/server-supervisor';
import { readConfig } from './codex-config';

export const FAST_TIER = 'priority';

export interface ModelCatalog {
  readonly models: readonly Model[];
  readonly defaultModel?: string;
}

export class ModelList {
  private catalog?: ModelCatalog;
  private readonly read = new SerialQueue().coalesce(() => this.readNow());

  constructor(
    private readonly server: CodexServer,
    private readonly allowsUnlisted: boolean,
    private readonly log: Log,
  ) {}

  /** Callers during a request share the next one. On failure, the previous list is kept. */
  async refresh(): Promise<ModelCatalog> {
    await this.read();
    return this.catalog ?? { models: [] };
  }

  async cached(): Promise<ModelCatalog> {
    return this.catalog ?? this.refresh();
  }

  private async readNow(): Promise<void> {
    try {
      const connection = await this.server.connection();
      const [listed, config] = await Promise.all([readCatalog(connection), readConfig(connection)]);
      const { models, defaultModel } = listed;
      const configured = config.loaded ? config.model : undefined;
      const applies = configured && (this.allowsUnlisted || models.some(({ id }) => id === configured));
      this.catalog = { models, defaultModel: applies ? configured : defaultModel };
    } catch (error) {
      // A CLI command often exits before the list arrives, which is no reason to warn.
      if (this.server.status.state === 'disposed') return;
      this.log.warn(`Could not list the models: ${messageOf(error)}`);
    }
  }
}

/** Can take seconds, because Codex may ask the provider first. */
export async function readCatalog(connection: Connection, pageSize = MAX_PAGE): Promise<ModelCatalog> {
  const all = await readAllPages((cursor) =>
    connection.request('model/list', { cursor, limit: pageSize, includeHidden: false }),
  );
  return { models: all.map(toModel), defaultModel: all.find((model) => model.isDefault)?.model };
}

function toModel(model: v2.Model): Model {
  const efforts = model.supportedReasoningEfforts.map(({ reasoningEffort: id, description }) => ({
    id,
    description,
  }));
  return {
    id: model.model,
    name: model.displayName,
    description: model.description,
    efforts,
    // A model without a default is reported with `none`, which not every server accepts.
    defaultEffort: efforts.find(({ id }) => id === model.defaultReasoningEffort)?.id,
    fastMode: model.serviceTiers.find(({ id }) => id === FAST_TIER)?.description,
  };
}
