import { posix } from 'node:path';
import { typeOfFile } from '../snapshots/rules/rules';
import type { Lookup } from '../snapshots/types';
import type { TurnChange } from './turn-store';
import type { Content, Contents } from './content';
import { DOUBTS } from './notes';

/** A command that makes more ignored files than this of one type is a build. */
const MAX_ALIKE = 10;
/** So is one that writes as many of these again. */
const COMPILED = /\.([cm]?js|d\.[cm]?ts|css|html)$/;
const LOG = /(^|[/._-])(logs?|history)($|[/._\d-])|\.(out|err|jsonl|ndjson)$/i;

/** Whether a command's change to something ignored, which was there and is not held on both sides, may have destroyed something. */
export function mayBeLoss(path: string, before: Lookup, after?: Lookup): boolean {
  const isRenewed = LOG.test(path) || (COMPILED.test(path) && !before.entry);
  return !(isRenewed && after?.isOmitted);
}

/** Of a command's changes to ignored files, those worth a review: what it destroyed, and settings that it wrote. */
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
