import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../../shared/errors';
import type { MonitorEvent, MonitorFinding } from '../../../../../shared/monitors';
import type { Disposable } from '../../../../platform/events';
import { Serial } from '../../../../platform/serial';
import { watchFolder } from '../../../../platform/files/watch-folder';
import { digest } from '../digest';
import { Decoder } from '../encoding';
import { contentOf, eventScanner, titleOf } from '../line-events';
import type { Line } from '../lines';
import type { ConfigOf, Reading, Source, SourceContext, SourceEvent } from '../source';
import { userPath } from '../user-path';
import { watchFiles } from '../watch-files';
import { isNameOf } from './log-names';
import { LogReader, type LogLine } from './log-reader';
import { ReadAhead } from './read-ahead';

const RECORD = z.record(z.string(), z.unknown());
const TITLE_KEYS = ['title', 'message', 'msg'];

/** The lines appended to a file. The file itself stores them, so lines written while nothing ran are found too. */
export class FileSource implements Source {
  readonly label: string;
  private readonly path: string;
  private readonly reader: LogReader;
  private readonly serial = new Serial();
  private readonly ahead = new ReadAhead((line) => this.eventOf(line));
  private watchInstead?: (paths: readonly string[]) => void;

  constructor(
    private readonly config: ConfigOf<'file'>,
    context: Pick<SourceContext, 'folder' | 'userHome'>,
  ) {
    this.path = userPath(config.path, context);
    this.label = `file ${basename(this.path)}`;
    const decoder = new Decoder(config.encoding);
    this.reader = new LogReader(this.path, decoder, eventScanner(decoder, config.filter));
  }

  firstCursor(): Promise<string> {
    return this.lastCursor();
  }

  async lastCursor(): Promise<string> {
    return JSON.stringify(await this.reader.end());
  }

  read(cursor: string, limit: number): Promise<Reading> {
    return this.serial.run(async () => {
      const { ahead } = this;
      ahead.moveTo(cursor);
      let waitsFor: string | undefined;
      if (ahead.size < limit) {
        const { lines, position, isMissing, paths } = await this.reader.read(ahead.end, limit);
        ahead.add(lines, position);
        this.watchInstead?.(paths);
        if (isMissing) waitsFor = this.missing;
      }
      return { ...ahead.take(limit), waitsFor, fault: this.reader.fault };
    });
  }

  watch(wake: () => void): AsyncDisposable {
    const holding = this.reader.holdFiles();
    const { path } = this;
    let watched: string | undefined;
    let watchers: Disposable[] = [];
    const stop = (): void => watchers.forEach((watcher) => watcher.dispose());
    // Watch the real paths too, and renew the watchers when they change: any link in the path may be repointed.
    this.watchInstead = (paths) => {
      if (paths.join() === watched) return;
      stop();
      // The old watchers may not have reported their last change.
      if (watched !== undefined) wake();
      const names = watchFolder(dirname(path), (_kind, name) => name && isNameOf(path, name) && wake());
      [watched, watchers] = [paths.join(), [watchFiles([path, ...paths], wake), names]];
    };
    this.watchInstead([]);
    return {
      [Symbol.asyncDispose]: () => {
        this.watchInstead = undefined;
        stop();
        return this.serial.run(async () => holding[Symbol.asyncDispose]());
      },
    };
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const finding = (status: MonitorFinding['status'], message: string): MonitorFinding[] => [
      { area: 'input', status, message, facts: { path: this.path } },
    ];
    try {
      if (!(await this.reader.examine())) return finding('warn', this.missing);
      const { fault } = this.reader;
      return fault ? finding('warn', fault) : finding('ok', `${this.path} can be read.`);
    } catch (error) {
      return finding('error', messageOf(error));
    }
  }

  private get missing(): string {
    return `${this.path} does not exist. It is read once it does.`;
  }

  private eventOf(line: LogLine): SourceEvent {
    const { generation, position, start, text, modifiedAt: at } = line;
    const id = `file:${generation}:${start}:${digest(text)}`;
    return { id, at, ...this.contentOf(line), cursor: JSON.stringify(position) };
  }

  /** A line that is not valid JSON is still delivered. */
  private contentOf(line: Line): Pick<MonitorEvent, 'title' | 'body'> {
    const content = contentOf(line);
    if (this.config.format === 'lines' || line.isCut) return content;
    try {
      const record = RECORD.safeParse(JSON.parse(line.text)).data;
      const title = TITLE_KEYS.map((key) => record?.[key]).find((value) => typeof value === 'string');
      return title ? { ...content, title: titleOf(title) } : content;
    } catch {
      return { ...content, title: 'A line that is not JSON' };
    }
  }
}
