import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../../shared/errors';
import type { SourceConfigOf } from '../../../../../shared/monitor-sources';
import type { MonitorEvent, MonitorFinding } from '../../../../../shared/monitors';
import type { Disposable } from '../../../../platform/events';
import { tryWatchFolder } from '../../../../platform/files/watch-folder';
import { SerialQueue } from '../../../../platform/serial-queue';
import { expandPath } from '../expand-path';
import { createEventScanner, eventTitle, lineEventContent } from '../line-events';
import type { ScannedLine } from '../line-scanner';
import type { EventPage, MonitorSource, SourceContext, SourceEvent } from '../monitor-source';
import { shortDigest } from '../short-digest';
import { SourceDecoder } from '../source-decoder';
import { watchFiles } from '../watch-files';
import { matchesLogName } from './log-names';
import { LogReader, type LogLine } from './log-reader';
import { ReadAheadBuffer } from './read-ahead-buffer';

const RECORD = z.record(z.string(), z.unknown());
const TITLE_KEYS = ['title', 'message', 'msg'];

/** The lines appended to a file. The file itself stores them, so lines written while nothing ran are found too. */
export class FileSource implements MonitorSource {
  readonly label: string;
  private readonly path: string;
  private readonly reader: LogReader;
  private readonly queue = new SerialQueue();
  private readonly ahead = new ReadAheadBuffer((line) => this.toEvent(line));
  private rewatch?: (paths: readonly string[]) => void;

  constructor(
    private readonly config: SourceConfigOf<'file'>,
    context: Pick<SourceContext, 'folder' | 'userHome'>,
  ) {
    this.path = expandPath(config.path, context);
    this.label = `file ${basename(this.path)}`;
    const decoder = new SourceDecoder(config.encoding);
    this.reader = new LogReader(this.path, decoder, createEventScanner(decoder, config.filter));
  }

  firstCursor(): Promise<string> {
    return this.lastCursor();
  }

  async lastCursor(): Promise<string> {
    return JSON.stringify(await this.reader.end());
  }

  read(cursor: string, limit: number): Promise<EventPage> {
    return this.queue.run(async () => {
      const { ahead } = this;
      ahead.seek(cursor);
      let waitsFor: string | undefined;
      if (ahead.size < limit) {
        const { lines, position, isMissing, paths } = await this.reader.read(ahead.end, limit);
        ahead.add(lines, position);
        this.rewatch?.(paths);
        if (isMissing) waitsFor = this.missingMessage;
      }
      return { ...ahead.take(limit), waitsFor, fault: this.reader.fault };
    });
  }

  watch(wake: () => void): AsyncDisposable {
    const keptOpen = this.reader.keepFilesOpen();
    const { path } = this;
    const folder = dirname(path);
    let watched: string | undefined;
    let watchers: Disposable[] = [];
    const stop = (): void => watchers.forEach((watcher) => watcher.dispose());
    // Watch the real paths too, and renew the watchers when they change: any link in the path may be repointed.
    this.rewatch = (paths) => {
      if (paths.join() === watched) return;
      stop();
      // The old watchers may not have reported their last change.
      if (watched !== undefined) wake();
      const names = tryWatchFolder(folder, (_kind, name) => name && matchesLogName(path, name) && wake());
      [watched, watchers] = [paths.join(), [watchFiles([path, ...paths], wake), names]];
    };
    this.rewatch([]);
    return {
      [Symbol.asyncDispose]: () => {
        this.rewatch = undefined;
        stop();
        return this.queue.run(async () => keptOpen[Symbol.asyncDispose]());
      },
    };
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const finding = (status: MonitorFinding['status'], message: string): MonitorFinding[] => [
      { area: 'input', status, message, facts: { path: this.path } },
    ];
    try {
      if (!(await this.reader.checkEncoding())) return finding('warn', this.missingMessage);
      const { fault } = this.reader;
      return fault ? finding('warn', fault) : finding('ok', `${this.path} can be read.`);
    } catch (error) {
      return finding('error', messageOf(error));
    }
  }

  private get missingMessage(): string {
    return `${this.path} does not exist. It is read once it does.`;
  }

  private toEvent(line: LogLine): SourceEvent {
    const { generation, position, start, text, modifiedAt: at } = line;
    const id = `file:${generation}:${start}:${shortDigest(text)}`;
    return { id, at, ...this.titleAndBody(line), cursor: JSON.stringify(position) };
  }

  /** A line that is not valid JSON is still delivered. */
  private titleAndBody(line: ScannedLine): Pick<MonitorEvent, 'title' | 'body'> {
    const content = lineEventContent(line);
    if (this.config.format === 'lines' || line.isCut) return content;
    try {
      const record = RECORD.safeParse(JSON.parse(line.text)).data;
      const title = TITLE_KEYS.map((key) => record?.[key]).find((value) => typeof value === 'string');
      return title ? { ...content, title: eventTitle(title) } : content;
    } catch {
      return { ...content, title: 'A line that is not JSON' };
    }
  }
}
