import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runChecks } from '../../../../src/services/gate/checks';
import { TamperGuard } from '../../../../src/services/gate/guard/tamper-guard';
import type { RoundResult } from '../../../../src/services/gate/guard/baseline';
import { loadProfile } from '../../../../src/services/gate/profiles';
import type { SnapshotLimits } from '../../../../src/services/snapshots/snapshots';
import { gatedProjectFiles, PROFILE_FILE, type GatedProjectOptions } from '../../../support/gated-project';
import { tempDir } from '../../../support/temp';
import { writeTree, useSnapshots, type TestSnapshots } from '../../snapshots/fixture';

export const check = (...command: string[]) => ({ id: 'check', title: 'Check', workdir: '.', command });
/** A check that runs this JavaScript, with `fs` at hand. */
export const evaluates = (code: string) => check(process.execPath, '-e', code);

const stored = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

export type Guarded = Awaited<ReturnType<typeof guarded>>;

/** Gives a suite a way to freeze projects. Those with the usual limits share a store. */
export function useGuard() {
  const open = useSnapshots();
  let shared: TestSnapshots | undefined;
  return (
    options: GatedProjectOptions & { prepare?(folder: string): void } = {},
    limits?: Partial<SnapshotLimits>,
  ) => {
    const folder = writeTree(gatedProjectFiles(options));
    options.prepare?.(folder);
    return guarded(folder, limits ? open(limits) : (shared ??= open()));
  };
}

async function guarded(folder: string, snapshots: TestSnapshots) {
  const guard = new TamperGuard(snapshots);
  const profilePath = join(folder, PROFILE_FILE);
  const profile = await loadProfile(profilePath);
  const run = async () => {
    project.timesRun++;
    const results = await runChecks({
      root: folder,
      checks: profile.checks,
      logFolder: tempDir(),
      env: process.env,
    });
    project.duringChecks.shift()?.();
    return results;
  };
  const project = {
    ...{ folder, guard, snapshots, timesRun: 0 },
    baseline: stored(await guard.freeze(folder, profile, profilePath)),
    verification: undefined as RoundResult | undefined,
    /** One of these is called at the very end of each run of the checks, like a background process. */
    duringChecks: [] as (() => void)[],
    write: (files: Record<string, string | Uint8Array>) => void writeTree(files, folder),
    remove: (path: string) => rmSync(join(folder, path), { recursive: true }),
    async runBaseline() {
      project.baseline = stored(await guard.runBaseline(project.baseline, run));
      project.timesRun = 0;
    },
    async verify() {
      const verification = await guard.verify(project.baseline, run, project.verification);
      return (project.verification = stored(verification));
    },
    /** Its `violations` include those that the experiments would try first. */
    async inspect(accepted: string[] = []) {
      const findings = await guard.inspect(project.baseline, project.verification, accepted);
      const files = [...findings.untried, ...findings.violations];
      return { ...findings, violations: files.toSorted((a, b) => (a.subject < b.subject ? -1 : 1)) };
    },
    async violations() {
      return (await project.inspect()).violations.map(({ kind, subject }) => `${kind} ${subject}`);
    },
    /** The details of the conditions that do not hold, by id. */
    async unmet() {
      const unmet = (await project.inspect()).conditions.filter(({ holds }) => !holds);
      return Object.fromEntries(unmet.map(({ id, detail }) => [id, detail]));
    },
  };
  return project;
}
