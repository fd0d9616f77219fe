import { resolve } from 'node:path';
import type { SourceConfig, SourceConfigOf, SourceKind } from '../../../../shared/monitor-sources';
import { AgmsgSource } from './agmsg/agmsg-source';
import { CommandFeed } from './command-feed';
import { editorFeed } from './editor-feed';
import { FileSource } from './file/file-source';
import type { MonitorSource, SourceContext } from './monitor-source';
import { SourceDecoder } from './source-decoder';
import { spooledSource, type SpoolFeed } from './spooled-source';
import { gitHubFilter } from './webhook/github-filter';
import { WebhookFeed } from './webhook/webhook-feed';

/** A source that can be read again from a cursor, or else a feed, whose events come only once and are spooled. */
type SourceFactory<Config> = {
  /** What tells two sources of this kind apart. It goes into stored ids, so it must not change. */
  identity(config: Config, folder: string): unknown[];
} & (
  | { source(config: Config, context: SourceContext): MonitorSource }
  | { feed(config: Config, context: SourceContext): SpoolFeed }
);

const FACTORIES: { readonly [Kind in SourceKind]: SourceFactory<SourceConfigOf<Kind>> } = {
  agmsg: {
    source: (config, context) => new AgmsgSource(config, context),
    identity: ({ team, name, database }, folder) => [team, name, pathKey(database, folder)],
  },
  file: {
    source: (config, context) => new FileSource(config, context),
    identity: ({ path }, folder) => [pathKey(path, folder)],
  },
  command: {
    feed: (config, context) => new CommandFeed(config, context),
    identity: ({ command }, folder) => [command, folder],
  },
  webhook: {
    feed: ({ port, encoding, github }, { data }) =>
      new WebhookFeed(port, data, new SourceDecoder(encoding), gitHubFilter(github)),
    identity: ({ port }) => [port],
  },
  editor: { feed: editorFeed, identity: ({ on }, folder) => [on, folder] },
};

/** Opens and starts nothing. A configuration that can never work throws `InputError`. */
export function createSource(config: SourceConfig, context: SourceContext): MonitorSource {
  const factory = factoryFor(config);
  return 'feed' in factory
    ? spooledSource(factory.feed(config, context), context)
    : factory.source(config, context);
}

export function isSpooled(config: SourceConfig): boolean {
  return 'feed' in factoryFor(config);
}

export function sourceIdentity(config: SourceConfig, folder: string): unknown[] {
  return factoryFor(config).identity(config, folder);
}

function factoryFor({ kind }: SourceConfig): SourceFactory<SourceConfig> {
  return FACTORIES[kind];
}

function pathKey(typed: string | undefined, folder: string): string | undefined {
  return typed === undefined || typed.startsWith('~') ? typed : resolve(folder, typed);
}
