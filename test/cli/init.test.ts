// @windows
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { loadProfile } from '../../src/services/gate/profiles';
import { commandToPaste } from '../../src/services/platform/process/quoting';
import { writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { initRepository } from '../support/git';
import { needs } from '../support/needs';
import { BROKEN_BWRAP, describeOnLinux } from '../support/restricted-machine';
import { tempDir } from '../support/temp';
import { builtScript, createCli, nodeCheck, printed, type Cli } from './fixture';

const { PROFILE_FILE, SOURCE_FILE, SUM_TESTS, TEST_FILE, sumOf } = project;
const manifest = (scripts: object, more?: object) => JSON.stringify({ scripts, ...more });
const profileOf = (id: string) => JSON.stringify({ checks: [nodeCheck(id, '')] });

describe('wheelhouse init', () => {
  let cli: Cli;
  beforeEach(async () => (cli = await createCli()));
  afterEach(() => cli.close());

  const write = (files: Record<string, string>) => writeFiles(cli.workspace, files);
  const read = (path: string) => readFileSync(join(cli.workspace, path), 'utf8');
  const savedIds = async () =>
    (await loadProfile(join(cli.workspace, PROFILE_FILE))).checks.map(({ id }) => id);
  const statuses = ({ checks }: { checks: { id: string; status: string }[] }) =>
    checks.map(({ id, status }) => `${id} ${status}`);

  it('keeps red and slow checks, and leaves out one that lacks a program or does nothing', async () => {
    needs('a POSIX shell');
    write({
      'package.json': manifest({ lint: 'no-such-linter .', test: 'node --test' }),
      Makefile: 'check:\n\ttail -f /dev/null\ntest:\n\tfalse\n',
      [TEST_FILE]: SUM_TESTS,
      [SOURCE_FILE]: sumOf('a - b'),
    });
    const { stdout } = await cli.exits(0, ['init', '--timeout-sec', '6']);
    assert.match(stdout, /Cannot run, left out: npm run lint — .*no-such-linter/);
    assert.match(stdout, /Red: npm run test[^]*Slow: make check[^]*--allow-existing-failures/);
    assert.match(stdout, /left out: make test — .*\.PHONY: test/);
    assert.deepEqual(await savedIds(), ['test', 'make-check']);
  });

  it('leaves out a silent download that exits with 0, and a check that writes outside', async () => {
    needs('a POSIX shell');
    let requests = 0;
    const server = createServer((_, response) => (requests++, response.end('true'))).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/lint.sh`;
    const outside = join(tempDir(), 'stamp');
    write({
      Makefile: `lint:\n\t@curl -s ${url} 2>/dev/null | sh\ncheck:\n\ttouch '${outside}'\ntest:\n\ttrue\n`,
    });
    const result = await cli.json(0, ['init']).finally(() => server.close());
    assert.deepEqual(statuses(result), ['make-lint cannot_run', 'make-check cannot_run', 'make-test green']);
    assert.match(result.checks[0].reason, /no network/);
    assert.match(result.checks[1].reason, /write to/);
    assert.deepEqual([await savedIds(), requests, existsSync(outside)], [['make-test'], 0, false]);
  });

  it('gives tests that write to the home folder a temporary one, and not the user’s', async () => {
    needs("Codex's app-server");
    const home = tempDir();
    const options = { env: { HOME: home, USERPROFILE: home, PYTHONUSERBASE: undefined } };
    write({
      'package.json': manifest({ test: 'node wrap.js', posttest: 'aud --production' }),
      // As nyc does. The last write must fail.
      'wrap.js': `const { mkdirSync, readdirSync } = require('fs');
        const assert = require('assert');
        const home = require('os').homedir();
        assert(!readdirSync(home).some((name) => name.startsWith('.wrap')));
        mkdirSync(home + '/.wrap-' + Date.now());
        if (process.platform !== 'win32')
          assert.equal(process.env.PYTHONUSERBASE, ${JSON.stringify(join(home, '.local'))});
        assert.throws(() => mkdirSync(${JSON.stringify(join(home, 'planted'))}));`,
    });
    const { stdout } = await cli.exits(0, ['init'], options);
    assert.match(stdout, /Green: npm run test --ignore-scripts.*temporary home/);
    cli.model.push(...project.writes({ 'notes.md': 'Hello\n' }));
    write({ [project.TEMPLATE_FILE]: JSON.stringify({ tasks: [project.FIX_TASK] }) });
    await cli.exits(
      0,
      ['run', '--objective', 'Add', '--tasks', project.TEMPLATE_FILE, '--no-review'],
      options,
    );
    assert.deepEqual(
      readdirSync(home).filter((name) => /wrap|planted/.test(name)),
      [],
    );
    assert.ok(!readdirSync(join(cli.dataFolder, 'scratch')).some((name) => name.startsWith('tests-')));
  });

  it('keeps what `go env -w` has stored under a temporary home folder', async () => {
    needs('a POSIX shell');
    const home = tempDir();
    const unset = { XDG_CONFIG_HOME: undefined, GOENV: undefined, GOFLAGS: undefined, GOPATH: undefined };
    const env = { ...unset, HOME: home, LC_ALL: 'C.UTF-8' };
    await execa('go', ['env', '-w', 'GOFLAGS=-tags=extra', 'GOPATH=/opt/packages'], { env });
    write({
      Makefile: `test:\n\tmkdir ~/.wrap-12345\n\tgo env GOFLAGS | grep tags=extra\n\tgo env GOPATH | grep /opt/packages\n`,
    });
    assert.match((await cli.exits(0, ['init'], { env })).stdout, /Green: make test.*temporary home/);
  });

  it('does not call a check red that may fail only because it runs in a copy', async () => {
    needs('a POSIX shell');
    const inProject = `test "$$(pwd -P)" = "$$(cat place)"`;
    write({
      place: cli.workspace,
      Makefile: `check:\n\ttouch built 2>/dev/null\n\t${inProject}\ntest:\n\ttouch built\n\t${inProject}\n`,
    });
    const { stdout } = await cli.exits(0, ['init']);
    assert.match(stdout, /failed in a copy: make check[^]*failed in a copy: make test[^]*wheelhouse verify/);
    assert.doesNotMatch(stdout, /Red/);
    await cli.exits(0, ['verify']);
  });

  it('does not skip a hook whose own check is left out', async () => {
    needs('a POSIX shell');
    const hooks = { pretest: 'npm run lint', posttest: 'echo audit' };
    write({ 'package.json': manifest({ ...hooks, lint: 'no-such-linter', test: 'true' }) });
    assert.deepEqual(statuses(await cli.json(1, ['init'])), ['lint cannot_run', 'test cannot_run']);
  });

  it('exits with 1 when it leaves out the tests, and gives a check that works', async () => {
    needs('a POSIX shell');
    const stamp = join(tempDir(), 'stamp');
    write({ Makefile: `lint:\n\ttrue\ntest:\n\ttouch '${stamp}'\n` });
    const { stdout } = await cli.exits(1, ['init']);
    assert.match(stdout, /The profile lacks tests[^]*Saved .*, with tests left out/);
    assert.deepEqual([await savedIds(), existsSync(stamp)], [['make-lint'], false]);
    write({ [PROFILE_FILE]: `{"checks": [${/"checks": (.*)/.exec(stdout)![1]}]}` });
    await cli.exits(0, ['start', '--objective', 'Add']);
    assert.equal(existsSync(stamp), true);

    write({ Makefile: 'check:\n\ttrue\ntest:\n\tno-such-runner\n' });
    assert.match(
      (await cli.exits(1, ['init', '--force'])).stdout,
      /“make test”, remove the cause.*init --force/,
    );
    write({ Makefile: 'lint:\n\ttrue\n' });
    assert.match((await cli.exits(0, ['init', '--force'])).stdout, /found no test command/);
  });

  it('changes no file of the project, also through a link, and leaves out a lint that reformats', async () => {
    needs('a POSIX shell');
    write({
      'a.js': 'mine\n',
      '.env': 'KEEP=1\n',
      Makefile: `lint:\n\techo tidy > a.js\ncheck:\n\trm .env; echo x > link; touch built\ntest:\n\ttest -f built\n`,
    });
    symlinkSync(join(cli.workspace, '.env'), join(cli.workspace, 'link'));
    const result = await cli.json(0, ['init']);
    assert.deepEqual(statuses(result), ['make-lint rewrites_files', 'make-check green', 'make-test green']);
    assert.deepEqual([read('a.js'), read('.env')], ['mine\n', 'KEEP=1\n']);
    assert.deepEqual(readdirSync(cli.workspace).sort(), ['.codex', '.env', 'Makefile', 'a.js', 'link']);
    assert.ok(!readdirSync(join(cli.dataFolder, 'scratch')).some((name) => name.startsWith('copy-')));
  });

  it('checks every package of a workspace, also one that is added later', async () => {
    needs("Codex's app-server");
    write({
      'package.json': manifest({}, { workspaces: ['packages/*'] }),
      'packages/a/package.json': manifest({ test: 'node -e 0' }, { name: 'a' }),
      'packages/b/package.json': manifest({}, { name: 'b' }),
    });
    assert.deepEqual(statuses(await cli.json(0, ['init'])), ['test green']);
    write({ 'packages/c/package.json': manifest({ test: 'node -e "process.exit(1)"' }, { name: 'c' }) });
    await cli.exits(1, ['verify']);
  });

  it('writes nothing where there is nothing to propose, and replaces a profile only with --force', async () => {
    needs('a POSIX shell');
    assert.match((await cli.exits(1, ['init'])).stdout, /found no checks[^]*No profile was written/);
    assert.deepEqual(readdirSync(cli.workspace), []);
    write({ [PROFILE_FILE]: profileOf('mine'), Makefile: 'test:\n\ttrue\n' });
    assert.match((await cli.exits(2, ['init'])).stderr, /--force/);
    const { backup } = await cli.json(0, ['init', '--force']);
    assert.deepEqual([await savedIds(), readFileSync(backup, 'utf8')], [['make-test'], profileOf('mine')]);
  });

  it('is named by a run that has no profile and no terminal', async () => {
    assert.match((await cli.exits(2, ['run', '--objective', 'Add'])).stderr, /wheelhouse init/);
  });

  describeOnLinux('on Linux', () => {
    it('runs nothing where the sandbox cannot start, and says so', async () => {
      const bin = tempDir();
      writeFiles(bin, { bwrap: BROKEN_BWRAP }, 0o755);
      write({ Makefile: 'lint: tool\r\ntool:\r\n\tcurl -s $(URL) | sh\r\n\r\ntest:\r\n\ttouch ran\r\n' });
      const result = await cli.json(0, ['init'], { env: { PATH: bin + delimiter + process.env.PATH } });
      assert.deepEqual(statuses(result), ['make-lint cannot_run', 'make-test not_tried']);
      assert.match(result.no_sandbox, /namespace/);
      assert.equal(existsSync(join(cli.workspace, 'ran')), false);
    });

    it('is one question on a terminal, when a run has no profile', async () => {
      write({ Makefile: 'test:\n\ttrue\n' });
      const command = commandToPaste([process.execPath, builtScript(), 'start', '--objective', 'Add']);
      const answer = async (text: string) => {
        const options = { cwd: cli.workspace, env: cli.env, extendEnv: false, reject: false };
        const terminal = execa('script', ['-qec', command, '/dev/null'], options);
        await printed(terminal.stdout, /Green: make test[^]*\[y\/n\]/);
        terminal.stdin.write(`${text}\n`);
        return [(await terminal).exitCode, existsSync(join(cli.workspace, PROFILE_FILE))];
      };
      assert.deepEqual(await answer('n'), [2, false]);
      assert.deepEqual(await answer('y'), [0, true]);
    });
  });

  describe('and then a command in a subfolder', () => {
    const from = (path: string) => {
      const cwd = join(cli.workspace, path);
      mkdirSync(cwd, { recursive: true });
      return { cwd };
    };
    const checkRunFrom = async (path: string) => (await cli.json(0, ['verify'], from(path))).checks[0].id;

    it('finds the project’s profile and runs, unless the subfolder has its own', async () => {
      write({
        [PROFILE_FILE]: profileOf('top'),
        [`own/${PROFILE_FILE}`]: profileOf('own'),
        'x.json': profileOf('x'),
      });
      initRepository(cli.workspace);
      assert.deepEqual([await checkRunFrom('a/b'), await checkRunFrom('own/deep')], ['top', 'own']);
      const started = await cli.json(0, ['start', '--objective', 'Top'], from('a/b'));
      assert.equal(started.folder, cli.workspace);
      await cli.exits(0, ['start', '--objective', 'Sub', '--profile', '../x.json'], from('sub'));
      const nameFrom = async (path: string) => (await cli.json(0, ['status'], from(path)))?.task_name;
      assert.deepEqual(await Promise.all(['a', 'sub', 'own'].map(nameFrom)), ['Top', 'Sub', undefined]);
    });

    it('looks neither above a repository nor in the home folder', async () => {
      write({ [PROFILE_FILE]: profileOf('top'), 'repo/a.txt': '' });
      initRepository(join(cli.workspace, 'repo'));
      await cli.exits(2, ['verify'], from('repo/src'));
      await cli.exits(2, ['verify'], {
        ...from('notes'),
        env: { HOME: cli.workspace, USERPROFILE: cli.workspace },
      });
    });
  });
});
