import { messageOf } from '../../shared/errors';
import { Guest, PROBE_TIMEOUT_MS, type GuestThread } from '../codex/protocol/guest';
import { RemoteControl } from '../codex/protocol/remote-control';
import { accessTo } from '../codex/protocol/server-list';
import { checkMessage, titleOf } from '../conversations/message-text';
import type { Log } from '../platform/log';
import { choose, merge, type FoundThread, type Search, type Wanted } from './choice';
import { discover, endpointOf, MANAGED, type ServerChoice, type Surroundings } from './discovery';
import type { OwnThreads } from './own-threads';
import type { Candidate } from './process-list';
import { isSameFolder } from './same-folder';
import { sendAsGuest, type Sending, type Sent } from './send';
import { sendToOwn } from './send-own';

export interface ServersOptions extends Surroundings {
  readonly clientVersion: string;
  readonly log: Log;
  /** Called only when needed, so that an external server can be reached even if our database cannot be written. */
  readonly own: () => OwnThreads;
}

/** Finds threads, among our conversations and on the app-servers of this machine. */
export class Servers {
  constructor(private readonly options: ServersOptions) {}

  get own(): OwnThreads {
    return this.options.own();
  }

  /** The servers that `auto` searches besides our own conversations. */
  discover(): Promise<Candidate[]> {
    return discover(this.options);
  }

  /** The threads that a message can go to. */
  async search(wanted: Wanted): Promise<Search> {
    const failures: string[] = [];
    const note = (error: unknown): FoundThread[] => {
      failures.push(messageOf(error));
      return [];
    };
    const candidates = await this.candidates(wanted.server);
    const searchesOwn = wanted.server === 'auto' || candidates.some((each) => this.isOurs(each.endpoint));
    const findOwn = async (): Promise<FoundThread[]> => this.own.find(wanted);
    const [own, ...others] = await Promise.all([
      searchesOwn ? findOwn().catch(note) : [],
      ...candidates.map((candidate) => this.searchOn(candidate, wanted).catch(note)),
    ]);
    // Our own threads go through their outbox, even when only the attached server has them loaded.
    const asOurs = (thread: FoundThread): FoundThread =>
      this.isOurs(thread.endpoint) && own.some(({ threadId }) => threadId === thread.threadId)
        ? { ...thread, endpoint: MANAGED }
        : thread;
    return { threads: merge([...own, ...others.flat().map(asOurs)]), failures };
  }

  /** Throws `NoThreadError` if no thread matches, and an error that lists them if several do. */
  async choose(wanted: Wanted): Promise<FoundThread> {
    return choose(await this.search(wanted), wanted);
  }

  /** Like `search`, but a named server must be reachable, and its unloaded threads are listed too. */
  async list(wanted: Wanted): Promise<Search> {
    const [named] = wanted.server === 'auto' ? [] : await this.candidates(wanted.server);
    if (!named) return this.search(wanted);
    const stored = await this.visit(named.endpoint, (guest) => guest.stored(wanted.folder));
    const { threads, failures } = await this.search(wanted);
    return { threads: merge([...threads, ...stored.map((thread) => foundOn(named, thread))]), failures };
  }

  async send(wanted: Wanted, sending: Sending): Promise<Sent> {
    checkMessage({ text: sending.text, attachments: [] });
    const thread = await this.choose(wanted);
    if (thread.endpoint === MANAGED) return sendToOwn(this.own, thread, sending);
    return this.visit(thread.endpoint, (guest) => sendAsGuest(guest, thread.threadId, sending));
  }

  async loadedIds(choice: ServerChoice): Promise<string[]> {
    const endpoint = await this.oneServer(choice);
    return endpoint === MANAGED ? this.own.held() : this.visit(endpoint, (guest) => guest.loadedIds());
  }

  async withRemoteControl<T>(choice: ServerChoice, work: (remote: RemoteControl) => Promise<T>): Promise<T> {
    return this.visit(await this.oneServer(choice), (guest) => work(new RemoteControl(guest.connection)));
  }

  /** The server that the choice or the setting names, if either names one. */
  endpointToJoin(choice: ServerChoice): string | undefined {
    const endpoint = choice === 'auto' ? MANAGED : endpointOf(choice, this.options.userHome);
    return endpoint === MANAGED ? this.options.attachedTo : endpoint;
  }

  /** The caller must close the client. */
  connect(endpoint: string): Promise<Guest> {
    const { listing, clientVersion, log } = this.options;
    return Guest.connect(accessTo(listing, endpoint), clientVersion, log);
  }

  async visit<T>(endpoint: string, work: (guest: Guest) => Promise<T>): Promise<T> {
    if (endpoint === MANAGED) return work(await this.own.guest());
    const guest = await this.connect(endpoint);
    return work(guest).finally(() => guest.close());
  }

  private isOurs(endpoint: string): boolean {
    return endpoint === MANAGED || endpoint === this.options.attachedTo;
  }

  private async candidates(choice: ServerChoice): Promise<Candidate[]> {
    if (choice === 'auto') return this.discover();
    const source = typeof choice === 'string' ? choice : 'explicit';
    return [{ source, endpoint: endpointOf(choice, this.options.userHome) }];
  }

  private async oneServer(choice: ServerChoice): Promise<string> {
    const candidates = await this.candidates(choice);
    if (candidates.length < 2) return candidates[0]?.endpoint ?? MANAGED;
    const rows = candidates.map(({ source, endpoint }) => `  ${endpoint}  ${source}`);
    throw new Error([`${rows.length} servers were found. Choose one with --endpoint:`, ...rows].join('\n'));
  }

  private async searchOn(candidate: Candidate, wanted: Wanted): Promise<FoundThread[]> {
    if (candidate.endpoint === MANAGED) return this.own.findInHome(wanted);
    const loaded = await this.visit(candidate.endpoint, (guest) => {
      const stuck = setTimeout(() => void guest.close(), PROBE_TIMEOUT_MS);
      return guest.loaded().finally(() => clearTimeout(stuck));
    });
    const fits = ({ threadId, folder, incidental }: GuestThread): boolean =>
      wanted.threadId ? threadId === wanted.threadId : !incidental && isSameFolder(folder, wanted.folder);
    return loaded.filter(fits).map((thread) => foundOn(candidate, thread));
  }
}

function foundOn(candidate: Candidate, { threadId, title, folder, state }: GuestThread): FoundThread {
  return { ...candidate, threadId, title: titleOf(title), folder, live: state !== 'unloaded' };
}
