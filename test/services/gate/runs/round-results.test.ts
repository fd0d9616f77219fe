import assert from 'node:assert/strict';
import type { RunRecord } from '../../../../src/services/gate/runs/state/run-record';
import { withFindings } from '../../../../src/services/gate/runs/verification/round-results';
import { SUM_TESTS, TEST_FILE } from '../../../support/gated-project';
import { evaluates, useGuard } from '../guard/fixture';

const FILE_LIMIT = 20;

function runThatRejected(breachId: string | undefined): RunRecord {
  return {
    ...{ status: 'FIXING', tasks: [], checks: [], blockers: [] },
    failures: [{ id: 'failure-1', kind: 'rejected', summary: 'Rejected', status: 'open' }],
    progress: { rework: 'due', rejections: [{ failureId: 'failure-1', breachId }] },
  } as unknown as RunRecord;
}

describe('a rejected change', () => {
  const freeze = useGuard();

  it('stays open while the folder cannot be inspected, and is resolved once it is reverted', async () => {
    const project = await freeze({ checks: [evaluates('')] }, { fileCount: FILE_LIMIT, overLimitCacheMs: 0 });
    project.write({ [TEST_FILE]: '// No tests.\n' });
    await project.verify();
    const rejected = runThatRejected((await project.inspect()).violations[0]?.id);

    project.write(Object.fromEntries(Array.from({ length: FILE_LIMIT }, (_, at) => [`many/${at}.txt`, ''])));
    const uninspected = withFindings(rejected, await project.inspect());
    assert.match(uninspected.gate.at(-1)?.detail ?? '', /past a limit/);
    assert.deepEqual(uninspected.failures, rejected.failures);

    project.remove('many');
    const unreverted = withFindings(uninspected, await project.inspect());
    assert.deepEqual([unreverted.failures, unreverted.breaches], [rejected.failures, []]);

    project.write({ [TEST_FILE]: SUM_TESTS });
    assert.equal(withFindings(unreverted, await project.inspect()).failures[0]?.status, 'resolved');
  });
});
