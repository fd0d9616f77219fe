// @slow
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { formatDateTime } from '../../../../src/shared/recurrence-text';
import { DEFAULT_MODEL } from '../../../support/codex-home';
import * as gated from '../../../support/gated-project';
import { reportsBlocker, rightAttempt, sumOf, writes } from '../../../support/gated-project';
import { call, errors, escalatedExec, gate, httpError, usage } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { ADDS, assertStopped, lastPrompt, QUICK, runWhen, useRuns } from '../runs-fixture';

const attempt = (expression: string) => writes({ [gated.SOURCE_FILE]: sumOf(expression) });

describe('a run stops', () => {
  const suite = useRuns({ unsandboxed: true }, DEFAULT_MODEL);

  it('after four rounds, and a resume allows four more', async () => {
    const { drive } = await suite.create(ADDS);
    suite.model.push(...['1', '2', '3', '4', '6'].flatMap(attempt), ...rightAttempt());
    assertStopped(await drive(), 'failed', /after 4 rounds, the limit/);
    assert.equal(suite.model.requests.length, 8);
    const run = await drive();
    assertStopped(run, 'passed');
    assert.deepEqual([run.used.loops, run.limits.loops], [6, 8]);
  });

  it('at its limit on tokens, in the middle of a turn', async () => {
    const { drive } = await suite.create(QUICK, { limits: { tokens: 1000 } });
    suite.model.push([call('unknown', {}), usage(1500, 0)], [gate().step]);
    assertStopped(await drive(), 'failed', /used 1,500 tokens, and its limit is 1,000/);
  });

  for (const [limit, message] of [
    ['turnSeconds', /A turn of the agent reached its time limit/],
    ['totalSeconds', /The run reached its time limit/],
  ] as const) {
    it(`at its limit on ${limit}`, async () => {
      const { drive } = await suite.create(QUICK, { limits: { [limit]: 0.5 } });
      suite.model.push([gate().step]);
      const run = await drive();
      assertStopped(run, 'failed', message);
      assert.ok(run.used.seconds >= 0.45);
    });
  }

  it('when its quota resets after its time limit, and a resume goes on', async () => {
    const { drive } = await suite.create(QUICK, { limits: { totalSeconds: 600 } });
    const resetsAt = Math.floor(Date.now() / 60_000) * 60 + 3600;
    suite.model.push(errors.usageLimit(resetsAt), ...gated.addsNote());
    assertStopped(await drive(), 'failed', new RegExp(`out of quota.*${formatDateTime(resetsAt * 1000)}`));
    assertStopped(await drive(), 'passed');
  });

  it('when Codex dies in a turn, and a resume retries the task', async () => {
    const { drive } = await suite.create(QUICK);
    suite.model.push([suite.window.killCodex, gate().step], ...gated.addsNote());
    assert.partialDeepStrictEqual(await drive(), { status: 'IMPLEMENTING', tasks: [{ status: 'running' }] });
    assertStopped(await drive(), 'passed');
    assert.match(lastPrompt(suite.model.requests[1]!), /cut short/);
  });

  it('when the provider refuses, whose words are its step while Codex retries', async () => {
    const retried = gate();
    const refusal = httpError(402, { message: 'No credit.' });
    suite.fixture.configure({ model: DEFAULT_MODEL, retries: 1 });
    suite.model.push(refusal, () => retried.step().then(() => refusal));
    const { id, drive } = await suite.create(QUICK);
    const driven = drive();
    await runWhen(suite.runs, id, ({ step }) => /No credit\. Codex tries again/.test(step ?? ''));
    suite.fixture.configure({ model: DEFAULT_MODEL });
    retried.open();
    assertStopped(await driven, 'failed', /asks for payment\. .*\(HTTP 402\): No credit\. Add credit/);
  });

  it('at an approval that nobody can answer', async () => {
    const { drive } = await suite.create(QUICK);
    suite.model.push(escalatedExec('echo hello'));
    assertStopped(await drive({ onApproval: 'stop' }), 'needsPerson', /approval to run.*echo hello/);
  });

  it('when the agent reports a blocker in its very first turn, until a person unblocks it', async () => {
    const { id, drive } = await suite.create(QUICK, { templatePath: undefined });
    suite.model.push(call('report_blocker', { kind: 'other' }), ...reportsBlocker('No key', 'wrong_test'));
    const run = await drive();
    assertStopped(run, 'blocked', /a test is wrong: No key\. Next: Have a look/);
    assert.partialDeepStrictEqual(run.blockers, [{ raisedBy: 'agent', evidence: 'See the log.' }]);
    assert.match(JSON.stringify(suite.model.requests[1]!.body.input), /Nothing was reported/);
    assertStopped(await drive(), 'blocked');

    await assert.rejects(suite.runs.unblock(id, { nextStatus: 'FINISHED' }), /not FINISHED/);
    assert.equal((await suite.runs.unblock(id)).status, 'PLANNING');
    suite.model.push(...gated.plans(gated.FIX_TASK), ...reportsBlocker('Still no key'));
    assert.partialDeepStrictEqual(await drive(), { tasks: [{ status: 'running' }] });

    await suite.runs.unblock(id);
    suite.model.push(...gated.addsNote());
    assertStopped(await drive(), 'passed');
    assert.match(lastPrompt(suite.model.requests.at(-1)!), /a person has unblocked it/);
  });

  it('when the user blocks it during a turn, until every blocker is resolved', async () => {
    const { id, drive } = await suite.create(QUICK);
    const turn = gate();
    suite.model.push([turn.step], ...gated.addsNote());
    const driving = drive();
    await turn.reached;
    await suite.runs.block(id, { reason: 'Wait' });
    assertStopped(await driving, 'blocked', /Wait/);

    await suite.runs.block(id, { reason: 'Ask first' });
    assertStopped(await suite.runs.unblock(id, { reason: 'wait' }), 'blocked', /Ask first/);
    assert.equal((await suite.runs.close(id)).status, 'BLOCKED_EXTERNAL');
    await suite.runs.unblock(id);
    assertStopped(await drive(), 'passed');
  });

  it('as passed, without a turn for a flaky check, which proves nothing', async () => {
    const folder = tempDir();
    const counter = JSON.stringify(join(folder, 'counter'));
    const thirdTime = `fs.appendFileSync(${counter}, 'x'); assert.ok(fs.statSync(${counter}).size > 2)`;
    const checks = [
      ...QUICK.checks,
      { id: 'moody', command: ['node', '-e', thirdTime], sandbox: { write: [folder] } },
    ];
    const { drive } = await suite.create({ checks });
    suite.model.push(...gated.addsNote());
    const run = await drive();
    assertStopped(run, 'passed', /unproved/);
    assert.deepEqual([run.used.loops, run.failures], [1, []]);
    assert.partialDeepStrictEqual(run.checks, [{ flaky: false }, { id: 'moody', flaky: true }]);
  });
});
