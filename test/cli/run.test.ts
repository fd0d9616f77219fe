import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as project from '../support/gated-project';
import { text } from '../support/replies';
import { createCli, findOldNode, installRtk, type Cli } from './fixture';

const { PROFILE_FILE, SOURCE_FILE, TEMPLATE_FILE, TEST_FILE } = project;
const { plans, rightAttempt, sumOf, task, writeGatedProject, writes, wrongAttempt } = project;
const RUN = ['run', '--task-name', 'sum', '--objective', 'Make the sum right', '--tasks', TEMPLATE_FILE];

describe('gated runs on the command line', function () {
  this.timeout(90_000);
  let cli: Cli;
  let files: project.GatedProject;
  beforeEach(async () => {
    cli = await createCli();
    files = writeGatedProject(cli.workspace, { unsandboxed: true });
  });
  afterEach(() => cli.close());

  const sent = (index: number) => JSON.stringify(cli.model.requests.at(index)?.body.input);

  it('reworks a wrong first attempt until the gate is green, and reports on it', async () => {
    cli.model.push(...wrongAttempt(), ...rightAttempt());
    const args = [...RUN, '--prompt', '- Keep it short', '--profile', PROFILE_FILE];
    const { stdout, stderr } = await cli.exits(0, args, { node: findOldNode() });

    assert.match(stderr, /BASELINE[^]*IMPLEMENTING[^]*Codex edits: src.sum\.js/);
    assert.match(stderr, /VERIFYING[^]*FAIL {2}test[^]*FIXING[^]*REVERIFYING[^]*PASS {2}test/);
    assert.match(stdout, /^sum: FINISHED[^]*The gate passes/);
    assert.equal(files.read(SOURCE_FILE), sumOf('a + b'));
    assert.match(sent(0), /- Keep it short/);
    assert.match(sent(-1), /adds two numbers/);

    const run = await cli.json(0, []);
    assert.deepEqual(
      [run.task_name, run.status, run.outcome, run.gate.passed],
      ['sum', 'FINISHED', 'passed', true],
    );
    assert.deepEqual(await cli.json(0, ['assignments']), [{ owner: 'worker-agent', tasks: run.tasks }]);
    assert.match((await cli.exits(0, ['tasks'])).stdout, /fix-sum: Fix the sum \[verified\]/);
    assert.match((await cli.exits(0, ['outputs', '-Detailed'])).stdout, /The sum is fixed[^]*Now it adds/);
    assert.match((await cli.exits(0, ['report'])).stdout, /^## Gated run: sum/);
    assert.deepEqual(await cli.json(0, ['gate']), run.gate);
    assert.equal((await cli.json(0, ['outputs'])).at(-1).content, 'Now it adds.');

    files.write({ [SOURCE_FILE]: sumOf('0') });
    assert.match((await cli.exits(1, ['gate'])).stdout, /NO {3}The checks passed on the present files/);
    assert.equal((await cli.json(0, ['status'])).gate.passed, false);
    for (const command of ['status', 'report', 'task-history']) {
      const { stdout } = await cli.exits(0, [command]);
      assert.match(stdout, /outdated[^]*Files have changed since the gate passed: src\/sum\.js\./i);
      assert.doesNotMatch(stdout, /\(passed\)|\*\*Passed|is green|gate passes/);
    }
    assert.match((await cli.exits(0, ['tasks'])).stdout, /\(outdated\)[^]*\[verified earlier\]/);
    const changed = { state: 'changed', changed_files: [SOURCE_FILE], reason: null };
    for (const each of [await cli.json(0, ['status']), ...(await cli.json(0, ['task-history']))])
      assert.deepEqual([each.gate.passed, each.since_pass], [false, changed]);

    files.write({ [SOURCE_FILE]: sumOf('a + b') });
    assert.deepEqual(await cli.json(0, ['task-history']), [run]);
  });

  it('prints a reply’s markers as Markdown, and leaves them in JSON @long', async () => {
    const reply = 'It adds.【F:src/sum.js†L1】';
    cli.model.push(...writes({ [SOURCE_FILE]: sumOf('a + b') }, reply));
    const shown = [(await cli.exits(0, [...RUN, '--profile', PROFILE_FILE])).stderr];
    for (const args of [['outputs'], ['outputs', '-Detailed'], ['report']])
      shown.push((await cli.exits(0, args)).stdout);
    for (const each of shown) assert.match(each, /It adds\. \[sum\.js:1\]\(src\/sum\.js:1\)/);
    assert.partialDeepStrictEqual(await cli.json(0, ['outputs']), [{ summary: reply, content: reply }]);
  });

  it('takes codex-control’s command line, with a wrapper, a prompt file and a limit', async () => {
    const rtk = installRtk();
    writeFileSync(join(cli.workspace, 'prompt.txt'), '\ufeffFirst 行\r\nSecond\r\n', 'utf16le');
    cli.model.push(...plans(task('one'), task('two')), text('One.'), ...wrongAttempt());
    const line = String.raw`run -TaskName:sum -objective Add -PromptFile .\prompt.txt -MaxLoops 1 -Force
      -CodexTimeoutSec 600 -CodexCommand rtk -PlannerCommand rtk -Model gpt-5.5 -Effort high`;
    const run = await cli.json(1, line.split(/\s+/), { env: rtk.env });

    assert.deepEqual([run.outcome, run.prompt], ['failed', 'First 行\nSecond']);
    assert.deepEqual(run.limits, { loops: 1, turn_seconds: 600, total_seconds: null, tokens: null });
    assert.equal(rtk.noted()[1], 'app-server');
    assert.equal(cli.model.requests.at(-1)?.body.reasoning.effort, 'high');

    cli.model.push(...rightAttempt());
    const resume = ['resume', '-TaskName', 'sum', '-Prompt', 'Use plus', '-MaxLoops', '3'];
    assert.equal((await cli.json(0, resume)).run_id, run.run_id);
    assert.match(sent(-1), /Use plus/);
  });

  it('shows the diff of a changed test, and lets a person reject or accept it', async () => {
    const weakened = project.SUM_TESTS.replace('sum(2, 3), 5', 'sum(2, 3), -1 /* \x1b[8m */');
    cli.model.push(...writes({ [TEST_FILE]: weakened }), ...project.onlySays('It was wrong.'));
    const { stdout, stderr } = await cli.exits(3, RUN);
    assert.match(stderr, /Red at the start.*--allow-existing-failures\n.*adds two numbers\nIMPLEMENTING/);
    assert.match(
      stdout,
      /1 original test fails on the new code: .*adds two numbers\. The agent says: “It was wrong\.”/,
    );
    assert.match(stdout, /\| -test\('adds two numbers'.*5\)\);\n.*\| \+test.*-1 \/\* \\u001b\[8m/);
    await cli.exits(3, ['close']);

    await cli.exits(2, ['reject', 'other.js']);
    await cli.exits(0, ['reject', TEST_FILE, '--reason', 'Multiply instead.']);
    const product = project.SUM_TESTS.replace('3), 5', '3), 6');
    cli.model.push(...writes({ [TEST_FILE]: product, [SOURCE_FILE]: sumOf('a * b') }));
    await cli.exits(3, ['resume']);
    assert.match(JSON.stringify(cli.model.requests.at(-1)!.body), /Multiply instead/);

    assert.match((await cli.exits(0, ['accept'])).stdout, /^Accepted[^]*\+test.*3\), 6/);
    const { gate, evidence } = await cli.json(0, ['resume']);
    assert.partialDeepStrictEqual(gate.accepted, [{ subject: TEST_FILE, by_evidence: false }]);
    assert.equal(evidence.level, 'proved');
  });

  it('exits with 1 if nothing was done, and takes the flags about evidence', async () => {
    files.write({ [SOURCE_FILE]: sumOf('a + b') });
    cli.model.push(...project.onlySays('All done.'), ...project.addsNote());
    const idle = await cli.json(1, RUN);
    assert.partialDeepStrictEqual(idle, {
      outcome: 'no_change',
      tasks: [{ verified: false }],
      gate: { passed: false },
    });
    await cli.exits(1, ['gate']);

    const flags = ['--require-proof', '--no-review', '--allow-existing-failures', '--max-loops', '1'];
    assert.partialDeepStrictEqual(await cli.json(1, [...RUN, ...flags]), {
      ...{ outcome: 'failed', require_proof: true, allow_existing_failures: true },
      evidence: { level: 'unproved', changed_files: [{ path: 'NOTES.md', change: 'added' }] },
    });
  });

  it('gates work done by hand, without Codex', async () => {
    const noCodex = { env: { WHEELHOUSE_CODEX_PATH: '/no/codex' } };
    const exits = (code: number, ...args: string[]) => cli.exits(code, args, noCodex);
    await exits(1, 'gate');
    const started = await exits(0, 'start', '-Objective', 'By hand');
    assert.match(started.stdout, /Next\n {2}wheelhouse verify --task-name .*\n {2}wheelhouse resume /);
    await exits(2, 'start', '-Objective', 'Another');
    const red = await cli.json(1, ['verify'], noCodex);
    assert.deepEqual([red.passed, red.checks[0].status, red.gate.passed], [false, 'fail', false]);

    await exits(0, 'block', '-Reason', 'No licence', '-Evidence', 'HTTP 402', '-NextAction', 'Pay');
    assert.match((await exits(0)).stdout, /BLOCKED_EXTERNAL[^]*No licence[^]*HTTP 402[^]*wheelhouse unblock/);
    await exits(3, 'gate');
    const unblock = ['unblock', '-Reason', 'No licence', '-NextStatus', 'fixing'];
    const { status, blockers } = await cli.json(0, unblock, noCodex);
    assert.deepEqual([status, blockers[0].status, blockers[0].next_action], ['FIXING', 'resolved', 'Pay']);

    files.write({ [SOURCE_FILE]: sumOf('a + b') });
    await exits(0, 'verify');
    await exits(0, 'close');
    assert.match((await exits(0, 'task-history', '-TaskName', 'By hand')).stdout, /By hand: FINISHED/);
  });

  it('plans without a run, and resumes from an edited plan', async () => {
    cli.model.push(...plans(task('one'), task('two')), ...plans(task('one'), task('two')));
    const planned = await cli.exits(0, ['plan', '-Objective', 'Add']);
    assert.match(planned.stdout, /one: Task one[^]*wheelhouse run --objective Add --tasks /);

    const { stdout, stderr } = await cli.exits(3, ['run', '--objective', 'Add', '--plan-only']);
    assert.match(stderr, /^PLANNING\n {2}Codex says: The plan has 2 tasks: Task one; Task two$/m);
    const [, ...next] = /wheelhouse resume .*/.exec(stdout)![0].split(' ');
    const { tasks } = JSON.parse(readFileSync(next.at(-1)!, 'utf8'));
    writeFileSync(next.at(-1)!, JSON.stringify({ tasks: [{ ...tasks[1], title: 'Edited' }] }));
    cli.model.push(...rightAttempt());
    assert.match((await cli.exits(0, next)).stdout, /Tasks\n {2}two: Edited \[verified\]\n\n/);
  });
});
