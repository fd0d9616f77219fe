import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileTypeKey, isGitName, type IgnoreScope } from '../rules/ignore-scope';
import { hashContent } from '../store/object-store';
import { stampText, tryLstat } from './stamps';

/** The names in one folder that the rules let through, sorted. */
export interface FolderListing {
  /** The folder's stamp, or empty if the folder had changed too recently to trust it. */
  readonly stamp: string;
  /** The key of the `IgnoreScope` that filtered the names. */
  readonly scope: string;
  readonly hasGit: boolean;
  readonly hasIgnoreFile: boolean;
  readonly folders: readonly string[];
  /** All entries but folders, joined by `/`: one string is far cheaper to load and to send to a thread than many. */
  readonly files: string;
  readonly fileCount: number;
  /** Those of `files` that are ignored, joined in the same way. */
  readonly ignored?: string;
  /** Those of `files` that are ignored and too many to cover, so that only their stamps are kept. */
  readonly crowded?: string;
  /** The ignored folders that are reported as omissions. */
  readonly ignoredFolders?: readonly string[];
  /** For each type of ignored file: how many there are, and whether that was too many to cover them. */
  readonly ignoredTypes?: readonly (readonly [type: string, count: number, isCrowded: boolean])[];
}

export type GitMarkers = Pick<FolderListing, 'hasGit' | 'hasIgnoreFile'>;

export function findGitMarkers(entries: readonly Dirent[]): GitMarkers {
  return {
    hasGit: entries.some(({ name }) => isGitName(name)),
    hasIgnoreFile: entries.some(({ name }) => name.toLowerCase() === '.gitignore'),
  };
}

export function buildListing(
  location: string,
  entries: readonly Dirent[],
  scope: IgnoreScope,
  stamp: string,
  isCrowded: (type: string, count: number) => boolean,
): FolderListing {
  // Use sets, because several names that are not valid UTF-8 can decode to the same string.
  const folders = new Set<string>();
  const files = new Set<string>();
  const coverable: string[] = [];
  const ignoredFolders: string[] = [];
  for (const entry of entries) {
    const { name } = entry;
    if (scope.excludes(name, entry.isDirectory())) {
      if ((entry.isFile() || entry.isSymbolicLink()) && scope.mayCoverIgnored(name)) coverable.push(name);
      else if (entry.isDirectory() && scope.reportsOmission(name, true)) ignoredFolders.push(name);
      continue;
    }
    const canEnter =
      entry.isDirectory() && !(hasInvalidUtf8(name) && tryLstat(join(location, name)) === 'gone');
    (canEnter ? folders : files).add(name);
  }
  const byType = Map.groupBy(coverable.sort(), fileTypeKey);
  const ignoredTypes = [...byType].map(
    ([type, { length }]) => [type, length, isCrowded(type, length)] as const,
  );
  const ignoredNames = (areCrowded: boolean): string[] =>
    ignoredTypes.flatMap(([type, , crowded]) => (crowded === areCrowded ? (byType.get(type) ?? []) : []));
  const ignored = ignoredNames(false);
  const crowded = ignoredNames(true).filter((name) => scope.reportsOmission(name, false));
  for (const name of [...ignored, ...crowded]) files.add(name);
  return {
    stamp,
    scope: scope.key,
    ...findGitMarkers(entries),
    folders: [...folders].sort(),
    files: [...files].sort().join('/'),
    fileCount: files.size,
    ...(coverable.length > 0 && { ignored: ignored.join('/'), crowded: crowded.join('/'), ignoredTypes }),
    ...(ignoredFolders.length > 0 && { ignoredFolders: ignoredFolders.sort() }),
  };
}

export function splitNames(files: string): string[] {
  return files === '' ? [] : files.split('/');
}

/** Node substitutes U+FFFD for bytes that are not UTF-8, and then cannot find the file by that name. */
export function hasInvalidUtf8(name: string): boolean {
  return name.includes('\uFFFD');
}

/** Stamps a nested repository's top level. `.git` changes with every `git status`, so only its name counts. */
export function nestedRepositoryStamp(location: string): string {
  const stamps = readdirSync(location)
    .sort()
    .map((name) => {
      const stats = isGitName(name) ? '' : tryLstat(join(location, name));
      return [name, typeof stats === 'string' ? stats : stampText(stats)];
    });
  return hashContent(JSON.stringify(stamps));
}
