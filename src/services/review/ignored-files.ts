import { posix } from 'node:path';
import { typeOfFile } from '../snapshots/rules/rules';
import type { Lookup } from '../snapshots/types';
import type { TurnChange } from './turn-store';
import type { Content, Contents } from './content';
import { DOUBTS } from './notes';

/** A command that creates more ignored files of one type than this is taken to be a build. */
const MAX_ALIKE = 10;
/** Files of these types count as build output even when they are rewritten rather than created. */
const COMPILED = /\.([cm]?js|d\.[cm]?ts|css|html)$/;
const LOG = /(^|[/._-])(logs?|history)($|[/._\d-])|\.(out|err|jsonl|ndjson)$/i;

/** Whether a command may have destroyed data by changing an ignored path whose content is not in both snapshots. */
export function mayBeLoss(path: string, before: Lookup, after?: Lookup): boolean {
  const isRenewed = LOG.test(path) || (COMPILED.test(path) && !before.entry);
  return !(isRenewed && after?.isOmitted);
}

/** Picks the changes to ignored files that are worth a review: deletions, and writes other than builds and logs. */
export async function worthReview(changes: readonly TurnChange[], contents: Contents): Promise<TurnChange[]> {
  const { deleted = [], written = [] } = Object.groupBy(changes, ({ after }) =>
    after ? 'written' : 'deleted',
  );
  const byType = Map.groupBy(written, ({ path }) => typeOfFile(posix.basename(path)));
  const isBuilt = ({ path, before }: TurnChange): boolean => !before || COMPILED.test(path);
  const worthy = [...deleted];
  for (const change of [...byType.values()].flatMap((alike) =>
    alike.filter((each) => alike.length <= MAX_ALIKE || !isBuilt(each)),
  )) {
    const [before, after] = await Promise.all([contents.load(change.before), contents.load(change.after)]);
    if (LOG.test(change.path) && bytesOf(after).subarray(0, bytesOf(before).length).equals(bytesOf(before)))
      continue;
    if (!bytesOf(after).includes(0)) worthy.push(change);
    else if (before) worthy.push({ ...change, doubt: change.doubt ?? DOUBTS.data });
  }
  return worthy;
}

function bytesOf(content: Content): Buffer {
  return content && 'bytes' in content ? content.bytes : Buffer.alloc(0);
}
