import { relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { pathPrefixes } from '../../platform/files/paths';
import { isReportGlob } from '../checks/reports/expect-report';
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

/** Leaves out the checks' reports. Of a folder of reports, only the files that can be one. */
export function withoutReports<T extends { readonly path: string }>(
  { folder, profile }: { readonly folder: string; readonly profile: Profile },
  items: readonly T[],
): T[] {
  const paths = reportPaths(folder, profile);
  const matches = picomatch(paths.filter(isReportGlob), { dot: true, nocase: true });
  const isInFolder = (path: string): boolean =>
    /\.(xml|tap)$/i.test(path) && paths.some((each) => path.startsWith(`${each}/`));
  return items.filter(({ path }) => !paths.includes(path) && !matches(path) && !isInFolder(path));
}

export function reportPaths(folder: string, profile: Profile): string[] {
  return profile.checks.flatMap(({ workdir, report }) =>
    report ? [projectPath(folder, workdir, report.path)] : [],
  );
}
