import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { ROOT } from '../../../../scripts/tooling/paths';
import { loadProfile, proposeProfile } from '../../../../src/services/gate/profiles';
import { writeFiles } from '../../../support/codex-fixture';
import { SOURCE_FILE, SUM_TESTS, sumOf, TEST_FILE } from '../../../support/gated-project';
import { projectWith, verify } from '../checks/fixture';
import { saved } from './fixture';

const manifest = (scripts: object, more?: object) => JSON.stringify({ scripts, ...more });
const env = { ...process.env, PATH: join(ROOT, 'node_modules', '.bin') + delimiter + process.env.PATH };

async function commandsFor(files: Record<string, string>) {
  const { checks } = await loadProfile(saved((await proposeProfile(projectWith(files))).text));
  return checks.map(({ workdir, command }) => `${workdir}: ${command.join(' ')}`);
}

describe('a proposed profile', () => {
  const RUNNERS = {
    'node --test': SUM_TESTS,
    mocha: SUM_TESTS.replace("const { test } = require('node:test')", 'const test = it'),
  };
  for (const [script, tests] of Object.entries(RUNNERS))
    it(`runs "${script}" from package.json, with a report`, async () => {
      const files = { 'package.json': manifest({ test: script }), [TEST_FILE]: tests };
      const root = projectWith({ ...files, [SOURCE_FILE]: sumOf('a - b') });
      const [result] = await verify(root, (await proposeProfile(root)).text, { env });
      assert.ok(result?.report && 'tests' in result.report, JSON.stringify(result));
      assert.equal(result.report.tests.map(({ status }) => status).join(), 'passed,failed');
      assert.match(result.excerpt, /^Failed: .*adds two numbers/);
    });

  it('runs a Makefile’s checking targets, and no other', async () => {
    const root = projectWith({ Makefile: 'lint := x\ndeploy:\n\tfalse\ntest: \n\ttest -f fixed\n' });
    const { text } = await proposeProfile(root);
    const outcome = async () => (await verify(root, text)).map((each) => `${each.checkId} ${each.status}`);
    assert.deepEqual(await outcome(), ['make-test fail']);
    writeFiles(root, { fixed: '' });
    assert.deepEqual(await outcome(), ['make-test pass']);
  });

  it('uses the project’s package manager, and no script that rewrites or watches', async () => {
    const scripts = { typecheck: 'tsc', lint: 'eslint --fix', test: 'jest --watch', 'test:ci': 'jest' };
    assert.deepEqual(await commandsFor({ 'package.json': `\ufeff${manifest(scripts)}`, 'yarn.lock': '' }), [
      '.: yarn run typecheck',
      '.: yarn run test:ci',
    ]);
  });

  it('finds Cargo, Go and Python projects, also one level down', async () => {
    const files = { 'Cargo.toml': '', 'api/go.mod': '', 'ml/pytest.ini': '', 'ml/uv.lock': '' };
    assert.deepEqual(await commandsFor({ ...files, 'vendor/go.mod': '' }), [
      '.: cargo test --workspace',
      'api: go vet ./...',
      'api: go test ./...',
      'ml: uv run python -m pytest --junitxml=.pytest_cache/junit.xml',
    ]);
    assert.deepEqual(await commandsFor({ 'tests/test_a.py': 'import unittest' }), [
      '.: python3 -m unittest discover -s tests',
    ]);
  });

  it('is a starter that fails on purpose where there is nothing to propose', async () => {
    const root = projectWith({ 'package.json': manifest({ test: 'echo "Error: no test specified"' }) });
    const { text, isStarter } = await proposeProfile(root);
    assert.deepEqual([isStarter, (await verify(root, text))[0]?.status], [true, 'fail']);
  });
});
