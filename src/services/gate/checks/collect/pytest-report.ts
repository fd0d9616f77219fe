import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseJunit } from '../reports/junit';
import type { ReportEntry } from '../reports/report-entry';

const SETTINGS = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'pyproject.toml', 'tox.ini', 'setup.cfg'];
const OWN_REPORT = /--junit-?xml(?:=|["',\s]+)([^\s"',\]]+)/;
const SUMMARY = /^(=+ )?\d+ (passed|failed|skipped|errors?)\b.* in [\d.]+s\b/gm;

export interface PytestReport {
  /** For PYTEST_ADDOPTS. */
  readonly options: string;
  /** The report that the project asks for itself. pytest writes only one, and that must stay the project's. */
  readonly ownPath?: string;
}

/** `words` are the check's command and the options in its environment. */
export async function planPytestReport(
  path: string,
  cwd: string,
  words: readonly string[],
  addedOptions = '',
): Promise<PytestReport> {
  const read = (name: string): Promise<string> => readFile(join(cwd, name), 'utf8').catch(() => '');
  const settings = [addedOptions, ...(await Promise.all(SETTINGS.map(read)))].join('\n');
  const commands = `${words.join(' ')}\n${await read('Makefile')}`;
  if (/no:junitxml/.test(settings + commands)) return { options: '' };
  const [inSettings, inCommands] = [settings, commands].map((text) => OWN_REPORT.exec(text)?.[1]);
  const own = inSettings ?? inCommands;
  // An option of the command wins over ours, and one of the settings would lose. Only `xunit1` has each test's file.
  const options = inSettings ? '' : `--junitxml=${JSON.stringify(path)} -o junit_family=xunit1`;
  return { options, ownPath: own && resolve(cwd, own) };
}

/** Each start of pytest overwrites the report of the one before. */
export function hasRunPytestTwice(output: string): boolean {
  return (output.match(SUMMARY)?.length ?? 0) > 1;
}

export function parsePytestReport(xml: string): ReportEntry[] {
  try {
    // Its lines count from 0.
    return parseJunit(xml).map((entry) => ({ ...entry, line: entry.line && entry.line + 1 }));
  } catch {
    return [];
  }
}
