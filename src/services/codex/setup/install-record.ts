import greaterThan from 'semver/functions/gt';
import valid from 'semver/functions/valid';
import * as z from 'zod';

/** How many versions an install keeps besides the active and the pending one. */
const EARLIER_KEPT = 2;

/** A version names a folder, so it must be exactly what semver would print. */
export const VERSION_SCHEMA = z.string().refine((text) => valid(text) === text, 'is not a version');

export const INSTALL_RECORD = z.object({
  active: VERSION_SCHEMA,
  /** Downloaded and verified. It becomes active when Codex next starts. */
  pending: VERSION_SCHEMA.optional(),
  previous: VERSION_SCHEMA.optional(),
  pinned: z.boolean().default(false),
  /** The user rolled back from this version, so only a newer one is downloaded automatically. */
  declined: VERSION_SCHEMA.optional(),
  /** In ms since the epoch. */
  nextCheckAt: z.number().optional(),
});

export type InstallRecord = z.infer<typeof INSTALL_RECORD>;

export function nextVersion({ active, pending }: InstallRecord): string {
  return pending ?? active;
}

export function withActive(record: InstallRecord | undefined, active: string, pinned = false): InstallRecord {
  if (!record) return { active, pinned };
  const newest = newestKnown(record);
  return {
    active,
    pinned,
    previous: active === record.active ? record.previous : record.active,
    // A pin already blocks all updates, so it records no declined version that would outlast it.
    declined: !pinned && greaterThan(newest, active) ? newest : undefined,
    nextCheckAt: record.nextCheckAt,
  };
}

export function wantsUpdate(record: InstallRecord, version: string): boolean {
  return !record.pinned && greaterThan(version, newestKnown(record));
}

/** The versions to remove after an install. `installed` must be sorted newest first. */
export function prunable(record: InstallRecord, installed: readonly string[]): string[] {
  const { active, pending, previous } = record;
  const others = installed.filter((each) => each !== active && each !== pending);
  const replaced = others.filter((each) => pending && each !== previous && greaterThan(each, active));
  const earlier = others
    .filter((each) => !replaced.includes(each))
    .sort((a, b) => Number(b === previous) - Number(a === previous));
  return [...replaced, ...earlier.slice(EARLIER_KEPT)];
}

function newestKnown(record: InstallRecord): string {
  const next = nextVersion(record);
  return record.declined && greaterThan(record.declined, next) ? record.declined : next;
}
