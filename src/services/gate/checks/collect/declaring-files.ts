import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { walkFiles } from '../../../platform/files/walk-files';
import type { ReportEntry } from '../reports/report-entry';

const NOT_SEARCHED = /(^|\/)(\.[^/]+|node_modules|target|vendor|testdata)$/;

const LANGUAGES = {
  go: { files: /_test\.go$/, declaration: /^func ((?:Test|Example|Fuzz)\w*)\(/gm, name: /^[^/]+/ },
  rust: { files: /\.rs$/, declaration: /#\[[\w:]*test\b[^]*?\bfn (\w+)/g, name: /\w+$/ },
};

/** Go and Cargo do not say which file declares a test, so look for its function. */
export async function withDeclaringFiles(
  entries: readonly ReportEntry[],
  language: keyof typeof LANGUAGES,
  folder: string,
): Promise<readonly ReportEntry[]> {
  if (entries.length === 0) return entries;
  const { files, declaration, name } = LANGUAGES[language];
  const declaredIn = new Map<string, string[]>();
  for (const path of await walkFiles(folder, (each) => !NOT_SEARCHED.test(each))) {
    const text = files.test(path) ? await readFile(join(folder, path), 'utf8').catch(() => '') : '';
    for (const [, found = ''] of text.matchAll(declaration))
      declaredIn.set(found, [...(declaredIn.get(found) ?? []), path]);
  }
  return entries.map((entry) => {
    if (entry.file || entry.isFailedSuite) return entry;
    const candidates = declaredIn.get(name.exec(entry.titles.at(-1) ?? '')?.[0] ?? '') ?? [];
    // Of several functions with one name, take the one whose path is most like the test's package or module.
    const words = new Set(entry.titles.join('/').split(/[/:]+/));
    const likeness = (path: string): number =>
      path
        .replace(/\.rs$|[^/]*\.go$/, '')
        .split('/')
        .reduce((sum, part) => sum + (words.has(part) ? 1 : /^(src|lib|main|mod|)$/.test(part) ? 0 : -1), 0);
    const [best] = candidates.toSorted((a, b) => likeness(b) - likeness(a));
    return best ? { ...entry, file: join(folder, best) } : entry;
  });
}
