// @slow
// The small version of `npm run soak:schedules`.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEPT_RESULTS } from '../../../../src/services/automation/jobs/job-cleanup';
import { JobStore } from '../../../../src/services/automation/jobs';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { scheduleError } from '../../../../src/shared/schedules';
import { createManyRuns } from '../../../soak/many-runs';
import { writeFiles } from '../../../support/codex-fixture';
import { git } from '../../../support/git';
import { waitForSchedule } from './fixture';

describe('what scheduled runs leave behind @long', () => {
  let many: Awaited<ReturnType<typeof createManyRuns>>;

  before(async () => {
    many = await createManyRuns([
      'unchanged',
      'passed',
      'branched',
      'failedInCheckout',
      'held',
      'plainUnchanged',
      'plainChanged',
    ]);
  });
  after(() => many.close());

  it('is bounded, and what a newer run has replaced can be restored', async () => {
    const { runs, conversations, checkouts } = many.service;
    const oldest = await many.run('plainChanged');
    for (const kind of [
      'plainChanged',
      'plainChanged',
      'plainChanged',
      'plainUnchanged',
      'unchanged',
    ] as const)
      await many.run(kind);
    const stale = [await many.run('held'), await many.run('failedInCheckout')];
    await many.run('held');
    await many.run('failedInCheckout');
    const { message } = await many.run('branched');
    await many.assertBounded();

    const branch = git(many.project.folder, 'branch', '--list', 'nightly-*', '--format=%(refname:short)');
    assert.match(branch, /^nightly-\d{4}-\d\d-\d\d-[0-9a-f]{6}$/);
    assert.ok(message!.endsWith(`Branch: ${branch}`), message);
    for (const { runId } of stale) assert.equal((await runs.get(runId!))!.halt!.kind, 'abandoned');
    const { folder } = conversations.get(oldest.conversationId!)!.state;
    await checkouts.worktrees.restore(checkouts.worktrees.containing(folder)!);
    assert.equal(readFileSync(join(folder, 'NOTES.md'), 'utf8'), 'Run 1\n');
  });

  it('stays if a person has edited it, or has gone on with another run there', async () => {
    const { runs } = many.service;
    const [edited, continued, untouched] = [await pass(), await pass(), await pass()];
    writeFiles(edited.folder, { 'NOTES.md': 'Mine\n' });
    await runs.reopen({ folder: continued.folder, name: continued.name, prompt: 'More.' });
    for (let newer = 0; newer < KEPT_RESULTS; newer++) await pass();
    assert.deepEqual(
      [edited, continued, untouched].map(({ folder }) => existsSync(folder)),
      [true, true, false],
    );

    async function pass() {
      return (await runs.get((await many.run('passed')).runId!))!;
    }
  });

  it('stays if a job of version 0.1 has left it', async () => {
    const { jobs, codex, checkouts } = many.service;
    const { jobId, worktree } = jobs.listChangedWorktrees().at(-1)!;
    const database = openDatabase(join(many.fixture.dataDir, 'wheelhouse.db'), MIGRATIONS);
    new JobStore(database, codex.home).update(jobId, () => ({ isBounded: undefined }));
    database.close();
    await jobs.discard(jobId);
    await many.run('plainChanged');
    assert.equal(checkouts.worktrees.containing(worktree.path)!.state, 'ready');
  });

  it('stops being the schedule’s trouble once a person has accepted or abandoned it', async () => {
    const { runs, results, schedules } = many.service;
    const [held, failed] = [
      await schedules.get(many.ids.get('held')!),
      await schedules.get(many.ids.get('failedInCheckout')!),
    ];
    assert.ok(scheduleError(held) && scheduleError(failed));

    const { id, breaches } = (await runs.get(held.lastRun!.runId!))!;
    await runs.decide(
      id,
      breaches.map((each) => each.id),
      'accept',
    );
    await results.drive(id);
    const accepted = await waitForSchedule(
      many.service,
      held.id,
      ({ lastRun }) => lastRun?.status === 'done',
    );
    assert.equal(scheduleError(accepted), undefined);

    await runs.abandon(failed.lastRun!.runId!);
    const abandoned = await schedules.get(failed.id);
    assert.partialDeepStrictEqual(abandoned.lastRun, { status: 'failed', isAbandoned: true });
    assert.equal(scheduleError(abandoned), undefined);
  });
});
