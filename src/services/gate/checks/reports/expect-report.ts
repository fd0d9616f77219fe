import { mkdir, readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { messageOf } from '../../../../shared/errors';
import type { CheckResult, TestResult } from '../../../../shared/gate';
import { decodeUtf8 } from '../../../platform/files/text';
import type { SecretMasker } from '../../../platform/secret-masker';
import type { Check, ReportFormat } from '../../profiles/profile-types';
import { localPath } from '../check-invocation';
import type { ReportEntry } from './report-entry';
import { isPseudoTest, toTestResults, type CheckFolders } from './test-results';

const MAX_REPORT_MB = 64;

/** Each parser loads lazily, since most checks have no report. It throws if the text is not a whole report. */
const PARSERS: Readonly<Record<ReportFormat, (text: string) => Promise<ReportEntry[]>>> = {
  junit: async (text) => (await import('./junit')).parseJunit(text),
  tap: async (text) => (await import('./tap')).parseTap(text),
};

export interface ParsedReport {
  readonly report: NonNullable<CheckResult['report']>;
  /** The failed tests, including pseudo-tests such as a file that did not load. */
  readonly failed: readonly TestResult[];
}

/** Call before the check, and call the result after it. Keeps a stale report, as the path may be a user's file. */
export async function expectReport(
  report: NonNullable<Check['report']>,
  folders: CheckFolders,
  secrets: SecretMasker,
): Promise<() => Promise<ParsedReport>> {
  const path = localPath(folders.cwd, report.path);
  // Not every runner makes the folder. If it cannot be made, the report will be missing.
  await mkdir(dirname(path), { recursive: true }).catch(() => undefined);
  const before = await stat(path, { bigint: true }).catch(() => undefined);
  const problem = (predicate: string): ParsedReport => ({
    report: { problem: `The report ${report.path} ${predicate}` },
    failed: [],
  });

  return async () => {
    const after = await stat(path, { bigint: true }).catch(() => undefined);
    if (!after) return problem('is missing: the check did not write it.');
    if (!after.isFile()) return problem('is not a file.');
    if (after.mtimeNs === before?.mtimeNs && after.ctimeNs === before.ctimeNs)
      return problem('is stale: it was there before the check, which did not write it.');
    if (after.size > MAX_REPORT_MB * 1024 * 1024) return problem(`is larger than ${MAX_REPORT_MB} MB.`);
    try {
      const text = decodeUtf8(await readFile(path));
      const entries = (text.trim() ? await PARSERS[report.format](text) : []).map((entry) => ({
        ...entry,
        titles: entry.titles.map((title) => secrets.mask(title)),
        message: entry.message && secrets.mask(entry.message),
      }));
      const realEntries = entries.filter((entry) => !isPseudoTest(entry));
      const tests = toTestResults(realEntries, folders);
      const pseudoTests = toTestResults(entries.filter(isPseudoTest), folders);
      const failed = [...pseudoTests, ...tests.filter(({ status }) => status === 'failed')];
      return { report: tests.length > 0 ? { tests } : problem('has no tests.').report, failed };
    } catch (error) {
      const [cause] = secrets.mask(messageOf(error)).split('\n', 1);
      return problem(`cannot be read as ${report.format}: ${cause}`);
    }
  };
}
