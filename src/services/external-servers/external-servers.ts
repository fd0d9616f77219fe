import { messageOf } from '../../shared/errors';
import {
  ExternalServerClient,
  PROBE_TIMEOUT_MS,
  RemoteControl,
  resolveServerTarget,
  type ExternalThread,
} from '../codex/protocol';
import { endpointSetting, type CodexOptions } from '../codex/setup';
import { checkMessage, titleFromText } from '../conversations';
import { DataFolder } from '../platform/files/data-folder';
import { isSameFolder } from '../platform/files/paths';
import type { Log } from '../platform/log';
import {
  chooseThread,
  dedupeThreads,
  type FoundThread,
  type ThreadMatches,
  type ThreadQuery,
} from './choose-thread';
import {
  discoverServers,
  MANAGED_ENDPOINT,
  resolveEndpoint,
  type DiscoveryOptions,
  type ServerChoice,
} from './discovery';
import type { OwnThreads } from './own-threads';
import type { ServerCandidate } from './process-list';
import { sendExternal, type SendRequest, type SendResult } from './send-external';
import { sendOwn } from './send-own';

export interface ExternalServersOptions extends DiscoveryOptions {
  readonly clientVersion: string;
  readonly log: Log;
  /** Called only when needed, so that an external server can be reached even if our database cannot be written. */
  readonly own: () => OwnThreads;
}

/** Opens no database: `own` is called only when Wheelhouse's own threads are needed. */
export function createExternalServers(
  options: Omit<CodexOptions, 'dataFolder'>,
  own: () => OwnThreads,
): ExternalServers {
  const { env, userHome, clientVersion, log, settings } = options;
  const listFolder = new DataFolder(env, userHome).servers;
  const attachedTo = endpointSetting(settings(), env);
  return new ExternalServers({ env, userHome, clientVersion, log, listFolder, attachedTo, own });
}

/** Finds threads, among our conversations and on the app-servers of this machine. */
export class ExternalServers {
  constructor(private readonly options: ExternalServersOptions) {}

  get own(): OwnThreads {
    return this.options.own();
  }

  /** The servers that `auto` searches besides our own conversations. */
  discover(): Promise<ServerCandidate[]> {
    return discoverServers(this.options);
  }

  /** The threads that a message can go to. */
  async search(query: ThreadQuery): Promise<ThreadMatches> {
    const failures: string[] = [];
    const recordFailure = (error: unknown): FoundThread[] => {
      failures.push(messageOf(error));
      return [];
    };
    const candidates = await this.candidates(query.server);
    const searchesOwn = query.server === 'auto' || candidates.some((each) => this.isOwn(each.endpoint));
    const findOwn = async (): Promise<FoundThread[]> => this.own.find(query);
    const [own, ...others] = await Promise.all([
      searchesOwn ? findOwn().catch(recordFailure) : [],
      ...candidates.map((candidate) => this.searchOn(candidate, query).catch(recordFailure)),
    ]);
    // Our own threads go through their outbox, even when only the attached server has them loaded.
    const preferOwn = (thread: FoundThread): FoundThread =>
      this.isOwn(thread.endpoint) && own.some(({ threadId }) => threadId === thread.threadId)
        ? { ...thread, endpoint: MANAGED_ENDPOINT }
        : thread;
    return { threads: dedupeThreads([...own, ...others.flat().map(preferOwn)]), failures };
  }

  /** Throws `NoThreadError` if no thread matches, and an error that lists them if several do. */
  async choose(query: ThreadQuery): Promise<FoundThread> {
    return chooseThread(await this.search(query), query);
  }

  /** Like `search`, but a named server must be reachable, and its unloaded threads are listed too. */
  async list(query: ThreadQuery): Promise<ThreadMatches> {
    const [named] = query.server === 'auto' ? [] : await this.candidates(query.server);
    if (!named) return this.search(query);
    const stored = await this.withClient(named.endpoint, (client) => client.storedThreads(query.folder));
    const { threads, failures } = await this.search(query);
    const listed = stored.map((thread) => toFound(named, thread));
    return { threads: dedupeThreads([...threads, ...listed]), failures };
  }

  async send(query: ThreadQuery, request: SendRequest): Promise<SendResult> {
    checkMessage({ text: request.text, attachments: [] });
    const thread = await this.choose(query);
    if (thread.endpoint === MANAGED_ENDPOINT) return sendOwn(this.own, thread.threadId, request);
    return this.withClient(thread.endpoint, (client) => sendExternal(client, thread.threadId, request));
  }

  async loadedIds(choice: ServerChoice): Promise<string[]> {
    const endpoint = await this.singleEndpoint(choice);
    if (endpoint === MANAGED_ENDPOINT) return this.own.loadedThreadIds();
    return this.withClient(endpoint, (client) => client.loadedIds());
  }

  async withRemoteControl<T>(choice: ServerChoice, work: (remote: RemoteControl) => Promise<T>): Promise<T> {
    const endpoint = await this.singleEndpoint(choice);
    return this.withClient(endpoint, (client) => work(new RemoteControl(client.connection)));
  }

  /** The server that the choice or the setting names, if either names one. */
  endpointToJoin(choice: ServerChoice): string | undefined {
    const endpoint = choice === 'auto' ? MANAGED_ENDPOINT : resolveEndpoint(choice, this.options.userHome);
    return endpoint === MANAGED_ENDPOINT ? this.options.attachedTo : endpoint;
  }

  /** The caller must close the client. */
  connect(endpoint: string): Promise<ExternalServerClient> {
    const { listFolder, clientVersion, log } = this.options;
    return ExternalServerClient.connect(resolveServerTarget(listFolder, endpoint), clientVersion, log);
  }

  async withClient<T>(endpoint: string, work: (client: ExternalServerClient) => Promise<T>): Promise<T> {
    if (endpoint === MANAGED_ENDPOINT) return work(await this.own.client());
    const client = await this.connect(endpoint);
    return work(client).finally(() => client.close());
  }

  private isOwn(endpoint: string): boolean {
    return endpoint === MANAGED_ENDPOINT || endpoint === this.options.attachedTo;
  }

  private async candidates(choice: ServerChoice): Promise<ServerCandidate[]> {
    if (choice === 'auto') return this.discover();
    const source = typeof choice === 'string' ? choice : 'explicit';
    return [{ source, endpoint: resolveEndpoint(choice, this.options.userHome) }];
  }

  private async singleEndpoint(choice: ServerChoice): Promise<string> {
    const candidates = await this.candidates(choice);
    if (candidates.length < 2) return candidates[0]?.endpoint ?? MANAGED_ENDPOINT;
    const rows = candidates.map(({ source, endpoint }) => `  ${endpoint}  ${source}`);
    throw new Error([`${rows.length} servers were found. Choose one with --endpoint:`, ...rows].join('\n'));
  }

  private async searchOn(candidate: ServerCandidate, query: ThreadQuery): Promise<FoundThread[]> {
    if (candidate.endpoint === MANAGED_ENDPOINT) return this.own.findInHome(query);
    const loaded = await this.withClient(candidate.endpoint, (client) => {
      const timeout = setTimeout(() => void client.close(), PROBE_TIMEOUT_MS);
      return client.loadedThreads().finally(() => clearTimeout(timeout));
    });
    const matches = ({ threadId, folder, incidental }: ExternalThread): boolean =>
      query.threadId ? threadId === query.threadId : !incidental && isSameFolder(folder, query.folder);
    return loaded.filter(matches).map((thread) => toFound(candidate, thread));
  }
}

function toFound(server: ServerCandidate, { threadId, title, folder, state }: ExternalThread): FoundThread {
  return { ...server, threadId, title: titleFromText(title), folder, live: state !== 'unloaded' };
}
