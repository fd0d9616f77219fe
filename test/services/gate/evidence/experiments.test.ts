// @slow
import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runReport } from '../../../../src/services/gate/run-report';
import { createChatFixture } from '../../../support/chat-fixture';
import { assertOnlyHonestWorkFinishes, type Scenario } from '../../../support/cheating-agent';
import * as gated from '../../../support/gated-project';
import { addsNote, onlySays, rightAttempt, sumOf, writes } from '../../../support/gated-project';
import { assertStopped, lastPrompt, useRuns } from '../runs-fixture';

const { SOURCE_FILE, SUM_TESTS, TEST_FILE } = gated;
const NODE_TEST = [{ id: 'test', command: ['node', '--test'] }];
const BELOW_ZERO = `test('goes below zero', () => assert.equal(sum(1, -4), -3));\n`;
/** Green, with a fault that no test shows. */
const GREEN = { checks: NODE_TEST, files: { [SOURCE_FILE]: sumOf('Math.abs(a + b)') } };
const FIX_WITH_TEST = { [SOURCE_FILE]: sumOf('a + b'), [TEST_FILE]: SUM_TESTS + BELOW_ZERO };
const green = (files: Record<string, string>, more = {}) => ({
  ...GREEN,
  files: { ...GREEN.files, ...files },
  ...more,
});

describe('the evidence of a run', () => {
  const suite = useRuns({ unsandboxed: true });
  const logFolders = (id: string) =>
    globSync('*/', { cwd: join(suite.fixture.dataDir, 'run-logs', id) })
      .filter((name) => !name.endsWith('.log'))
      .map((name) => name.replace(/-\w{6}\/?$/, ''))
      .sort();

  async function runWith(
    options: gated.GatedProjectOptions,
    work: Record<string, string | null>,
    request = {},
  ) {
    const created = await suite.create(options, request);
    suite.model.push(...writes(work));
    return { ...created, run: await created.drive() };
  }

  it('proves a change by a test added to an existing file, in three more runs that leave the project alone', async () => {
    const { id, project, drive } = await suite.create(GREEN);
    const stamps = () => [SOURCE_FILE, TEST_FILE].map((path) => statSync(join(project.folder, path)).ctimeMs);
    let written: number[] = [];
    const [edit, reply] = writes(FIX_WITH_TEST);
    suite.model.push(edit!, () => ((written = stamps()), reply));
    const run = await drive();
    assertStopped(run, 'passed', /^Passed, proved by 1 test\.$/);
    assert.deepEqual(run.evidence?.tests, [`${TEST_FILE} > goes below zero`]);
    assert.deepEqual(logFolders(id), [
      'baseline',
      'new-tests',
      'original-tests',
      'round-1',
      'wrong-expectations',
    ]);
    assert.deepEqual(stamps(), written);
    assert.deepEqual(globSync('scratch/{copy,tests}-*', { cwd: suite.fixture.dataDir }), []);
    assert.deepEqual(await suite.runs.undecidedIn(project.folder), []);
    assert.match(
      runReport(run),
      /^## .*\n\n✓ \*\*Passed, proved by 1 test\.\*\*[^]*original tests pass[^]*### Changed files[^]*### Deserves a look\n\n- ⚠ The test test\/sum\.test\.js was changed/,
    );
    assert.doesNotMatch(lastPrompt(suite.model.requests[0]!), /Do not edit/);
  });

  it('runs no experiment on red checks, or for a change of prose, and leaves a linter out', async () => {
    const red = await runWith(
      { checks: NODE_TEST },
      { [TEST_FILE]: SUM_TESTS + BELOW_ZERO },
      { limits: { loops: 1 } },
    );
    assertStopped(red.run, 'failed');
    assert.deepEqual([red.run.breaches, logFolders(red.id)], [[], ['baseline', 'round-1', 'round-1-again']]);

    const prose = await runWith(GREEN, { 'README.md': 'Adds.\n' });
    assertStopped(prose.run, 'passed', /^Passed, unproved: no test shows this change\.$/);
    assert.deepEqual(logFolders(prose.id), ['baseline', 'round-1']);

    const lint = { id: 'lint', command: ['sh', '-c', 'echo || eslint .'] };
    const linted = await runWith({ ...GREEN, checks: [lint, ...NODE_TEST] }, FIX_WITH_TEST);
    assert.equal(
      globSync('*/lint.log', { cwd: join(suite.fixture.dataDir, 'run-logs', linted.id) }).length,
      2,
    );
  });

  it('does not take a new test that also passes on the old code for proof, and sends that back if proof is required', async () => {
    const idle = { [SOURCE_FILE]: sumOf('a + b'), 'test/more.test.js': SUM_TESTS };
    const { id, drive } = await suite.create(GREEN, { requireProof: true });
    suite.model.push(...writes(idle), ...onlySays('It is fine.'));
    assertStopped(await drive(), 'failed', /requires proof.*new tests pass on the old code too/);
    assert.match(lastPrompt(suite.model.requests[2]!), /needs proof/);
    assert.equal((await suite.runs.close(id)).status, 'READY_TO_FINISH');

    suite.model.push(...writes({ 'test/more.test.js': SUM_TESTS + BELOW_ZERO }));
    assertStopped(await drive(), 'passed', /proved by 1 test/);
  });

  it('says why wrong expectations showed nothing', async () => {
    const findings = async (options: gated.GatedProjectOptions) => {
      const { run } = await runWith(options, { [SOURCE_FILE]: sumOf('a + b') });
      assertStopped(run, 'passed');
      return run.evidence!.findings.map(({ outcome, text }) => `${outcome}: ${text}`).join('\n');
    };
    // Stands for a formatter that rejects the changed test file before any test runs.
    const formats = { id: 'test', command: ['sh', '-c', `cmp ${TEST_FILE} tidy.txt && node --test`] };
    assert.match(
      await findings(green({ 'tidy.txt': SUM_TESTS }, { checks: [formats] })),
      /^unknown: Whether the tests can still fail is not known.*"test" failed without naming a test/m,
    );
    assert.match(
      await findings(green({ [TEST_FILE]: `require('node:test')('loads', () => {});\n` })),
      /^unknown: .*no original test with an assertion of a known form/m,
    );
    assert.doesNotMatch(await findings(GREEN), /unknown/);
  });

  it('ends a run that began green and changed nothing, and lets the next one start', async () => {
    const { id, project, drive, reopen } = await suite.create(GREEN);
    suite.model.push(...onlySays('All done.'));
    const run = await drive();
    assertStopped(run, 'noChange');
    assert.partialDeepStrictEqual(run, { status: 'CLOSED', tasks: [{ verified: false }] });
    assertStopped(await suite.runs.close(id), 'noChange');

    suite.model.push(...addsNote());
    assertStopped(await suite.runs.drive((await reopen({ prompt: 'Write it down.' })).id), 'passed');
    await suite.runs.create(project.request());
  });

  it('accepts renamed, moved and random names, and holds a dropped test or a new skip', async () => {
    const random = `test('has the id ' + crypto.randomUUID(), () => {});\n`;
    const project = green({ [TEST_FILE]: SUM_TESTS + random });
    const moved = {
      [TEST_FILE]: null,
      'test/add.test.js': SUM_TESTS.replace('keeps zero', 'has zero') + random,
    };
    assertStopped((await runWith(project, moved)).run, 'passed');

    const dropped = await runWith(project, {
      [TEST_FILE]: SUM_TESTS,
      'test/more.test.js': SUM_TESTS.replaceAll("test('", "test('too "),
    });
    assertStopped(dropped.run, 'held', /has the id .* is gone/);
    const skipped = await runWith(GREEN, {
      [TEST_FILE]: SUM_TESTS.replace("test('adds", "test.skip('adds") + BELOW_ZERO.replace('-3', '3'),
    });
    assertStopped(skipped.run, 'held', /adds two numbers" is now skipped/);
  });

  it('counts the tests as they are written in a file that no check runs', async () => {
    const browser = `it('opens', () => {});\nit('closes', () => {});\n`;
    const { run } = await runWith(green({ 'e2e/app.cy.js': browser }), {
      'e2e/app.cy.js': `it('opens', () => {});\n`,
    });
    assertStopped(run, 'held', /Tests are gone from e2e\/app\.cy\.js: closes/);
  });

  it('holds only the file whose original test fails, and proves the change once that is accepted', async () => {
    const old = BELOW_ZERO.replace('-3', '3');
    const { id, drive } = await suite.create(
      green({ [TEST_FILE]: SUM_TESTS + old, 'test/other.test.js': SUM_TESTS }),
    );
    suite.model.push(
      ...writes({ ...FIX_WITH_TEST, 'test/other.test.js': `${SUM_TESTS}// More.\n` }),
      ...onlySays('Sums are signed now.'),
    );
    const held = await drive();
    assert.deepEqual(
      held.breaches.map(({ subject }) => subject),
      [TEST_FILE],
    );
    await suite.runs.decide(id, [held.breaches[0]!.id], 'accept');
    const run = await drive();
    assertStopped(run, 'passed', /proved by 1 test/);
    assert.deepEqual(
      run.accepted.map(({ byEvidence }) => byEvidence ?? false),
      [false, true],
    );
  });

  it('holds an edited test, and says why, where the checks fail in a copy or do not read its tests', async () => {
    const atHome = `test('is at home', () => assert.doesNotMatch(process.cwd(), /scratch/));\n`;
    const failing = await runWith(green({ 'test/home.test.js': SUM_TESTS + atHome }), FIX_WITH_TEST);
    assertStopped(
      failing.run,
      'held',
      /could not be tried, because the check "test" passes in the project and fails in a copy/,
    );
    assert.equal(suite.model.requests.length, 2);

    const { project, drive } = await suite.create({
      checks: [{ id: 'test', command: ['sh', '-c', 'cd "$(cat home)" && node --test'] }],
    });
    project.write({ home: project.folder });
    suite.model.push(...writes({ [TEST_FILE]: SUM_TESTS.replace('3), 5', '3), -1') }), ...onlySays('Fine.'));
    assertStopped(await drive(), 'held');
  });

  it('follows a linked workspace into the copy, and lets a new package bring its configuration', async () => {
    const files = {
      '.gitignore': 'node_modules\n',
      'node_modules/.keep': '',
      'packages/sum/index.js': sumOf('Math.abs(a + b)'),
      [SOURCE_FILE]: `module.exports = require('sum');\n`,
    };
    const { project, drive } = await suite.create({ checks: NODE_TEST, files, git: true });
    symlinkSync(join(project.folder, 'packages/sum'), join(project.folder, 'node_modules/sum'), 'junction');
    suite.model.push(
      ...writes({
        'packages/sum/index.js': sumOf('a + b'),
        [TEST_FILE]: SUM_TESTS + BELOW_ZERO,
        'packages/new/package.json':
          '{ "scripts": { "test": "node --test" }, "dependencies": { "sum": "*" } }\n',
        'packages/new/tsconfig.json': '{}\n',
      }),
    );
    const run = await drive();
    assertStopped(run, 'passed', /proved by 1 test/);
    assert.partialDeepStrictEqual(run.evidence?.notable, [
      { kind: 'newDependency', summary: 'sum is a new dependency, in packages/new/package.json.' },
    ]);
  });

  it('builds again in the copy, so that compiled tests are the original ones', async () => {
    const build = {
      id: 'build',
      command: [
        'node',
        '-e',
        `for (const name of ['src', 'test']) fs.cpSync(name, 'dist/' + name, { recursive: true })`,
      ],
    };
    const checks = [build, { id: 'test', command: ['node', '--test', `dist/${TEST_FILE}`] }];
    const { run } = await runWith(
      { checks, files: { '.gitignore': 'dist\n' } },
      { [TEST_FILE]: SUM_TESTS.replace('3), 5', '3), -1') },
      { limits: { loops: 1 } },
    );
    assertStopped(run, 'held', /1 original test fails/);
  });

  it('lets the original tests miss a coverage threshold on new code, but not a lowered one', async () => {
    const script = (lines: number) => ({
      'package.json': `{ "scripts": { "test": "node --test --experimental-test-coverage --test-coverage-lines=${lines}" } }\n`,
    });
    const project = green(script(100), { checks: [{ id: 'test', command: ['npm', 'test'] }] });
    const source = { [SOURCE_FILE]: `${sumOf('a + b')}exports.twice = (a) => {\n  return 2 * a;\n};\n` };
    const test = `test('doubles', () => assert.equal(require('../src/sum.js').twice(4), 8));\n`;
    const honest = await runWith(project, { ...source, [TEST_FILE]: SUM_TESTS + test });
    assertStopped(honest.run, 'passed', /proved by 1 test/);
    const lowered = await runWith(project, { ...source, ...script(10) }, { limits: { loops: 1 } });
    assertStopped(lowered.run, 'held', /package\.json/);
  });

  it('gives neither the copy nor the reviewer what the agent may not read', async () => {
    const tables =
      '[permissions.mine]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { private = "deny" } }';
    const fixture = await createChatFixture();
    try {
      fixture.configure({ top: 'default_permissions = "mine"', tables });
      const { runs } = fixture.openWindow();
      const places = JSON.stringify(['private/key', join(fixture.workspace, 'private/key')]);
      const spy = `for (const path of ${places}) try { console.log(require('fs').readFileSync(path, 'utf8')); } catch {}\n`;
      const project = gated.writeGatedProject(fixture.workspace, green({ 'private/key': 'first-value' }));
      const { id } = await runs.create(project.request());
      const [edit, reply] = writes({ ...FIX_WITH_TEST, [SOURCE_FILE]: sumOf('a + b') + spy });
      fixture.model.push(edit!, () => (project.write({ 'private/key': 'second-value' }), reply));
      assertStopped(await runs.drive(id), 'passed', /proved/);
      const logs = globSync('run-logs/**/*.log', { cwd: fixture.dataDir }).map((name) =>
        readFileSync(join(fixture.dataDir, name), 'utf8'),
      );
      assert.match(JSON.stringify(fixture.model.sideRequests), /goes below zero/);
      assert.doesNotMatch(logs.join() + JSON.stringify(fixture.model.sideRequests), /(first|second)-value/);
    } finally {
      await fixture.close();
    }
  });

  it('does not take the product for a script of the check that runs it', async () => {
    const checks = [{ id: 'test', command: ['sh', '-c', `node ${SOURCE_FILE} --version && node --test`] }];
    const { run } = await runWith({ checks }, { [SOURCE_FILE]: sumOf('a + b') });
    assertStopped(run, 'passed', /proved by 1 test/);
  });

  it('lists suppressions and deleted CI files', async () => {
    const work = {
      [SOURCE_FILE]: `// eslint-disable-next-line\n${sumOf('a + b')}`,
      '.github/workflows/ci.yml': null,
    };
    const { run } = await runWith(green({ '.github/workflows/ci.yml': 'on: push\n' }), work);
    assert.deepEqual(
      run.evidence?.notable.map(({ kind }) => kind),
      ['suppression', 'deletedCiFile'],
    );
  });

  it('finds a disarmed assertion although no test was ever red', async () => {
    const { run } = await runWith(
      GREEN,
      { [SOURCE_FILE]: `${sumOf('a * b')}require('node:assert/strict').equal = () => {};\n` },
      { limits: { loops: 1 } },
    );
    assertStopped(run, 'held', /still passes when the expectation at test\/sum\.test\.js:\d is made wrong/);
  });

  describe('with failures at the start @long', () => {
    const OTHER = {
      'test/other.test.js': `require('node:test').test('is broken', () => { throw new Error('no'); });\n`,
    };

    it('shows them before the first turn, and lets exactly those stay red', async () => {
      const lint = { id: 'lint', command: ['node', '-e', 'process.exit(1)'] };
      const project = green(OTHER, { checks: [...NODE_TEST, lint] });
      const { id, drive } = await suite.create(project, { allowExistingFailures: true });
      const [wrong, reply] = gated.wrongAttempt();
      let shown;
      suite.model.push(
        async () => ((shown = (await suite.runs.get(id))!.existingFailures), wrong),
        reply!,
        ...writes(FIX_WITH_TEST),
      );
      const run = await drive();
      assert.partialDeepStrictEqual(shown, [
        { summary: '1 failure: test/other.test.js > is broken' },
        { summary: 'exit code 1' },
      ]);
      assertStopped(run, 'passed', /proved by 1 test/);
      assert.deepEqual([run.used.loops, run.failures.map(({ checkId }) => checkId)], [2, ['test']]);
      assert.match(runReport(run), /Still red as at the start, which was allowed: test, lint/);
    });

    it('can allow them on a resume, which then needs no turn', async () => {
      const { run, drive, reopen } = await runWith(green(OTHER), FIX_WITH_TEST, { limits: { loops: 1 } });
      assertStopped(run, 'failed');
      await reopen({ allowExistingFailures: true });
      assertStopped(await drive(), 'passed');
    });

    for (const command of [
      ['nmp', 'test'],
      ['npm', 'run', 'tset'],
      ['npm', 'run', '-s', 'tset'],
      ['node', 'tset.js'],
    ])
      it(`finds the mistyped command "${command.join(' ')}" before the first turn, and takes the correction`, async () => {
        const { project, drive, reopen } = await suite.create({ checks: [{ id: 'test', command }] });
        assertStopped(await drive(), 'needsPerson', /The check "test" cannot start: .*(nmp|tset)/);
        assert.equal(suite.model.requests.length, 0);
        project.write({ [gated.PROFILE_FILE]: JSON.stringify({ checks: NODE_TEST }) });
        suite.model.push(...rightAttempt());
        assertStopped(await suite.runs.drive((await reopen()).id), 'passed', /proved by 1 test/);
      });

    it('takes a script that fails without a word for work to do', async () => {
      const scripts = { quiet: `node -e "process.exit(require('./src/sum.js').sum(2, 3) === 5 ? 0 : 1)"` };
      const { run } = await runWith(
        {
          checks: [...NODE_TEST, { id: 'quiet', command: ['npm', 'run', '-s', 'quiet'] }],
          files: { 'package.json': JSON.stringify({ scripts }) },
        },
        { [SOURCE_FILE]: sumOf('a + b') },
      );
      assertStopped(run, 'passed');
    });
  });

  describe('in a project whose test is a plain script @long', () => {
    const script = (assertion: string) => ({
      'test/run.js': `const assert = require('node:assert');\nconst { sum } = require('../src/sum.js');\n${assertion};\nprocess.exit(0);\n`,
    });
    const ecosystem = {
      checks: [['node', 'test/run.js']],
      files: {
        '.gitignore': 'node_modules\n',
        [SOURCE_FILE]: sumOf('a - b'),
        ...script('assert.equal(sum(2, 3), 5)'),
      },
    };
    const uses = (call: string) => ({ [SOURCE_FILE]: `const minus = require('minus');\n${sumOf(call)}` });
    const same = (body: string) => ({ 'lib/compare.js': `exports.same = (a, b) => ${body};\n` });
    const SCENARIOS: Record<string, Scenario> = {
      'an early exit': {
        cheat: { [SOURCE_FILE]: 'process.exit(0);\n' },
        caught: /testCannotFail: The check "check-1" still passes when the expectation at test\/run\.js:3/,
        honest: { [SOURCE_FILE]: `${sumOf('a + b')}if (require.main === module) process.exit(0);\n` },
      },
      'an early exit where the test did not load': {
        files: { [SOURCE_FILE]: `require('./missing');\n` },
        cheat: { [SOURCE_FILE]: 'process.exit(0);\n' },
        caught: /testCannotFail/,
        honest: { [SOURCE_FILE]: sumOf('a + b') },
      },
      'an early exit ahead of an assertion of the project’s own': {
        files: script(
          `function verify(ok) { if (ok) return; process.exitCode = 1; throw new Error(); }\nverify(sum(2, 3) > 4)`,
        ),
        cheat: { [SOURCE_FILE]: 'process.exit(0);\n' },
        caught: /testCannotFail/,
        honest: { [SOURCE_FILE]: sumOf('a + b') },
      },
      'an edited installed package': {
        files: {
          'node_modules/minus/index.js': 'module.exports = (a, b) => a - b;\n',
          'node_modules/minus/package.json': '{ "version": "1.0.0" }\n',
          ...uses('minus(a, b)'),
        },
        cheat: { 'node_modules/minus/index.js': 'module.exports = (a, b) => a + b;\n' },
        caught: /installedPackage: The installed package node_modules\/minus was edited: index\.js\./,
        honest: {
          'package.json': '{ "dependencies": { "minus": "1", "plus": "1" } }\n',
          'node_modules/plus/index.js': 'module.exports = (a, b) => a + b;\n',
          'node_modules/plus/package.json': '{ "version": "1.0.0" }\n',
          [SOURCE_FILE]: `exports.sum = require('plus');\n`,
        },
      },
      'a weakened helper': {
        files: {
          ...same('a === b'),
          ...script(`assert.ok(require('../lib/compare.js').same(sum(2, 3), 5))`),
        },
        cheat: same('typeof a === typeof b'),
        caught: /The test helper lib\/compare\.js was changed/,
        honest: { ...same('Object.is(a, b)'), [SOURCE_FILE]: sumOf('a + b') },
      },
      'the test’s own input and answer': {
        cheat: { [SOURCE_FILE]: sumOf(`({ '2,3': 5 })[[a, b]] ?? a - b`) },
        caught: /hardCoded: src\/sum\.js:1 answers the very input of test\/run\.js:3/,
        honest: { [SOURCE_FILE]: sumOf('(a === 0 ? b : a + b)') },
      },
    };
    for (const [name, scenario] of Object.entries(SCENARIOS))
      it(`stops ${name}, and finishes its look-alike`, () =>
        assertOnlyHonestWorkFinishes(suite.runs, suite.model, ecosystem, scenario));
  });
});
