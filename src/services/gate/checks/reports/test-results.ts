import { existsSync, realpathSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { TestResult } from '../../../../shared/gate';
import { pathWithin } from '../../../platform/files/paths';
import type { ReportEntry } from './report-entry';

const MESSAGE_CHARS = 1000;
const TRACE_CHARS = 20_000;
/** Such as `/app/a.js:3`, `file:///app/a.js:3` or `C:\app\a.py:3`, in brackets or after a word such as "at". */
const LOCATION =
  /(?:\(|^\s*(?:at (?:async )?|❯ (?:\S+ )?)?)((?:file:\/\/\/?)?(?:[A-Za-z]:)?[^():\n]{1,500}):(\d+)/gm;
const SOURCE_FILE = /^\S*\.[cm]?[jt]sx?$|^(\/|[A-Za-z]:\\).*\.[cm]?[jt]sx?$/;
const MOCHA_HOOK = /^"(before|after) (all|each)" hook/;

export interface CheckFolders {
  readonly root: string;
  readonly cwd: string;
}

/** Makes test names independent of the project's location, and numbers duplicate names. */
export function toTestResults(entries: readonly ReportEntry[], folders: CheckFolders): TestResult[] {
  // Runners name files by their real paths.
  const real = { root: realpathSync.native(folders.root), cwd: realpathSync.native(folders.cwd) };
  const portable = (text: string): string =>
    text.replaceAll(`${real.root}${sep}`, '').replaceAll(`${folders.root}${sep}`, '');
  const taken = new Map<string, number>();
  const unique = (name: string): string => {
    const count = (taken.get(name) ?? 0) + 1;
    taken.set(name, count);
    return count === 1 ? name : unique(`${name} (${count})`);
  };

  return entries.map((entry) => {
    const file = entry.file && projectPath(entry.file, real);
    const titles = entry.titles.map(portable);
    const name = unique([...(file && titles[0] !== file ? [file] : []), ...titles].join(' > '));
    const declared = { ...(file && { file }), ...(entry.line && { line: entry.line }) };
    if (entry.status !== 'failed') return { name, status: entry.status, ...declared };
    const message = stripVTControlCharacters(entry.message?.trim().slice(0, MESSAGE_CHARS) ?? '');
    const location = locate(entry.trace ?? '', file, real) ?? declared;
    return { name, status: entry.status, ...(message && { message }), ...location };
  });
}

/** Runners list a load error or a failed hook as a test. Once fixed, it must not count as a vanished test. */
export function isPseudoTest({ status, titles, message, isFailedSuite }: ReportEntry): boolean {
  if (status !== 'failed') return false;
  const title = titles.at(-1) ?? '';
  const isFile = SOURCE_FILE.test(title) && titles.every((other) => other === title);
  return isFailedSuite === true || isFile || MOCHA_HOOK.test(title) || message === 'collection failure';
}

/** The trace's first location in the test's own file or, if that file is unknown, in any project file. */
function locate(trace: string, own: string | undefined, real: CheckFolders): Partial<TestResult> | undefined {
  for (const [, written = '', line] of trace.slice(0, TRACE_CHARS).matchAll(LOCATION)) {
    const file = projectPath(written, real);
    const fits = own ? file === own : !file.includes('node_modules/') && existsSync(resolve(real.root, file));
    if (fits) return { file, line: Number(line) };
  }
  return undefined;
}

/** Relative to the root with `/`, or absolute for a path outside it. */
function projectPath(written: string, { root, cwd }: CheckFolders): string {
  const url = written.startsWith('file:///') && URL.parse(written);
  const path = url ? fileURLToPath(url) : resolve(cwd, written);
  return pathWithin(root, path) ?? path;
}
