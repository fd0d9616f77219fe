import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../../shared/errors';
import type { MonitorEvent, MonitorFinding } from '../../../../shared/monitors';
import type { Disposable } from '../../../events';
import { digest } from '../digest';
import { contentOf, lineFilter, titleOf, type LineFilter } from '../line-events';
import type { Line } from '../lines';
import type { ConfigOf, Reading, Source, SourceContext, SourceEvent } from '../source';
import { userPath } from '../user-path';
import { watchFiles } from '../watch-files';
import { LogFile, type Place } from './log-file';
import { rotatedFrom } from './rotation';

const RECORD = z.record(z.string(), z.unknown());
const TITLE_KEYS = ['title', 'message', 'msg'];

interface Position {
  /** Counts the times that reading began again, so that a line at the same offset gets another id. */
  readonly generation: number;
  /** Absent until the file exists. */
  readonly place?: Place;
}

/** The lines that are added to a file. The file is their store, so lines from while nothing ran are found too. */
export class FileSource implements Source {
  readonly label: string;
  private readonly path: string;
  private readonly filter: LineFilter;

  constructor(
    private readonly config: ConfigOf<'file'>,
    context: Pick<SourceContext, 'folder' | 'userHome'>,
  ) {
    this.path = userPath(config.path, context);
    this.label = `file ${basename(this.path)}`;
    this.filter = lineFilter(config.filter);
  }

  async firstCursor(): Promise<string> {
    await using file = await this.open(this.path);
    return JSON.stringify({ generation: 0, place: await file?.end() } satisfies Position);
  }

  async read(cursor: string, limit: number): Promise<Reading> {
    const { generation, place } = JSON.parse(cursor) as Position;
    await using current = await this.open(this.path);
    if (!place) return current ? await this.readOn(current, generation, 0, limit) : { events: [], cursor };
    const goesOn = (await current?.continues(place)) ?? false;
    const isSame = goesOn && place.inode === current?.inode;
    const rotated = isSame ? [] : await rotatedFrom(this.path, place, { mayBeCopy: !goesOn });
    // Also with another inode, which is how an editor saves.
    if (current && goesOn && rotated.length === 0)
      return await this.readOn(current, generation, place.offset, limit);

    // Until the new file has something, its writer may still be adding to the old one.
    const hasMovedOn = (current?.size ?? 0) > 0;
    let reading: Reading = { events: [], cursor };
    const readNext = async (file: LogFile, step: number): Promise<void> => {
      const offset = step === 0 ? place.offset : 0;
      const isComplete = file !== current && hasMovedOn;
      const next = await this.readOn(
        file,
        generation + step,
        offset,
        limit - reading.events.length,
        isComplete,
      );
      reading = { events: [...reading.events, ...next.events], cursor: next.cursor };
    };
    for (const [step, path] of rotated.entries()) {
      await using file = await this.open(path);
      if (file) await readNext(file, step);
      if (!file || reading.events.length === limit) return reading;
    }
    if (current && (hasMovedOn || rotated.length === 0)) await readNext(current, rotated.length || 1);
    return reading;
  }

  watch(wake: () => void): Disposable {
    return watchFiles([this.path], wake);
  }

  async diagnose(): Promise<MonitorFinding[]> {
    const about = { area: 'input', facts: { path: this.path } };
    if (!existsSync(this.path))
      return [
        { ...about, status: 'warn', message: `${this.path} does not exist yet. It is read once it does.` },
      ];
    return this.firstCursor().then(
      () => [{ ...about, status: 'ok', message: `${this.path} can be read.` }],
      (error: unknown) => [{ ...about, status: 'error', message: messageOf(error) }],
    );
  }

  private async readOn(
    file: LogFile,
    generation: number,
    offset: number,
    limit: number,
    isComplete = false,
  ): Promise<Reading> {
    const cursorAt = async (end: number): Promise<string> =>
      JSON.stringify({ generation, place: await file.placeAt(end) } satisfies Position);
    const events: SourceEvent[] = [];
    for await (const lines of file.lines(offset, isComplete)) {
      for (const line of this.filter(lines)) {
        const id = `file:${generation}:${line.start}:${digest(line.text)}`;
        const cursor = await cursorAt(line.end);
        events.push({ id, at: file.modifiedAt, ...this.contentOf(line), cursor });
        if (events.length >= limit) return { events, cursor };
      }
      offset = lines.at(-1)?.end ?? offset;
    }
    return { events, cursor: await cursorAt(offset) };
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

  private open(path: string): Promise<LogFile | undefined> {
    return LogFile.open(path).catch((error: unknown) => {
      throw new Error(`${path} cannot be read: ${messageOf(error)}.`, { cause: error });
    });
  }
}
