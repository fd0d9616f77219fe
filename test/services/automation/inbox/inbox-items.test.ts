import assert from 'node:assert/strict';
import { inboxLines } from '../../../../src/cli/output/inbox-text';
import { inboxItems, type InboxState } from '../../../../src/services/automation/inbox/inbox-items';
import type { AttemptGroup } from '../../../../src/shared/attempts';
import { COULD_NOT_START, QUEUE_BEING_EDITED, TARGET_ARCHIVED } from '../../../../src/shared/monitor-text';
import type { DeliveryStatus } from '../../../../src/shared/monitors';
import type { PendingApproval } from '../../../../src/shared/prompts';
import type { Schedule } from '../../../../src/shared/schedules';
import { sampleRun } from '../../../support/sample-run';
import { inboxState, stoppedRun } from './fixture';

const items = (parts: Partial<InboxState>) => inboxItems(inboxState(parts));
const kinds = (parts: Partial<InboxState>) => items(parts).map(({ kind }) => kind);

const target = { kind: 'work', work: { access: 'default' }, maxConcurrent: 1 } as const;
const schedule: Schedule = {
  ...{ id: 's1', name: 'Nightly', folder: '/shop', prompt: 'Repair', target, owner: 'Service' },
  when: { kind: 'daily', time: '03:00' },
  status: 'active',
};
const monitor: InboxState['monitors'][number] = {
  ...{ id: 'm1', name: 'Errors', folder: '/shop', instruction: 'Fix it', target, mode: 'auto' },
  ...{ paused: false, state: 'watching', backlog: 0, retrying: 0, failed: 0, deliveries: [] },
  source: { kind: 'webhook', port: 1 },
};
const approval: PendingApproval = {
  ...{ id: 'a1', conversationId: 'c1', folder: '/shop', title: 'Errors: a line of the log', at: 1 },
  prompt: { kind: 'command', id: 'p', command: `${'x'.repeat(2000)}\nrm it`, decisions: [], grants: [] },
};

describe('the items of the inbox', () => {
  it('lists each run that waits, the most urgent first, and none that works or that a person stopped', () => {
    const runs = [
      ...(['failed', 'planned', 'needsPerson', 'blocked', 'held', 'stopped'] as const).map((kind) =>
        stoppedRun(kind, { id: kind }),
      ),
      sampleRun({ id: 'passed' }),
      sampleRun({ id: 'driven', status: 'FIXING', halt: undefined, ownerLabel: 'A window' }),
      sampleRun({ id: 'new', status: 'PLANNING', halt: undefined }),
    ];
    assert.deepEqual(kinds({ runs }), ['held', 'blocked', 'needs_person', 'planned', 'result', 'failed']);
    assert.ok(items({ runs }).every(({ actions }) => actions.includes('run.abandon')));
  });

  it('keeps an id while a run waits, and gives a new one when it stops anew', () => {
    const idAt = (at: number, updatedAt: number) =>
      items({ runs: [stoppedRun('held', { halt: { kind: 'held', message: '', at }, updatedAt })] })[0]!.id;
    assert.equal(idAt(5, 5), idAt(5, 9));
    assert.equal(idAt(100, 5), idAt(200, 5));
    assert.notEqual(idAt(5, 5), idAt(9, 9));
  });

  it('has one item for a run and its approval, and prints all of the request above its command', () => {
    const run = sampleRun({
      status: 'FIXING',
      halt: undefined,
      ownerLabel: 'A window',
      conversationId: 'c1',
    });
    const listed = items({ runs: [run], approvals: [approval] });
    assert.partialDeepStrictEqual(listed, [{ id: 'a1', kind: 'approval', title: 'discount' }]);
    assert.equal(listed.length, 1);
    assert.match(inboxLines(listed).join('\n'), /x{2000}\n +\| +rm it\n +wheelhouse approve a1\n/);
  });

  it('has one item for a group of attempts, which offers its winner', () => {
    const attempt = { groupId: 'g1', number: 1 };
    const runs = [sampleRun({ attempt }), stoppedRun('held', { id: 'run-2', attempt })];
    const group: AttemptGroup = {
      ...{ id: 'g1', name: 'discount', objective: '', folder: '/shop', commit: '', message: 'It won.' },
      ...{ status: 'won', winnerId: 'run-1', attempts: [], parallel: 2, isOverBudget: false },
      ...{ budget: {}, used: { tokens: 0, seconds: 0 }, createdAt: 1, updatedAt: 2 },
    };
    assert.deepEqual(kinds({ runs, groups: [group] }), ['attempts']);
    assert.match(inboxLines(items({ groups: [group] })).join('\n'), /wheelhouse branch --task-name run-1/);
  });

  it('leaves a schedule’s or a monitor’s gated run to that run’s item', () => {
    const ended = { id: 'r', message: 'It went wrong.', status: 'needsPerson' } as const;
    const withRun = (runId?: string) => ({
      schedules: [{ ...schedule, lastRun: { ...ended, startedAt: 1, runId } }],
      monitors: [{ ...monitor, failed: 1, deliveries: [{ ...ended, at: 1, events: 1, title: '', runId }] }],
    });
    assert.deepEqual(kinds({ ...withRun('run-1'), runs: [stoppedRun('held')] }), ['held']);
    assert.deepEqual(kinds(withRun()), ['monitor', 'schedule']);
    assert.deepEqual(kinds({ schedules: [schedule], monitors: [monitor] }), []);
  });

  it('leaves out a run that its schedule will retry, unless no process runs the schedule', () => {
    const halt = { kind: 'failed', message: 'The model is down.', outage: true, at: 2 } as const;
    const runs = [stoppedRun('failed', { halt, startedBy: 's1' })];
    const state = { runs, openJobs: [{ owner: 's1', runId: 'run-1' }] };
    assert.deepEqual(kinds({ ...state, schedules: [schedule] }), []);
    assert.deepEqual(kinds({ ...state, schedules: [{ ...schedule, owner: undefined }] }), ['failed']);
  });

  it('keeps one item for a monitor whose events wait until a person acts', () => {
    const ids = (more: Partial<typeof monitor>) =>
      items({ monitors: [{ ...monitor, ...more }] }).map(({ id }) => id);
    const failing = ids({ state: 'failing', lastError: { message: COULD_NOT_START, at: 1 } });
    assert.equal(failing.length, 1);
    for (const detail of [`${COULD_NOT_START} No network.`, TARGET_ARCHIVED, QUEUE_BEING_EDITED])
      assert.deepEqual(ids({ state: 'waiting', detail }), failing);
    assert.deepEqual(ids({ state: 'waiting', detail: 'A turn is running.' }), []);
  });

  it('lists work that waits for the model, unless that is for a quota that resets', () => {
    const waiting = (waitsForQuota: boolean): Partial<InboxState> => {
      const waits = { waitsForModel: true, waitsForQuota };
      const lastRun = { id: 'r', startedAt: 1, status: 'running', message: 'Down.', ...waits } as const;
      return {
        monitors: [{ ...monitor, state: 'waiting', detail: 'Down.', ...waits }],
        schedules: [{ ...schedule, lastRun }],
      };
    };
    assert.deepEqual([kinds(waiting(false)), kinds(waiting(true))], [['monitor', 'schedule'], []]);
  });

  it('lists a monitor or schedule whose conversation was cut off with its process', () => {
    const withJobs = (job: { isCutOff: boolean; runId?: string }) =>
      kinds({
        monitors: [{ ...monitor, state: 'unattended' }],
        schedules: [{ ...schedule, owner: undefined }],
        openJobs: ['m1', 's1'].map((owner) => ({ owner, ...job })),
      });
    assert.deepEqual(withJobs({ isCutOff: true }), ['monitor', 'schedule']);
    assert.deepEqual(withJobs({ isCutOff: false }), []);
    assert.deepEqual(withJobs({ isCutOff: true, runId: 'run-1' }), []);
  });

  it('has one item for a job that left half of a change, and never calls that ready', () => {
    const worktree = { name: 'fix', path: '/trees/fix' };
    const left = (owner: string) => [{ ...approval, jobId: 'j', owner, worktree, isUnfinished: true }];
    const ofMonitor = (status: DeliveryStatus) => {
      const deliveries = [{ id: 'j', workId: 'j', at: 1, events: 1, title: '', status }];
      return kinds({ worktrees: left('m1'), monitors: [{ ...monitor, deliveries }] });
    };
    const ofSchedule = (status: 'failed' | 'stopped') => {
      const lastRun = { id: 'j', startedAt: 1, status, message: 'It ended.' };
      return kinds({ worktrees: left('s1'), schedules: [{ ...schedule, lastRun }] });
    };
    assert.deepEqual([ofMonitor('stopped'), ofMonitor('handled')], [['monitor'], ['worktree']]);
    assert.deepEqual([ofSchedule('failed'), ofSchedule('stopped')], [['schedule'], ['interrupted']]);
  });

  it('gives out no title of an event’s conversation after its job has ended', () => {
    assert.equal(items({ approvals: [{ ...approval, isFromEvent: true }] })[0]!.publicTitle, '');
  });

  it('gives out a monitor’s name in place of a title that quotes its event', () => {
    const listed = items({
      monitors: [monitor],
      approvals: [approval],
      openJobs: [{ owner: 'm1', conversationId: 'c1' }],
      runs: [stoppedRun('failed', { name: approval.title, startedBy: 'm1' })],
      worktrees: [{ ...approval, jobId: 'j', owner: 'm1', worktree: { name: 'fix', path: '/trees/fix' } }],
    });
    assert.deepEqual(
      listed.map(({ publicTitle }) => publicTitle),
      ['Errors', 'Errors', 'Errors'],
    );
  });
});
