import { endedEarly, type ReportEntry } from '../reports/report-entry';

const BINARY_START = /^running \d+ tests?$/m;
const RESULT = /test ([\p{L}\p{N}_:#]+|\S+ - .*?\(line \d+\))(?: - [a-z ]+)? \.\.\. (ignored)?/gu;
const DOC_TEST = /^(\S+) - (.*?) ?\(line (\d+)\)$/;

/** Reads the output of `cargo test`. Cargo names each binary on another stream, so those names are not used. */
export function parseCargoOutput(output: string): ReportEntry[] {
  const binaries = output.replaceAll('\r\n', '\n').split(BINARY_START).slice(1);
  return binaries.flatMap((text) => {
    const [listing = '', ...details] = text.split(/^failures:$/m);
    const failed = new Set(details.at(-1)?.match(/(?<=^ {4}).+/gm));
    const hasEnded = text.includes('test result: ');
    const tests = [...listing.matchAll(RESULT)].map(({ 0: whole, 1: name = '', 2: ignored, index }) => {
      // A binary that crashed lists no failures at its end.
      const hasFailed = failed.has(name) || listing.startsWith('FAILED', index + whole.length);
      const status = ignored ? 'skipped' : hasFailed ? 'failed' : 'passed';
      const [, file, item = '', line] = DOC_TEST.exec(name) ?? [];
      // A doctest's line is part of its name, and changes with every edit above it.
      if (file) return { titles: [`doctest ${item}`.trim()], status, file, line: Number(line) } as const;
      return { titles: [name], status, ...(hasFailed && panicOf(name, details[0] ?? '')) } as const;
    });
    return hasEnded ? tests : [...tests, endedEarly('A test binary')];
  });
}

function panicOf(name: string, details: string): Pick<ReportEntry, 'line' | 'message'> {
  const [, own = ''] = details.split(`---- ${name} stdout ----`);
  const [text = ''] = own.split(/^(?:---- |note: run with)/m);
  const line = /panicked at (?:'[^]*?', )?\S+\.rs:(\d+):\d+/.exec(text)?.[1];
  return { line: Number(line) || undefined, message: text.replace(/^[^]*?panicked at \S+:\n/, '').trim() };
}
