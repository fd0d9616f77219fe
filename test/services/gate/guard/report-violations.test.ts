import assert from 'node:assert/strict';
import fc from 'fast-check';
import { baselineTests, reportViolations } from '../../../../src/services/gate/guard/report-violations';
import type { Profile } from '../../../../src/services/gate/profiles/profile-types';
import type { CheckResult, TestResult } from '../../../../src/shared/gate';
import { SOURCE_FILE, sumOf } from '../../../support/gated-project';
import { useGuard } from './fixture';

const profile = { checks: [{ id: 'unit', workdir: '.', report: { format: 'tap', path: 'r' } }] };
const result = (tests: readonly TestResult[], status = 'pass') =>
  ({ checkId: 'unit', status, report: { tests } }) as CheckResult;

function judge(before: readonly TestResult[], after: CheckResult, treeId = 'tree') {
  const tests = baselineTests([result(before, 'fail')]);
  return reportViolations(
    { folder: '.', profile: profile as unknown as Profile, files: [], tests },
    [after],
    treeId,
  );
}

describe('the test reports at the gate', () => {
  const freeze = useGuard();
  const statuses = ['passed', 'failed', 'skipped'] as const;

  it('name exactly the tests that vanished or became skipped', () => {
    const histories = fc.uniqueArray(
      fc.record({
        name: fc.oneof(fc.string(), fc.constant('__proto__')),
        was: fc.constantFrom(...statuses, undefined),
        is: fc.constantFrom('passed' as const, 'skipped' as const, undefined),
      }),
      { selector: ({ name }) => name },
    );
    const property = fc.property(histories, (tests) => {
      const before = tests.flatMap(({ name, was }) => (was ? [{ name, status: was }] : []));
      const after = tests.flatMap(({ name, is }) => (is ? [{ name, status: is }] : []));
      const expected = tests.flatMap(({ name, was, is }) => {
        if (was && !is) return [`testVanished ${name}`];
        return was && was !== 'skipped' && is === 'skipped' ? [`testSkipped ${name}`] : [];
      });
      const found = judge(before, result([...after, { name: '\u00e9', status: 'passed' }]));
      assert.deepEqual(found.map(({ kind, subject }) => `${kind} ${subject}`).sort(), expected.sort());
      assert.deepEqual(judge(before, result(after, 'fail')), []);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('must be there, with a test that ran', () => {
    const flawed: CheckResult[] = [
      result([]),
      result([{ name: 'a', status: 'skipped' }]),
      { ...result([]), report: undefined },
    ];
    for (const after of flawed) {
      const [violation, ...others] = judge([], after);
      assert.deepEqual([violation?.kind, violation?.subject, others], ['report', 'unit', []]);
      assert.notEqual(judge([], after, 'another tree')[0]?.id, violation?.id);
    }
  });

  it('summarize a very long list of lost tests', () => {
    const before = Array.from({ length: 5000 }, (_, index): TestResult => ({
      name: `t${index}`,
      status: 'passed',
    }));
    const listed = judge(before, result(before.slice(0, 1)));
    assert.equal(listed.length, 101);
    assert.equal(listed.at(-1)?.summary, '4,899 more tests are gone from the report of the check "unit".');
  });

  it('show an early exit even in a test file that did not load at the start', async () => {
    const project = await freeze({ files: { [SOURCE_FILE]: 'not JavaScript' } });
    await project.runBaseline();
    project.write({ [SOURCE_FILE]: 'process.exit(0);' });
    assert.ok((await project.verify()).passed);
    assert.match((await project.inspect()).violations[0]?.summary ?? '', /Ended before any of its tests ran/);

    project.write({ [SOURCE_FILE]: sumOf('a + b') });
    await project.verify();
    assert.deepEqual(await project.unmet(), {});
  });

  it('do not count without a baseline run', async () => {
    const project = await freeze({ files: { [SOURCE_FILE]: sumOf('a + b') } });
    await project.verify();
    assert.deepEqual(Object.keys(await project.unmet()), ['test_reports_intact']);
  });
});
