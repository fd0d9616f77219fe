import { revertPatch } from '../codex/file-edits';
import type { LoosePatch, TurnChange } from '../store/turn-store';
import { sameContent, type Content, type Contents } from './content';
import type { FolderView } from './disk';

/** A patch does not record permissions, and an ignored file is often a secret. */
const RESTORED_MODE = 0o600;

/** `null` where it cannot be known. */
type Guess = Content | null;

/**
 * What a turn's patches did to files that no snapshot covers, found by taking the patches back, last first.
 * Their paths are relative to the view's folder.
 */
export async function looseChanges(
  patches: readonly LoosePatch[],
  view: FolderView,
  contents: Contents,
): Promise<TurnChange[]> {
  const now = new Map<string, Guess>();
  for (const path of patches.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path))) {
    if (!now.has(path)) now.set(path, await view.read(path).catch(() => null));
  }

  const earlier = new Map(now);
  for (const patch of patches.toReversed()) {
    const written = patch.movedTo ?? patch.path;
    const result = earlier.get(written);
    if (patch.change === 'add' || patch.movedTo) earlier.set(written, patch.createdFile ? undefined : null);
    if (patch.change !== 'add') earlier.set(patch.path, original(patch, result));
  }

  const changes: TurnChange[] = [];
  for (const [path, after] of now) {
    const before = earlier.get(path);
    if (after === null || (before !== null && sameContent(before, after))) continue;
    const change = {
      path,
      before: await contents.store(before ?? undefined),
      after: await contents.store(after),
    };
    changes.push(before === null ? { ...change, unrestorable: true } : change);
  }
  return changes;
}

function original(patch: LoosePatch, result: Guess): Guess {
  if (patch.change === 'delete') return { kind: 'file', bytes: Buffer.from(patch.diff), mode: RESTORED_MODE };
  if (result?.kind !== 'file') return null;
  const text = revertPatch(patch, result.bytes.toString());
  return text === undefined ? null : { ...result, bytes: Buffer.from(text) };
}
