import { mkdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { messageOf } from '../../../../shared/errors';
import {
  reportedFailures,
  reportedTests,
  type CheckResult,
  type TestResult,
} from '../../../../shared/check-results';
import { decodeUtf8 } from '../../../platform/files/text';
import { walkFiles } from '../../../platform/files/walk-files';
import type { SecretMasker } from '../../../platform/secret-masker';
import type { Check, ReportFormat } from '../../profiles/profile-types';
import { localPath } from '../check-invocation';
import type { ReportEntry } from './report-entry';
import { toTestReport, type CheckFolders } from './test-results';

export const MAX_REPORT_BYTES = 64 * 1024 * 1024;

/** Each parser loads lazily, since most checks have no report. It throws if the text is not a whole report. */
const PARSERS: Readonly<Record<ReportFormat, (text: string) => Promise<ReportEntry[]>>> = {
  junit: async (text) => (await import('./junit')).parseJunit(text),
  tap: async (text) => (await import('./tap')).parseTap(text),
};
const IN_FOLDER: Readonly<Record<ReportFormat, string>> = { junit: '**/*.xml', tap: '**/*.tap' };

export interface ParsedReport {
  readonly report: NonNullable<CheckResult['report']>;
  /** The failed tests, including pseudo-tests such as a file that did not load. */
  readonly failed: readonly TestResult[];
}

export function isReportGlob(path: string): boolean {
  return path.includes('*');
}

/** Call before the check, and call the result after it. Keeps a stale report, as the path may be a user's file. */
export async function expectReport(
  report: NonNullable<Check['report']>,
  folders: CheckFolders,
  secrets: SecretMasker,
): Promise<() => Promise<ParsedReport>> {
  const path = localPath(folders.cwd, report.path);
  // Not every runner makes the folder. If it cannot be made, the report will be missing.
  if (!isReportGlob(report.path)) await mkdir(dirname(path), { recursive: true }).catch(() => undefined);
  const before = await stampReports(report, folders.cwd);
  const problem = (predicate: string): ParsedReport => ({
    report: { problem: `The report ${report.path} ${predicate}` },
    failed: [],
  });

  return async () => {
    const after = await stampReports(report, folders.cwd);
    if (after.size === 0) return problem('is missing: the check did not write it.');
    // Among many files, one that is left from a class since deleted does not count.
    const fresh = [...after].filter(([file, { stamp }]) => stamp !== before.get(file)?.stamp);
    if (fresh.length === 0)
      return problem('is stale: it was there before the check, which did not write it.');
    if (fresh.reduce((sum, [, { size }]) => sum + size, 0) > MAX_REPORT_BYTES)
      return problem(`is larger than ${MAX_REPORT_BYTES / 2 ** 20} MB.`);
    const entries: ReportEntry[][] = [];
    for (const [file] of fresh) {
      try {
        const text = decodeUtf8(await readFile(file));
        // Maven's Failsafe keeps a summary among its reports.
        if (text.trim() && basename(file) !== 'failsafe-summary.xml')
          entries.push(await PARSERS[report.format](text));
      } catch (error) {
        const [cause] = secrets.mask(messageOf(error)).split('\n', 1);
        return problem(
          `cannot be read as ${report.format}: ${file === path ? '' : `${basename(file)}: `}${cause}`,
        );
      }
    }
    const parsed = toParsedReport(entries.flat(), folders, secrets);
    return reportedTests(parsed.report).length > 0
      ? parsed
      : { ...problem('has no tests.'), failed: parsed.failed };
  };
}

export function toParsedReport(
  entries: readonly ReportEntry[],
  folders: CheckFolders,
  secrets: SecretMasker,
): ParsedReport {
  const masked = entries.map((entry) => ({
    ...entry,
    titles: entry.titles.map((title) => secrets.mask(title)),
    message: entry.message && secrets.mask(entry.message),
  }));
  const report = toTestReport(masked, folders);
  return { report, failed: reportedFailures(report) };
}

async function stampReports(
  report: NonNullable<Check['report']>,
  cwd: string,
): Promise<Map<string, { stamp: string; size: number }>> {
  const stamps = new Map<string, { stamp: string; size: number }>();
  for (const file of await findReportFiles(report, cwd)) {
    const stats = await stat(file, { bigint: true }).catch(() => undefined);
    if (stats?.isFile())
      stamps.set(file, { stamp: `${stats.mtimeNs} ${stats.ctimeNs}`, size: Number(stats.size) });
  }
  return stamps;
}

async function findReportFiles(
  { path, format }: NonNullable<Check['report']>,
  cwd: string,
): Promise<string[]> {
  const { base, glob } = isReportGlob(path)
    ? picomatch.scan(path.replaceAll('\\', '/'))
    : { base: path, glob: '' };
  const start = localPath(cwd, base);
  if (!glob && !(await stat(start).catch(() => undefined))?.isDirectory()) return [start];
  const matches = picomatch(glob || IN_FOLDER[format], { dot: true, nocase: true });
  const files = await walkFiles(start, (folder) => !folder.endsWith('node_modules'));
  return files.filter((file) => matches(file)).map((file) => join(start, file));
}
