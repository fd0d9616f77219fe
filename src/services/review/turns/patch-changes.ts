import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { revertPatch, type AppliedPatch } from '../../codex/protocol';
import { lstatIfExists } from '../../platform/files/if-exists';
import { pathWithin } from '../../platform/files/paths';
import { sameContent, type ContentStore, type FsContent } from '../files/content';
import { type FolderView } from '../files/folder-view';
import type { TurnChange } from '../store/turn-store';

/** A patch does not record permissions, and an ignored file is often a secret. */
const RESTORED_MODE = 0o600;

type ContentOrUnknown = FsContent | null;

/** A patch with links in its paths resolved. Paths inside the folder are relative. */
export interface LocatedPatch extends AppliedPatch {
  /** The patch created the file, so nothing was overwritten. */
  readonly createdFile: boolean;
  /** The patch failed or was interrupted, so only a snapshot can show what it wrote. */
  readonly isUnfinished?: boolean;
}

/** Call it as soon as the patch is applied. `since` is a time before that. */
export async function locatePatch(folder: string, since: number, patch: AppliedPatch): Promise<LocatedPatch> {
  const source = await resolveLinks(patch.path, patch.change !== 'delete' && !patch.movedTo);
  const destination = patch.movedTo && (await resolveLinks(patch.movedTo, true));
  // Codex overwrites a file in place, so an old birth time means that the file existed before.
  const birthTime = lstatIfExists(destination ?? source)?.birthtimeMs ?? 0;
  const root = await realpath(folder);
  const within = (path: string): string => pathWithin(folder, path) ?? pathWithin(root, path) ?? path;
  const createdFile = birthTime >= since;
  return { ...patch, path: within(source), movedTo: destination && within(destination), createdFile };
}

/** The file before an update patch, or undefined if `result` no longer has the lines that it wrote. */
export function revertUpdate(patch: AppliedPatch, result: FsContent): FsContent {
  if (result?.kind !== 'file') return undefined;
  const text = revertPatch(patch, result.bytes.toString());
  return text === undefined ? undefined : { ...result, bytes: Buffer.from(text) };
}

/** Finds the changes to files that no snapshot covers, by reverting the patches. Paths are relative to `view`. */
export async function changesFromPatches(
  patches: readonly LocatedPatch[],
  view: FolderView,
  contents: ContentStore,
): Promise<TurnChange[]> {
  const now = new Map<string, ContentOrUnknown>();
  for (const path of patches.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path))) {
    if (!now.has(path)) now.set(path, await view.read(path).catch(() => null));
  }

  const earlier = new Map(now);
  for (const patch of patches.toReversed()) {
    const written = patch.movedTo ?? patch.path;
    const result = earlier.get(written);
    if (patch.change === 'add' || patch.movedTo) earlier.set(written, patch.createdFile ? undefined : null);
    if (patch.change !== 'add') earlier.set(patch.path, contentBeforePatch(patch, result));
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

function contentBeforePatch(patch: AppliedPatch, result: ContentOrUnknown): ContentOrUnknown {
  if (patch.change === 'delete') return { kind: 'file', bytes: Buffer.from(patch.diff), mode: RESTORED_MODE };
  return revertUpdate(patch, result ?? undefined) ?? null;
}

/** A patch writes through links, but deleting or moving a link leaves its target alone. */
async function resolveLinks(path: string, followsLast: boolean): Promise<string> {
  const resolved = followsLast
    ? realpath(path)
    : realpath(dirname(path)).then((parent) => join(parent, basename(path)));
  return resolved.catch(() => path);
}
