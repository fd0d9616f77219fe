import { Parser, type FinalResults, type Result } from 'tap-parser';
import type { ReportEntry } from './report-entry';

export function parseTap(text: string): ReportEntry[] {
  const parser = new Parser();
  const entries = collect(parser);
  let summary: FinalResults | undefined;
  parser.on('complete', (results: FinalResults) => (summary = results));
  parser.end(`${text.replaceAll('\r\n', '\n')}\n`);

  const { bailout, plan, count } = summary ?? {};
  if (bailout) throw new Error(`The runner bailed out${bailout === true ? '.' : `: ${bailout}`}`);
  if (entries.length === 0) return entries;
  if (typeof plan?.end !== 'number') throw new Error('It has no plan line, so the runner stopped early.');
  const planned = plan.end - (plan.start ?? 1) + 1;
  if (planned !== count) throw new Error(`It announces ${planned} tests and has ${count}.`);
  return entries;
}

/** In TAP, subtests come before the line that names their parent. */
function collect(parser: Parser): ReportEntry[] {
  const entries: ReportEntry[] = [];
  let subtests: ReportEntry[] = [];
  const close = (result: Result): void => {
    const own = toEntry(result);
    for (const subtest of subtests) entries.push({ ...subtest, titles: [...own.titles, ...subtest.titles] });
    const explained = own.status !== 'failed' || subtests.some(({ status }) => status === 'failed');
    if (subtests.length === 0) entries.push(own);
    else if (!explained) entries.push({ ...own, isFailedSuite: true });
    subtests = [];
  };
  parser.on('child', (child: Parser) => (subtests = collect(child)));
  parser.on('assert', close);
  return entries;
}

function toEntry({ name, id, ok, skip, todo, diag }: Result): ReportEntry {
  const details = (diag ?? {}) as Readonly<Record<string, unknown>>;
  const texts = (...keys: string[]): string[] =>
    keys.map((key) => details[key]).filter((value) => typeof value === 'string');
  return {
    titles: [name || `test ${id}`],
    status: skip || todo ? 'skipped' : ok ? 'passed' : 'failed',
    message: texts('error', 'message')[0],
    trace: texts('stack', 'at', 'location').join('\n'),
  };
}
