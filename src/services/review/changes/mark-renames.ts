import { diceSimilarity } from '../diff/align-lines';
import { textLines, type ContentStore } from '../files/content';
import type { TurnChange } from '../store/turn-store';
import { toFileDiffs } from './file-diffs';

/** Rename detection is quadratic. With more added and deleted pairs than this, only exact copies are renames. */
const MAX_PAIRS = 2500;
/** The same threshold as Git's. */
const MIN_SIMILARITY = 0.5;

/** Detects renames: sets `from` on each added file that is identical or similar to a deleted one. */
export async function markRenames(
  changes: readonly TurnChange[],
  contents: ContentStore,
): Promise<TurnChange[]> {
  const diffs = toFileDiffs(changes);
  const { added = [], deleted = [], renamed = [] } = Object.groupBy(diffs, ({ change }) => change);
  const sources = new Map(renamed.map(({ path, from }) => [path, from]));
  if (added.length * deleted.length > 0 && added.length * deleted.length <= MAX_PAIRS) {
    const candidates = new Map<string, Set<string>>();
    for (const { path, before } of deleted)
      candidates.set(path, new Set(textLines(await contents.load(before))));
    for (const { path, after } of added) {
      const lines = new Set(textLines(await contents.load(after)));
      const scores = [...candidates].map(([from, old]) => ({ from, score: diceSimilarity(old, lines) }));
      const [best] = scores.sort((a, b) => b.score - a.score);
      if (best && best.score >= MIN_SIMILARITY && candidates.delete(best.from)) sources.set(path, best.from);
    }
  }
  return changes.map((change) =>
    sources.has(change.path) ? { ...change, from: sources.get(change.path) } : change,
  );
}
