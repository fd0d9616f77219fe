import { lstat, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, extname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { decodeUtf8 } from '../../../platform/files/text';
import { withoutWorkingFolder } from '../../../platform/process/search-path';
import type { SecretMasker } from '../../../platform/secret-masker';
import type { Check } from '../../profiles/profile-types';
import { checkInvocation } from '../check-invocation';
import { isCutLog } from '../check-log';
import { storedGoSetting } from '../go-settings';
import { MAX_REPORT_BYTES, toParsedReport, type ParsedReport } from '../reports/expect-report';
import type { ReportEntry } from '../reports/report-entry';
import type { CheckFolders } from '../reports/test-results';
import { parseCargoOutput } from './cargo-output';
import { withDeclaringFiles } from './declaring-files';
import { parseGoOutput } from './go-output';
import { NODE_HOOK, NODE_SHIM, RESULTS_VARIABLE } from './node-hook';
import { parseHookLines, parseJestJson } from './node-results';
import { hasRunPytestTwice, parsePytestReport, planPytestReport } from './pytest-report';

/**
 * Learns the names of the tests of a check that has no `report`. It works through the environment, so that it also
 * reaches a runner behind a package script or a makefile.
 */
export class TestCollector {
  private readonly startedAt = Date.now();

  private constructor(
    /** The check must be able to write here. */
    readonly folder: string,
    /** The check to run in place of the given one. */
    readonly check: Check,
    private readonly ownReport: string | undefined,
  ) {}

  static async create(
    check: Check,
    cwd: string,
    inherited: NodeJS.ProcessEnv,
    prefix: string,
  ): Promise<TestCollector> {
    const folder = await mkdtemp(prefix);
    const { env } = checkInvocation(check, cwd, inherited);
    // In a folder of this name, tools that measure coverage leave it out.
    const hook = join(folder, 'node_modules', 'wheelhouse-hook.cjs');
    await mkdir(dirname(hook));
    await writeFile(hook, NODE_HOOK);
    const append = (before: string | undefined, added: string): string =>
      before ? `${before} ${added}` : added;
    const pytest = await planPytestReport(join(folder, 'pytest.xml'), cwd, check.command, env.PYTEST_ADDOPTS);
    const added = {
      [RESULTS_VARIABLE]: folder,
      NODE_OPTIONS: append(env.NODE_OPTIONS, `--require ${JSON.stringify(hook)}`),
      PYTEST_ADDOPTS: append(env.PYTEST_ADDOPTS, pytest.options),
      // A plain `-v` would also make `go build` and `go run` print more.
      // The variable replaces what `go env -w` has stored, so start from that.
      GOFLAGS: append(env.GOFLAGS || (await storedGoSetting('GOFLAGS', env)), '-test.v=true'),
      ...(await nodeShim(folder, cwd, env)),
    };
    return new TestCollector(
      folder,
      {
        ...check,
        command: withAllBinaries(check.command),
        env: { ...check.env, ...added },
      },
      pytest.ownPath,
    );
  }

  /** Undefined if no known runner ran. */
  async read(
    logPath: string,
    folders: CheckFolders,
    secrets: SecretMasker,
  ): Promise<ParsedReport | undefined> {
    const output = stripVTControlCharacters(await readFile(logPath, 'utf8'));
    let isPartial = isCutLog(output) || hasRunPytestTwice(output);
    const entries: (readonly ReportEntry[])[] = [
      await withDeclaringFiles(parseGoOutput(output), 'go', folders.cwd),
      await withDeclaringFiles(parseCargoOutput(output), 'rust', folders.cwd),
    ];
    const written = (await readdir(this.folder).catch(() => []))
      .sort()
      .map((name) => join(this.folder, name));
    for (const path of [...written, ...(this.ownReport ? [this.ownReport] : [])]) {
      const parse = { '.json': parseJestJson, '.jsonl': parseHookLines, '.xml': parsePytestReport }[
        extname(path)
      ];
      const stats = await lstat(path).catch(() => undefined);
      if (!parse || !stats?.isFile() || (path === this.ownReport && stats.mtimeMs < this.startedAt)) continue;
      if (stats.size > MAX_REPORT_BYTES) isPartial = true;
      else entries.push(parse(decodeUtf8(await readFile(path))));
    }
    if (entries.flat().length === 0) return undefined;
    const { report, failed } = toParsedReport(entries.flat(), folders, secrets);
    return { report: isPartial ? { ...report, isPartial } : report, failed };
  }

  dispose(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

/** Cargo stops at the first test binary that fails, and the tests of the others would have no names. */
function withAllBinaries(command: readonly string[]): readonly string[] {
  const [program = '', verb, ...rest] = command;
  const isCargoTest = /(^|[\\/])cargo(\.exe)?$/.test(program) && verb === 'test';
  return isCargoTest && !rest.includes('--no-fail-fast')
    ? [program, verb, '--no-fail-fast', ...rest]
    : command;
}

/** Needed only for a script such as `NODE_OPTIONS=--experimental-vm-modules jest`. */
async function nodeShim(folder: string, cwd: string, env: NodeJS.ProcessEnv): Promise<{ PATH?: string }> {
  const manifest = await readFile(join(cwd, 'package.json'), 'utf8').catch(() => '');
  if (process.platform === 'win32' || !manifest.includes('NODE_OPTIONS=')) return {};
  const bin = join(folder, 'bin');
  await mkdir(bin);
  await writeFile(join(bin, 'node'), NODE_SHIM, { mode: 0o700 });
  return { PATH: bin + delimiter + withoutWorkingFolder(env).PATH };
}
