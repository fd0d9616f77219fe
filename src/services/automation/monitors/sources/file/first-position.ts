import type { LineScanner } from '../lines';
import type { LogFile } from './log-file';
import { isUnrelated } from './log-names';
import type { OpenFiles } from './open-files';
import { markIn, MAX_MARKS, UNREAD, withIgnored, withMark, type Position } from './position';
import { openRotated, TIME_SLACK_MS } from './rotation';

/** The position after everything that the log and its rotated files contain now. */
export async function firstPosition(
  path: string,
  current: LogFile | undefined,
  scanner: LineScanner,
  openFiles: OpenFiles,
): Promise<Position> {
  let position: Position = { ...UNREAD, since: Date.now() - TIME_SLACK_MS };
  const { files } = await openRotated(path, current, UNREAD, openFiles);
  const mayGrow: LogFile[] = [];
  for (const file of files) {
    // Skip ambiguous names such as `app-2.log`: no rotation has shown yet that they belong to this log.
    const isOther = [path, current?.path ?? path].some((log) => isUnrelated(log, file.path, [log]));
    if (!file.isCompressed && !isOther && !(current && (await file.isCopyOf(current)))) mayGrow.push(file);
  }
  const marked = [...mayGrow, ...(current ? [current] : [])].slice(-MAX_MARKS);
  for (const [generation, file] of marked.entries()) {
    const place = await (file === current ? file.end(scanner) : file.placeAt({ offset: file.size }));
    position = withMark(position, { ...markIn(file, generation, place), modifiedAt: file.modifiedAt });
  }
  const others = files.filter((file) => !marked.includes(file));
  return withIgnored(position, others);
}
