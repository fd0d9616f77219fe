import { existsSync, statSync } from 'node:fs';
import { messageOf } from '../../../../../shared/errors';
import type { SourceConfigOf } from '../../../../../shared/monitor-sources';
import type { MonitorFinding } from '../../../../../shared/monitors';
import type { Disposable } from '../../../../platform/events';
import { InputError } from '../../../../platform/input-error';
import { expandPath } from '../expand-path';
import type { EventPage, MonitorSource, SourceContext, SourceEvent } from '../monitor-source';
import { watchFiles } from '../watch-files';
import { AgmsgInstallation, agmsgStoreAt, agmsgStoreFiles, type AgmsgStore } from './agmsg-installation';
import { codexMonitorCursor, codexMonitorStateFile } from './codex-monitor-cursor';
import { JsonlMailbox, type JsonlPosition } from './jsonl-mailbox';
import { messageDigest, type AgmsgAddress, type AgmsgMessage, type Mailbox } from './mailbox';
import { SqliteMailbox, type SqlitePosition } from './sqlite-mailbox';

/** The file changes before SQLite's commit is visible, and no file event follows, so check again a few times. */
const RECHECK_DELAYS_MS = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const COUNT_LIMIT = 1000;

/** Each driver ignores the other's fields. */
type MailboxPosition = SqlitePosition & JsonlPosition;

export type AgmsgContext = Pick<SourceContext, 'env' | 'userHome' | 'folder'>;

/** The id of the event's message, in the form that `markRead` takes. */
export function agmsgMessageId({ id, metadata }: SourceEvent): string {
  return metadata?.agmsg_uuid ?? id.split(':').slice(-2).join(':');
}

/** The mail that agmsg counts as unread for one member of a team. */
export class AgmsgSource implements MonitorSource {
  readonly label: string;
  private readonly address: AgmsgAddress;
  private readonly agmsg: AgmsgInstallation;

  constructor(
    private readonly config: SourceConfigOf<'agmsg'>,
    private readonly context: AgmsgContext,
  ) {
    const { team, name } = config;
    if (/^\.{0,2}$|[\\/]/.test(team)) throw new InputError(`"${team}" cannot be the name of an agmsg team.`);
    this.address = { team, name };
    this.label = `agmsg ${team}/${name}`;
    this.agmsg = new AgmsgInstallation(context);
  }

  get store(): AgmsgStore {
    const { database, team } = this.config;
    return database ? agmsgStoreAt(expandPath(database, this.context)) : this.agmsg.teamStore(team);
  }

  firstCursor(): Promise<string> {
    return new Promise((resolve) => {
      const position: MailboxPosition = { imported: codexMonitorCursor(this.address, this.context) };
      resolve(JSON.stringify(position));
    });
  }

  async read(cursor: string, limit: number): Promise<EventPage> {
    const after = JSON.parse(cursor) as MailboxPosition;
    const { messages, position } = await this.withMailbox('read', (mailbox) => mailbox.unread(after, limit));
    const events = messages.map((message, index) =>
      this.toEvent(message, index === messages.length - 1 ? position : message.position),
    );
    return { events, cursor: JSON.stringify(position) };
  }

  watch(wake: () => void): Disposable {
    let timers: NodeJS.Timeout[] = [];
    const files = this.config.database
      ? agmsgStoreFiles(this.store.path)
      : this.agmsg.filesToWatch(this.config.team);
    const watcher = watchFiles(files, () => {
      timers.forEach(clearTimeout);
      timers = RECHECK_DELAYS_MS.map((delay) => setTimeout(wake, delay));
      wake();
    });
    return {
      dispose() {
        watcher.dispose();
        timers.forEach(clearTimeout);
      },
    };
  }

  async acknowledge(events: readonly SourceEvent[]): Promise<void> {
    if (this.config.markRead && events.length > 0) await this.markRead(events.map(agmsgMessageId));
  }

  async markRead(ids: readonly string[]): Promise<void> {
    await this.withMailbox('marked as read', (mailbox) => mailbox.markRead(ids));
  }

  mayBeSelfCaused({ metadata }: SourceEvent): boolean {
    return metadata?.sender === this.address.name;
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const findings: MonitorFinding[] = [];
    try {
      findings.push(...this.rosterFindings(), ...this.importFindings());
      findings.push(await this.inboxFinding());
    } catch (error) {
      findings.push({ area: 'inbox', status: 'error', message: messageOf(error) });
    }
    return findings;
  }

  private rosterFindings(): MonitorFinding[] {
    const { team, name, database } = this.config;
    if (database) return [];
    const members = this.agmsg.teamMembers(team);
    if (members.includes(name)) return [];
    const message =
      members.length > 0
        ? `Team ${team} has no member ${name}. Its members: ${members.join(', ')}.`
        : `agmsg has no team ${team} with members. Its teams: ${this.agmsg.teams().join(', ') || 'none'}.`;
    return [{ area: 'input', status: 'warn', message }];
  }

  private importFindings(): MonitorFinding[] {
    const last = codexMonitorCursor(this.address, this.context);
    if (last === undefined) return [];
    const message = `codex-monitor delivered up to message ${last}. A new monitor starts after that.`;
    const facts = { last_seen: String(last), path: codexMonitorStateFile(this.context) };
    return [{ area: 'state', status: 'ok', message, facts }];
  }

  private async inboxFinding(): Promise<MonitorFinding> {
    const { length } = (await this.read('{}', COUNT_LIMIT + 1)).events;
    const unread = length > COUNT_LIMIT ? `over ${COUNT_LIMIT}` : String(length);
    const message = `Unread for ${this.config.name} in ${this.store.path}: ${unread}.`;
    return { area: 'inbox', status: 'ok', message, facts: { ...this.store, unread } };
  }

  private async withMailbox<T>(
    purpose: string,
    action: (mailbox: Mailbox<MailboxPosition>) => Promise<T>,
  ): Promise<T> {
    const { driver, path } = this.store;
    if (!existsSync(path)) throw new Error(`There is no agmsg store at ${path}.`);
    if (statSync(path).isDirectory())
      throw new Error(`${path} is a folder. The store is a file, such as messages.db or events.jsonl.`);
    try {
      return await action(new (driver === 'jsonl' ? JsonlMailbox : SqliteMailbox)(path, this.address));
    } catch (error) {
      throw new Error(`The mail in ${path} cannot be ${purpose}: ${messageOf(error)}.`, { cause: error });
    }
  }

  private toEvent(message: AgmsgMessage, position: MailboxPosition): SourceEvent {
    const { id, row, sender, body, at } = message;
    const { team, name } = this.address;
    const number = String(row ?? id);
    const uuid = id !== String(row) && { agmsg_uuid: id };
    return {
      id: `agmsg:${team}:${name}:${number}:${messageDigest(message)}`,
      at: Date.parse(at) || Date.now(),
      title: `Message from ${sender}`,
      body,
      metadata: { team, recipient: name, sender, agmsg_id: number, ...uuid },
      cursor: JSON.stringify(position),
    };
  }
}
