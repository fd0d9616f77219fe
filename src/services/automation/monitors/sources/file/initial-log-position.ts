import type { LineScanner } from '../line-scanner';
import type { LogFile } from './log-file';
import { isUnrelatedLog } from './log-names';
import { createMark, LOG_START, MAX_MARKS, withIgnored, withMark, type LogPosition } from './log-position';
import type { OpenLogFiles } from './open-log-files';
import { openRotated, TIME_SLACK_MS } from './rotated-files';

/** The position after everything that the log and its rotated files contain now. */
export async function initialLogPosition(
  path: string,
  current: LogFile | undefined,
  scanner: LineScanner,
  openFiles: OpenLogFiles,
): Promise<LogPosition> {
  let position: LogPosition = { ...LOG_START, since: Date.now() - TIME_SLACK_MS };
  const { files } = await openRotated(path, current, LOG_START, openFiles);
  const mayGrow: LogFile[] = [];
  for (const file of files) {
    // Skip ambiguous names such as `app-2.log`: no rotation has shown yet that they belong to this log.
    const isOther = [path, current?.path ?? path].some((log) => isUnrelatedLog(log, file.path, [log]));
    if (!file.isCompressed && !isOther && !(current && (await file.isCopyOf(current)))) mayGrow.push(file);
  }
  const marked = [...mayGrow, ...(current ? [current] : [])].slice(-MAX_MARKS);
  for (const [generation, file] of marked.entries()) {
    const end = await (file === current ? file.end(scanner) : file.checkpointAt({ offset: file.size }));
    position = withMark(position, { ...createMark(file, generation, end), modifiedAt: file.modifiedAt });
  }
  const others = files.filter((file) => !marked.includes(file));
  return withIgnored(position, others);
}
