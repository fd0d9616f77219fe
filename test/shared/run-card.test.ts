import assert from 'node:assert/strict';
import type { StopReason, Run } from '../../src/shared/gate';
import { runCard } from '../../src/shared/run-card';
import { sampleRun } from '../support/sample-run';

const reason = (kind: StopReason['kind']): StopReason => ({ kind, message: 'Why.', at: 1 });
const untouched = sampleRun().tasks.map((task) => ({ ...task, status: 'pending', verified: false }) as const);
const change = { id: 'b', kind: 'changed', subject: 'a.test.js', summary: 'It changed.' } as const;

describe('the card of a run', () => {
  const cases: [Partial<Run>, label: string, stage: string, firstAction: string][] = [
    [{}, 'Passed', 'Gate', 'openReport'],
    [{ status: 'REVERIFYING', halt: undefined, ownerLabel: 'shop' }, 'Verifying again', 'Fix', 'stop'],
    [{ status: 'IMPLEMENTING', halt: reason('planned'), tasks: untouched }, 'Planned', 'Plan', 'resume'],
    [{ status: 'FIXING', halt: reason('failed') }, 'Failed', 'Fix', 'resume'],
    [{ status: 'READY_TO_FINISH', halt: reason('held'), breaches: [change] }, 'Held', 'Gate', 'showBreaches'],
    [{ status: 'READY_TO_FINISH', halt: undefined }, 'Ready to finish', 'Gate', 'close'],
    [{ status: 'BLOCKED_EXTERNAL', halt: reason('blocked') }, 'Blocked', 'Fix', 'unblock'],
    [{ status: 'SUPERSEDED', halt: reason('stopped') }, 'Superseded', 'Fix', 'openReport'],
  ];
  for (const [changes, label, stage, firstAction] of cases) {
    it(`offers ${firstAction} when it says "${label}"`, () => {
      const card = runCard(sampleRun(changes));
      const current = card.stages.filter(({ isCurrent }) => isCurrent).map(({ name }) => name);
      assert.deepEqual([card.label, current, card.actions[0]], [label, [stage], firstAction]);
    });
  }

  it('shows the verification as failed while its failure is being fixed', () => {
    const checks = sampleRun().checks.map((check) => ({ ...check, status: 'fail' }) as const);
    const { stages } = runCard(sampleRun({ status: 'FIXING', halt: undefined, ownerLabel: 'shop', checks }));
    assert.deepEqual(
      stages.map(({ tone }) => tone),
      ['good', 'good', 'bad', 'running', 'pending'],
    );
  });

  it('offers to edit a plan only until a task has begun', () => {
    const stopped = { status: 'IMPLEMENTING', halt: reason('stopped') } as const;
    assert.ok(runCard(sampleRun({ ...stopped, tasks: untouched })).actions.includes('editPlan'));
    assert.ok(!runCard(sampleRun(stopped)).actions.includes('editPlan'));
  });

  it('does not show work as running once its process has ended', () => {
    const checks = sampleRun().checks.map((check) => ({ ...check, status: 'running' }) as const);
    const card = runCard(sampleRun({ status: 'VERIFYING', halt: reason('stopped'), checks }));
    assert.equal(card.checks[0]?.label, 'interrupted');
  });
});
