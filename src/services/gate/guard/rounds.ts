import type { CheckResult } from '../../../shared/gate';
import { listing } from '../conditions';
import { outermost, outside, reportPaths } from './project-paths';
import type { ProtectedFiles } from './protected-files';
import { reportBreaches } from './reports';
import { type Baseline, digestOf, type Tree, type Verification } from './state';
import type { TreeChange, Trees } from './trees';

/** Runs the frozen profile's checks, and throws if they are cancelled. */
export type RunTheChecks = () => Promise<readonly CheckResult[]>;

interface Observed {
  readonly before: Tree;
  readonly after: Tree;
  readonly results: readonly CheckResult[];
  readonly passed: boolean;
  /** The changes made while the checks ran, other than their known outputs and reports. */
  readonly unexplained: readonly TreeChange[];
  readonly standing: Verification['standing'];
  readonly fleeting: Verification['fleeting'];
}

/** Runs a round of checks, and establishes exactly which files its result applies to. */
export class RoundWatch {
  constructor(
    private readonly trees: Trees,
    private readonly files: ProtectedFiles,
  ) {}

  /** Reruns passed checks if a file changed meanwhile: it may be an edit they missed. One changed twice is output. */
  async verify(baseline: Baseline, run: RunTheChecks, previous?: Verification): Promise<Verification> {
    const first = await this.observe(baseline, run);
    const isRepeated = first.passed && first.unexplained.length > 0;
    const last = isRepeated ? await this.observe(baseline, run) : first;

    const again = isRepeated ? last.unexplained : [];
    const firstPaths = new Set(pathsOf(first.unexplained));
    const edited = outside(firstPaths, again).filter(({ isNew }) => !isNew);
    const written = [
      ...[...first.unexplained, ...again].filter(({ isNew }) => isNew),
      ...again.filter(({ path }) => firstPaths.has(path)),
    ];
    const outputs = outermost([...(previous?.outputs ?? baseline.outputs), ...pathsOf(written)]);
    const { after, passed, results, standing, fleeting } = last;
    const treeId = await this.identify(baseline, last, outputs, previous);
    const problem = listing('Changed while the checks ran', pathsOf(edited));
    return {
      passed,
      treeId,
      ...(problem ? { problem } : { tree: after }),
      outputs,
      standing,
      fleeting,
      reportBreaches: reportBreaches(baseline, results, treeId),
    };
  }

  private async observe(baseline: Baseline, run: RunTheChecks): Promise<Observed> {
    const { folder, profile, tree, outputs } = baseline;
    const before = await this.trees.take(folder, tree);
    const atStart = await this.files.breaches(baseline);
    const results = await run();
    const after = await this.trees.take(folder, tree);
    const standing = new Set((await this.files.breaches(baseline)).map(({ id }) => id));
    const passing = new Set(results.filter(({ status }) => status === 'pass').map(({ checkId }) => checkId));
    const changes = await this.trees.changes(before, after);
    return {
      before,
      after,
      results,
      passed: profile.checks.every(({ id, required }) => !required || passing.has(id)),
      unexplained: outside([...outputs, ...reportPaths(folder, profile)], changes),
      standing: [...standing],
      fleeting: atStart.filter(({ id }) => !standing.has(id)),
    };
  }

  private async identify(
    baseline: Baseline,
    { before, standing }: Observed,
    outputs: readonly string[],
    previous: Verification | undefined,
  ): Promise<string> {
    const ignored = [...outputs, ...reportPaths(baseline.folder, baseline.profile)];
    const workSince = async (tree: Tree): Promise<TreeChange[]> =>
      outside(ignored, await this.trees.changes(tree, before));
    // Reuse the last round's id if nothing has changed since it ended, whatever that round wrote.
    if (previous?.tree && digestOf(previous.standing) === digestOf(standing)) {
      if ((await workSince(previous.tree)).length === 0) return previous.treeId;
    }
    return digestOf([await workSince(baseline.tree), standing]);
  }
}

export function pathsOf(changes: readonly TreeChange[]): string[] {
  return changes.map(({ path }) => path);
}
