// @windows
import assert from 'node:assert/strict';
import { loadProfile } from '../../../../src/services/gate/profiles';
import { writeFiles } from '../../../support/codex-fixture';
import { needs } from '../../../support/needs';
import { projectWith, verify } from '../checks/fixture';
import { proposedProfile, saved } from './fixture';

const manifest = (scripts: object, more?: object) => JSON.stringify({ scripts, ...more });
const PNPM = 'pnpm --recursive --no-bail --if-present run test';

async function commandsFor(files: Record<string, string>) {
  const { checks } = await loadProfile(saved(await proposedProfile(projectWith(files))));
  return checks.map(({ workdir, command }) => `${workdir}: ${command.join(' ')}`);
}

describe('a proposed profile', () => {
  it('runs a Makefile’s checking targets, and no other', async () => {
    needs('a POSIX shell');
    const root = projectWith({ Makefile: 'lint := x\ndeploy:\n\tfalse\ntest: \n\ttest -f fixed\n' });
    const text = await proposedProfile(root);
    const outcome = async () => (await verify(root, text)).map((each) => `${each.checkId} ${each.status}`);
    assert.deepEqual(await outcome(), ['make-test fail']);
    writeFiles(root, { fixed: '' });
    assert.deepEqual(await outcome(), ['make-test pass']);
  });

  it('finds a target that a variable names, and takes no assignment for one', async () => {
    const Makefile = 'GOAL = test\noverride lint := x\n$(GOAL):\n\ttrue\n';
    assert.deepEqual(await commandsFor({ Makefile }), ['.: make test']);
  });

  it('uses the project’s package manager, and no script that rewrites or watches', async () => {
    const scripts = { typecheck: 'tsc', lint: 'eslint --fix', test: 'jest --watch', 'test:ci': 'jest' };
    assert.deepEqual(await commandsFor({ 'package.json': `\ufeff${manifest(scripts)}`, 'yarn.lock': '' }), [
      '.: yarn run typecheck',
      '.: yarn run test:ci',
    ]);
  });

  it('skips npm’s hooks where one needs the network, unless the tests may need another', async () => {
    const audited = { test: 'npm run unit', unit: 'tape', posttest: 'npx npm@">= 10.2" audit --production' };
    for (const [more, skips] of [
      [{ pretest: 'npm run lint', lint: 'eslint .' }, true],
      [{ posttest: 'nyc report | coveralls' }, true],
      [{ pretest: 'tsc' }, false],
      [{ preunit: 'tsc' }, false],
      [{ pretest: 'tsc && npm audit' }, false],
      [{ posttest: 'node test/audit.js' }, false],
      [{ posttest: 'nyc report --check-coverage | coveralls' }, false],
      [{ unit: 'npm rebuild && tape' }, false],
      [{ test: 'sh t.sh', preunit: 'false' }, false],
      [{ pretest: 'npm run lint', lint: 'eslint --fix .' }, false],
      [{ pretest: 'npm run lint' }, false],
      [{ lint: 'eslint .', postlint: 'tsc', version: 'changelog', postversion: 'git push' }, true],
      [{ lint: 'eslint .', prelint: 'npm audit', postlint: 'tsc' }, false],
    ] as const) {
      const commands = await commandsFor({ 'package.json': manifest({ ...audited, ...more }) });
      assert.equal(
        commands.at(-1),
        `.: npm run test${skips ? ' --ignore-scripts' : ''}`,
        JSON.stringify(more),
      );
    }
    const nested = {
      'package.json': manifest(audited),
      'a/b/package.json': manifest({ x: 'tape', prex: 'tsc' }),
    };
    assert.deepEqual(await commandsFor(nested), ['.: npm run test']);
  });

  it('finds Cargo, Go and Python projects, also one level down', async () => {
    const files = { 'Cargo.toml': '', 'api/go.mod': '', 'ml/pytest.ini': '', 'ml/uv.lock': '' };
    assert.deepEqual(await commandsFor({ ...files, 'vendor/go.mod': '' }), [
      '.: cargo test --workspace --no-fail-fast',
      'api: go vet ./...',
      'api: go test ./...',
      'ml: uv run python -m pytest',
    ]);
    assert.deepEqual(await commandsFor({ 'tests/test_a.py': 'import unittest' }), [
      `.: ${process.platform === 'win32' ? 'python' : 'python3'} -m unittest discover -s tests`,
    ]);
  });

  it('adds a report only for Bun, and proposes no placeholder script', async () => {
    const commands = (test: string) => commandsFor({ 'package.json': manifest({ lint: 'eslint', test }) });
    assert.equal((await commands('mocha'))[1], '.: npm run test');
    assert.match((await commands('bun test'))[1]!, /^\.: npm run test -- --reporter=junit/);
    assert.deepEqual(await commands('echo "Error: no test specified"'), ['.: npm run lint']);
  });

  it('runs a workspace’s scripts with one command, where the root has none', async () => {
    const packages = { 'libs/a/package.json': manifest({ test: 'jest' }), 'libs/b/package.json': '{}' };
    const root = { 'package.json': manifest({}, { workspaces: { packages: ['./libs/*'] } }) };
    for (const [files, command] of [
      [{ 'yarn.lock': '' }, 'npm run test --workspaces --if-present'],
      [{ 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn workspaces foreach --all --topological-dev run test'],
      [{ 'pnpm-workspace.yaml': '\ufeffpackages: # all\r\n\r\n  - "libs/**"\r\nother:\r\n  - x\r\n' }, PNPM],
      [{ 'pnpm-workspace.yaml': "packages: ['libs/*', '!libs/b']" }, PNPM],
    ] as const)
      assert.deepEqual(await commandsFor({ ...root, ...packages, ...files }), [`.: ${command}`]);
  });

  it('runs each package by itself where one command cannot', async () => {
    const a = { 'packages/a/package.json': manifest({ test: 'jest' }) };
    const watching = { 'packages/b/package.json': manifest({ test: 'jest --watch' }) };
    const declared = { 'package.json': manifest({}, { workspaces: ['packages/*'] }) };
    for (const files of [a, { ...a, 'package.json': '{}' }, { ...a, ...watching, ...declared }])
      assert.deepEqual(await commandsFor(files), ['packages/a: npm run test']);
  });

  it('finds Ruff, mypy, Maven and Gradle', async () => {
    const settings = '[tool.ruff.lint]\r\n[tool.mypy]\r\nstrict = true\r\n[tool.other]\r\nfiles = []\r\n';
    assert.deepEqual(await commandsFor({ 'pyproject.toml': settings }), [
      '.: ruff check --no-fix .',
      '.: mypy .',
    ]);
    assert.deepEqual(await commandsFor({ 'mypy.ini': '\ufeff[mypy]\nfiles = src', 'uv.lock': '' }), [
      '.: uv run python -m mypy',
    ]);
    const [maven, gradle] = await commandsFor({
      'pom.xml': '',
      mvnw: '',
      'mvnw.cmd': '',
      'app/build.gradle.kts': '',
    });
    assert.match(maven!, /^\.: \.\/mvnw(\.cmd)? --offline .* test$/);
    assert.match(gradle!, /^app: gradle --offline .* cleanTest test$/);
  });
});
