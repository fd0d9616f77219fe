import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { gatePasses } from '../../../src/services/gate/conditions';
import { isInside } from '../../../src/services/platform/files/paths';
import { addsNote, rightAttempt, writeGatedProject, wrongAttempt } from '../../support/gated-project';
import { tempDir } from '../../support/temp';
import { assertStopped, lastPrompt, QUICK, untrusted, useRuns } from './runs-fixture';

describe('gated runs', () => {
  const suite = useRuns();

  it('reworks a wrong attempt in the same conversation, and finishes when the gate passes', async () => {
    const context = `The nightly build failed.${Array.from({ length: 5000 }, (_, at) => `${at}项目😀😀😀`).join('')}`;
    const { id, drive } = await suite.create({}, { prompt: 'Keep it short.', context });
    const statuses: string[] = [];
    const stopKinds: string[] = [];
    const listening = [
      suite.runs.onChange(async () => statuses.push((await suite.runs.get(id))!.status)),
      suite.runs.onStopped(({ halt }) => stopKinds.push(halt.kind)),
    ];
    suite.model.push(...wrongAttempt(), ...rightAttempt());

    const run = await drive();
    for (const listener of listening) listener.dispose();

    assertStopped(run, 'passed');
    assert.ok(gatePasses(run.gate));
    assert.deepEqual(stopKinds, ['passed']);
    assert.deepEqual(
      [...new Set(statuses)],
      ['PLANNING', 'IMPLEMENTING', 'VERIFYING', 'FIXING', 'REVERIFYING', 'READY_TO_FINISH', 'FINISHED'],
    );
    assert.partialDeepStrictEqual(run, {
      tasks: [{ id: 'fix-sum', status: 'done', verified: true }],
      checks: [{ id: 'test', status: 'pass', flaky: false }],
      failures: [{ kind: 'check', checkId: 'test', status: 'resolved' }],
      outputs: [{ taskId: 'fix-sum', content: 'The sum is fixed.' }, { content: 'Now it adds.' }],
      used: { loops: 2, tokens: 440 },
    });
    const { logPath } = run.checks[0]!.last!;
    assert.ok(isInside(suite.fixture.dataDir, logPath));
    assert.match(readFileSync(logPath, 'utf8'), /adds two numbers/);

    assert.equal(suite.window.conversations.get(run.conversationId!)?.state.title, 'sum');

    const [first, , rework] = suite.model.requests;
    assert.match(lastPrompt(first!), /Fix the sum[^]*Make the sum right[^]*Keep it short/);
    assert.ok(untrusted(first!).replaceAll('\n', '').includes(context), 'all of a long context, in order');
    assert.doesNotMatch(lastPrompt(first!), /nightly build/);
    assert.match(JSON.stringify(rework!.body.input), /The sum is fixed/);
    assert.match(untrusted(rework!), /6 !== 5/);
    assert.doesNotMatch(lastPrompt(rework!), /6 !== 5/);
  });

  it('finishes though an optional check fails', async () => {
    const checks = [
      ...QUICK.checks,
      { id: 'extra', required: false, command: ['node', '-e', 'process.exit(1)'] },
    ];
    const { drive } = await suite.create({ checks });
    suite.model.push(...addsNote());
    const run = await drive();
    assertStopped(run, 'passed');
    assert.deepEqual([run.checks.map(({ status }) => status), run.failures], [['pass', 'fail'], []]);
  });

  it('removes the month-old logs of closed runs when another starts', async () => {
    const open = await suite.create(QUICK);
    const logs = join(suite.fixture.dataDir, 'run-logs');
    const ages = { [open.id]: 31, 'run-old': 31, 'run-recent': 29 };
    for (const [id, days] of Object.entries(ages)) {
      const time = new Date(Date.now() - days * 24 * 60 * 60 * 1000);
      mkdirSync(join(logs, id, 'round-1'), { recursive: true });
      utimesSync(join(logs, id), time, time);
    }
    await suite.create(QUICK);
    assert.deepEqual(
      Object.keys(ages).filter((id) => existsSync(join(logs, id))),
      [open.id, 'run-recent'],
    );
  });

  it('refuses a bad request with the reason, and stores nothing', async () => {
    const project = writeGatedProject(tempDir());
    const refusals = [
      [{ objective: ' ' }, /objective is empty/],
      [{ prompt: 'x'.repeat(500_001) }, /limit is 500,000/],
      [{ limits: { loops: 0 } }, /limit on loops/],
      [{ limits: { turnSeconds: NaN } }, /seconds for a turn/],
      [{ folder: project.profilePath }, /no folder/],
    ] as const;
    for (const [more, message] of refusals)
      await assert.rejects(suite.runs.create(project.request(more)), { name: 'InputError', message });
    assert.deepEqual(await suite.runs.list([project.folder]), []);
  });
});
