import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { revertPatch, type AppliedPatch } from '../codex/protocol/file-edits';
import { pathWithin } from '../platform/files/paths';
import type { TurnChange } from './turn-store';
import { sameContent, type Content, type Contents } from './content';
import { statOrNothing, type FolderView } from './disk';

/** A patch does not record permissions, and an ignored file is often a secret. */
const RESTORED_MODE = 0o600;

/** `null` where it cannot be known. */
type Guess = Content | null;

/** Its paths lead to the files that it wrote, and are relative where those lie in the folder. */
export interface LocatedPatch extends AppliedPatch {
  /** The file that it wrote was new, so nothing was overwritten. */
  readonly createdFile: boolean;
  /** It failed or was cut off, so only a snapshot can tell what it wrote. */
  readonly isUnfinished?: boolean;
}

/** Call it as soon as the patch is applied. `since` is a time before that. */
export async function locatePatch(folder: string, since: number, patch: AppliedPatch): Promise<LocatedPatch> {
  const source = await resolveLinks(patch.path, patch.change !== 'delete' && !patch.movedTo);
  const destination = patch.movedTo && (await resolveLinks(patch.movedTo, true));
  // Codex overwrites a file in place, which keeps the time of its birth.
  const born = statOrNothing(destination ?? source)?.birthtimeMs ?? 0;
  const root = await realpath(folder);
  const within = (path: string): string => pathWithin(folder, path) ?? pathWithin(root, path) ?? path;
  return {
    ...patch,
    path: within(source),
    movedTo: destination && within(destination),
    createdFile: born >= since,
  };
}

/** The file before an update. Returns nothing if `result` no longer has the lines that the update wrote. */
export function beforeUpdate(patch: AppliedPatch, result: Content): Content {
  if (result?.kind !== 'file') return undefined;
  const text = revertPatch(patch, result.bytes.toString());
  return text === undefined ? undefined : { ...result, bytes: Buffer.from(text) };
}

/**
 * What patches did to files that no snapshot covers, found by taking the patches back, last first.
 * Their paths are relative to the view's folder.
 */
export async function looseChanges(
  patches: readonly LocatedPatch[],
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

function original(patch: AppliedPatch, result: Guess): Guess {
  if (patch.change === 'delete') return { kind: 'file', bytes: Buffer.from(patch.diff), mode: RESTORED_MODE };
  return beforeUpdate(patch, result ?? undefined) ?? null;
}

/** A patch writes through links, but deleting or moving a link leaves its target alone. */
async function resolveLinks(path: string, followsLast: boolean): Promise<string> {
  const resolved = followsLast
    ? realpath(path)
    : realpath(dirname(path)).then((parent) => join(parent, basename(path)));
  return resolved.catch(() => path);
}
