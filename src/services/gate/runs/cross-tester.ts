import type { CrossResult } from '../../../shared/attempts';
import { readPassedWork, runCrossTests, type PassedWork } from '../evidence/cross-tests';
import { Experiments } from '../evidence/experiments';
import type { RunRepository } from './state/run-repository';
import type { RunHandle } from './state/run-session';
import type { RoundJudge } from './verification/round-judge';
import type { RoundRunner } from './verification/round-runner';

/** Runs the new tests of passed runs on the code of another that began from the same files. It changes no run. */
export class CrossTester {
  constructor(
    private readonly repository: RunRepository,
    private readonly judge: RoundJudge,
    private readonly runner: RoundRunner,
  ) {}

  /** Yields a result for each other run, in one copy of the first. Throws if the tests cannot be run there. */
  async *test(
    runId: string,
    otherIds: readonly string[],
    signal: AbortSignal,
  ): AsyncGenerator<[otherId: string, CrossResult]> {
    const { record } = this.handle(runId, signal);
    const objective = [record.objective, record.prompt, record.progress.context].join('\n');
    const experiments = this.experiments(runId, signal);
    let isCopySound = this.repository.store.read(runId, 'verification')?.evidence?.isCopySound ?? false;
    try {
      const checkIds = experiments.testChecks.map(({ id }) => id);
      const own = await this.read(runId, checkIds);
      for (const otherId of otherIds) {
        const result = await runCrossTests(experiments, own, await this.read(otherId, checkIds), objective);
        if (result.failed > 0 && !isCopySound) {
          if ((await runCrossTests(experiments, own, own, objective)).failed > 0)
            throw new Error('its own tests fail in a copy of the project');
          isCopySound = true;
        }
        yield [otherId, result];
      }
    } finally {
      await experiments.dispose();
    }
  }

  private experiments(runId: string, signal: AbortSignal): Experiments {
    const run = this.handle(runId, signal);
    const present = run.record.checks.flatMap(({ last }) => last ?? []);
    return new Experiments(run.baseline, this.runner.experimentHost(run, run.baseline), present, Infinity);
  }

  private async read(runId: string, checkIds: readonly string[]): Promise<PassedWork> {
    const { store } = this.repository;
    const [baseline, round] = [store.read(runId, 'baseline'), store.read(runId, 'verification')];
    const work = baseline && round && (await this.judge.readWork(baseline, round));
    if (!work) throw new Error('the files that passed are no longer kept');
    const tests = store.read(runId, 'tests') ?? [];
    const { checks } = this.repository.require(runId);
    // A check that was allowed to stay red shows nothing, unless it names its tests.
    const tells = (id: string): boolean =>
      tests.some(({ checkId }) => checkId === id) ||
      checks.some((check) => check.id === id && check.status === 'pass');
    return readPassedWork(work, tests, checkIds.filter(tells));
  }

  private handle(runId: string, signal: AbortSignal): RunHandle {
    const record = this.repository.require(runId);
    const baseline = this.repository.store.read(runId, 'baseline');
    if (!baseline) throw new Error('its stored state is damaged');
    return { runId, signal, record, baseline, update: () => record };
  }
}
