import type { DependencyNode } from '../profiles/dependencies';

export interface OrderedStep extends DependencyNode {
  readonly parallelGroup?: string;
}

/**
 * Runs one step at a time, always the first whose dependencies are done. While it runs, the steps of its group
 * start as soon as theirs are. `run` gets the results of a step's dependencies. There must be no cycle.
 */
export async function runInOrder<S extends OrderedStep, R>(
  steps: readonly S[],
  run: (step: S, before: readonly R[]) => Promise<R>,
): Promise<R[]> {
  const known = new Set(steps.map(({ id }) => id));
  const waiting = new Set(steps);
  const running = new Set<Promise<void>>();
  const results = new Map<string, R>();
  const resultsOf = (ids: Iterable<string>): R[] => [...ids].flatMap((id) => results.get(id) ?? []);
  const isReady = ({ dependsOn }: S): boolean => dependsOn.every((id) => results.has(id) || !known.has(id));

  const start = (step: S): void => {
    waiting.delete(step);
    const done: Promise<void> = run(step, resultsOf(step.dependsOn)).then((result) => {
      results.set(step.id, result);
      running.delete(done);
    });
    running.add(done);
  };

  while (waiting.size > 0) {
    const first = [...waiting].find(isReady);
    if (!first) throw new Error('The checks depend on each other in a cycle.');
    const isReadyInGroup = (step: S): boolean =>
      first.parallelGroup !== undefined && step.parallelGroup === first.parallelGroup && isReady(step);
    start(first);
    for (;;) {
      [...waiting].filter(isReadyInGroup).forEach(start);
      if (running.size === 0) break;
      await Promise.race(running);
    }
  }
  return resultsOf(known);
}
