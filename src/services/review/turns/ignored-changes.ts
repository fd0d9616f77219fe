import { posix } from 'node:path';
import { isBinary } from '../../platform/files/text';
import { fileTypeKey, type PathLookup } from '../../snapshots';
import { DOUBTS } from '../changes/card-notes';
import { bytesOf, type ContentStore } from '../files/content';
import type { TurnChange } from '../store/turn-store';

/** A command that creates more ignored files of one type than this is taken to be a build. */
const MAX_FILES_PER_TYPE = 10;
/** Files of these types count as build output even when they are rewritten rather than created. */
const COMPILED_FILE = /\.([cm]?js|d\.[cm]?ts|css|html)$/;
const LOG = /(^|[/._-])(logs?|history)($|[/._\d-])|\.(out|err|jsonl|ndjson)$/i;

/** Whether a command may have destroyed data by changing an ignored path whose content is not in both snapshots. */
export function mayLoseData(path: string, before: PathLookup, after?: PathLookup): boolean {
  const isRegenerated = LOG.test(path) || (COMPILED_FILE.test(path) && !before.entry);
  return !(isRegenerated && after?.isOmitted);
}

/** Picks the changes to ignored files that are worth a review: deletions, and writes other than builds and logs. */
export async function reviewable(
  changes: readonly TurnChange[],
  contents: ContentStore,
): Promise<TurnChange[]> {
  const { deleted = [], written = [] } = Object.groupBy(changes, ({ after }) =>
    after ? 'written' : 'deleted',
  );
  const byType = Map.groupBy(written, ({ path }) => fileTypeKey(posix.basename(path)));
  const isBuilt = ({ path, before }: TurnChange): boolean => !before || COMPILED_FILE.test(path);
  const result = [...deleted];
  for (const change of [...byType.values()].flatMap((group) =>
    group.filter((each) => group.length <= MAX_FILES_PER_TYPE || !isBuilt(each)),
  )) {
    const [before, after] = await contents.loadAll([change.before, change.after]);
    if (LOG.test(change.path) && bytesOf(after).subarray(0, bytesOf(before).length).equals(bytesOf(before)))
      continue;
    if (!isBinary(bytesOf(after))) result.push(change);
    else if (before) result.push({ ...change, doubt: change.doubt ?? DOUBTS.data });
  }
  return result;
}
