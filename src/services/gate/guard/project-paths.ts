import { relative, resolve, sep } from 'node:path';
import { pathPrefixes } from '../../platform/files/paths';
import type { Profile } from '../profiles/profile-types';

/** Relative to the folder and with `/`, as all the guard's paths are. */
export function projectPath(folder: string, ...parts: readonly string[]): string {
  return relative(folder, resolve(folder, ...parts)).replaceAll(sep, '/');
}

export function excludePaths<T extends { readonly path: string }>(
  paths: Iterable<string>,
  items: readonly T[],
): T[] {
  const excluded = new Set(paths);
  return items.filter(({ path }) => !pathPrefixes(path).some((prefix) => excluded.has(prefix)));
}

export function outermostPaths(paths: Iterable<string>): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => pathPrefixes(path).find((prefix) => all.has(prefix)) === path).sort();
}

export function reportPaths(folder: string, profile: Profile): string[] {
  return profile.checks.flatMap(({ workdir, report }) =>
    report ? [projectPath(folder, workdir, report.path)] : [],
  );
}
