import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors';
import type { MonitorEvent, MonitorFinding } from '../../../../shared/monitors';
import type { Disposable } from '../../../events';
import { Serial } from '../../../serial';
import { watchFolder } from '../../../watch-folder';
import { digest } from '../digest';
import { Decoder } from '../encoding';
import { contentOf, eventScanner, titleOf } from '../line-events';
import type { Line } from '../lines';
import type { ConfigOf, Reading, Source, SourceContext, SourceEvent } from '../source';
import { userPath } from '../user-path';
import { watchFiles } from '../watch-files';
import { isNameOf } from './log-names';
import { LogReader, type LogLine, type Position } from './log-reader';

const RECORD = z.record(z.string(), z.unknown());
const TITLE_KEYS = ['title', 'message', 'msg'];

/** All the lines between two positions. */
interface ReadAhead {
  readonly from: Position;
  readonly lines: readonly { readonly position: Position; readonly event: SourceEvent }[];
  readonly to: Position;
}

/** The lines that are added to a file. The file is their store, so lines from while nothing ran are found too. */
export class FileSource implements Source {
  readonly label: string;
  private readonly path: string;
  private readonly reader: LogReader;
  private readonly serial = new Serial();
  /** Events that wait are asked for again and again, and their bytes are read only the first time. */
  private ahead?: ReadAhead;
  private watchInstead?: (currentPath: string) => void;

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
      let ahead = this.readAheadOf(JSON.parse(cursor) as Position);
      let waitsFor: string | undefined;
      if (ahead.lines.length < limit) {
        const { lines, position, currentPath } = await this.reader.read(ahead.to, limit);
        const added = lines.map((line) => ({ position: line.position, event: this.eventOf(line) }));
        ahead = { from: ahead.from, lines: [...ahead.lines, ...added], to: position };
        if (currentPath) this.watchInstead?.(currentPath);
        else waitsFor = this.missing;
      }
      this.ahead = ahead;
      const events = ahead.lines.slice(0, limit).map(({ event }) => event);
      const end = events[limit - 1]?.cursor ?? JSON.stringify(ahead.to);
      return { events, cursor: end, waitsFor, fault: this.reader.fault };
    });
  }

  watch(wake: () => void): AsyncDisposable {
    const holding = this.reader.holdFiles();
    const { path } = this;
    let [watched, watchers] = ['', [] as Disposable[]];
    const stop = (): void => watchers.forEach((watcher) => watcher.dispose());
    // A link may be repointed anywhere along the path.
    this.watchInstead = (currentPath) => {
      if (currentPath === watched) return;
      stop();
      const names = watchFolder(dirname(path), (_kind, name) => name && isNameOf(path, name) && wake());
      [watched, watchers] = [currentPath, [watchFiles([path, currentPath], wake), names]];
    };
    this.watchInstead(path);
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

  private readAheadOf(from: Position): ReadAhead {
    const { ahead } = this;
    if (!ahead || isBefore(from, ahead.from) || isBefore(ahead.to, from))
      return { from, lines: [], to: from };
    return { from, lines: ahead.lines.filter(({ position }) => isBefore(from, position)), to: ahead.to };
  }

  private eventOf(line: LogLine): SourceEvent {
    const { position, start, text, modifiedAt: at } = line;
    const id = `file:${position.generation}:${start}:${digest(text)}`;
    return { id, at, ...this.contentOf(line), cursor: JSON.stringify(position) };
  }

  /** A line that is not the JSON it should be is delivered all the same. */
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

function isBefore(a: Position, b: Position): boolean {
  return (a.generation - b.generation || (a.place?.offset ?? 0) - (b.place?.offset ?? 0)) < 0;
}
