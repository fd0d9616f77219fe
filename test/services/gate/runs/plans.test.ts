import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addsNote, onlySays, plans, rightAttempt, task, writes } from '../../../support/gated-project';
import { errors, exec } from '../../../support/replies';
import { ADDS, assertStopped, lastPrompt, QUICK, useRuns } from '../runs-fixture';

describe('the plan of a run', () => {
  const suite = useRuns({ unsandboxed: true });
  const taskOrder = () =>
    suite.model.requests.flatMap((request) => /^Do this task.*\((.+)\)/.exec(lastPrompt(request))?.[1] ?? []);

  it('comes from a read-only turn, and its tasks run in dependency order', async () => {
    const { project, drive } = await suite.create(QUICK, { templatePath: undefined });
    suite.model.push(
      exec('echo early > early.txt'),
      ...plans(task('late', { depends_on: ['first'] }), task('first')),
      ...onlySays('Done.'),
      ...writes({ 'late.txt': 'late\n' }),
    );
    assertStopped(await drive(), 'passed');
    assert.match(JSON.stringify(suite.model.requests[0]!.body.text.format.schema), /depends_on/);
    assert.ok(!existsSync(join(project.folder, 'early.txt')));
    assert.equal(project.read('late.txt'), 'late\n');
    assert.deepEqual(taskOrder(), ['first', 'late', 'late']);
  });

  it('is the objective if the agent plans nothing, so a green project is left alone and a red one is mended', async () => {
    const green = await suite.create(QUICK, { templatePath: undefined });
    suite.model.push(...plans(), ...onlySays('All is well.'));
    assertStopped(await green.drive(), 'noChange');
    const red = await suite.create(ADDS, { templatePath: undefined });
    suite.model.push(...plans(), ...rightAttempt());
    assertStopped(await red.drive(), 'passed');
  });

  it('fails the run if it is invalid or cyclic or its turn fails, and is requested again', async () => {
    const { drive } = await suite.create(QUICK, { templatePath: undefined });
    const attempts = [
      [onlySays('First I would look around.'), /plan is not valid/],
      [plans(task('a', { depends_on: ['b'] }), task('b', { depends_on: ['a'] })), /not valid.*a.*b/],
      [[errors.spendLimit()], /turn failed/],
    ] as const;
    for (const [turn, message] of attempts) {
      suite.model.push(...turn);
      const run = await drive();
      assertStopped(run, 'failed', message);
      assert.deepEqual([run.status, run.tasks], ['PLANNING', []]);
    }
    suite.model.push(...plans(task('a')), ...addsNote());
    assertStopped(await drive(), 'passed');
  });

  it('can be edited first, and no longer once a task has begun', async () => {
    const { id, drive } = await suite.create(QUICK, { templatePath: undefined, planOnly: true });
    suite.model.push(...plans(task('a'), task('b')));
    const planned = await drive();
    assertStopped(planned, 'planned');
    const [a, b] = [planned.tasks[0]!, planned.tasks[1]!];
    await assert.rejects(suite.runs.setPlan(id, [{ ...a, dependsOn: ['a'] }]), { name: 'InputError' });
    await assert.rejects(suite.runs.setPlan(id, []), { name: 'InputError' });
    await suite.runs.setPlan(id, [b, a]);

    suite.model.push(...onlySays('Done.'), errors.spendLimit());
    assertStopped(await drive(), 'failed');
    assert.deepEqual(taskOrder(), ['b', 'a']);
    await assert.rejects(suite.runs.setPlan(id, [a]), /a task has begun/);
  });

  it('is still all that is wanted after a resume, if the run stopped before it had one', async () => {
    const { drive, reopen } = await suite.create(QUICK, { templatePath: undefined, planOnly: true });
    suite.model.push(errors.spendLimit(), ...plans(task('a')));
    assertStopped(await drive(), 'failed');
    await reopen();
    assertStopped(await drive(), 'planned');
  });

  it('can be made without a run', async () => {
    const request = { folder: suite.fixture.workspace, objective: 'Tidy up' };
    suite.model.push(...plans(task('tidy')), errors.spendLimit());
    assert.partialDeepStrictEqual(await suite.runs.plan(request), [{ id: 'tidy' }]);
    await assert.rejects(suite.runs.plan(request), {
      kind: 'failed',
      message: /^The agent’s turn failed(?!.*the run)/,
    });
    assert.deepEqual(await suite.runs.list([request.folder]), []);
  });
});
