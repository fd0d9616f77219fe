// @windows
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../support/codex-fixture';
import { PROFILE_FILE, SOURCE_FILE, sumOf, writeGatedProject } from '../support/gated-project';
import { needs } from '../support/needs';
import { poll } from '../support/poll';
import { tempDir } from '../support/temp';
import { createCli, findOldNode, bareScript, nodeCheck, type Cli } from './fixture';

const ENDLESS = nodeCheck('long', "fs.writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1e3)");

describe('wheelhouse verify', function () {
  this.timeout(90_000);
  let cli: Cli;
  beforeEach(async () => (cli = await createCli()));
  afterEach(() => cli.close());

  it('fails and then passes with no Codex, no services and no data, also on an old Node', async () => {
    const project = writeGatedProject(cli.workspace);
    const alone = { node: findOldNode(), script: bareScript(), env: { WHEELHOUSE_CODEX_PATH: '/no/codex' } };

    const { stdout } = await cli.exits(1, ['verify', '--profile', PROFILE_FILE], alone);
    assert.match(stdout, /FAIL {2}test: Unit tests \(exit code 1[^]*adds two numbers[^]*Failed: 0 of 1/);

    project.write({ [SOURCE_FILE]: sumOf('a + b') });
    const { passed, checks } = await cli.json(0, ['verify'], alone);
    assert.deepEqual(
      [passed, checks[0].id, checks[0].status, checks[0].exit_code],
      [true, 'test', 'pass', 0],
    );
    assert.match(readFileSync(checks[0].log_path, 'utf8'), /adds two numbers/);
    const stored = readdirSync(cli.dataFolder).filter((name) => name !== 'compile-cache');
    assert.deepEqual(stored, ['codex-home']);
    const code = readFileSync(join(alone.script, '../host/commands.js'), 'utf8');
    assert.ok(!code.includes('Eingabe'), 'It loads zod’s translations.');
  });

  it('takes the profile of the folder’s last run, and needs no services once that is closed', async () => {
    const project = writeGatedProject(cli.workspace, { checks: [nodeCheck('usual', '0')] });
    project.write({ 'other.json': JSON.stringify({ checks: [nodeCheck('other', '0')] }) });
    await cli.exits(0, ['start', '--objective', 'Nothing', '--profile', 'other.json']);
    const open = await cli.json(0, ['verify']);
    await cli.exits(0, ['abandon']);

    const closed = await cli.json(0, ['verify'], { script: bareScript() });
    assert.deepEqual([open.checks[0].id, closed.checks[0].id, closed.gate], ['other', 'other', null]);
    assert.ok(open.gate);

    rmSync(join(cli.workspace, 'other.json'));
    assert.equal((await cli.json(0, ['verify'])).checks[0].id, 'usual');
  });

  it('keeps compiled code only in a data folder that is private, and makes none for it', async () => {
    needs('POSIX file modes');
    writeGatedProject(cli.workspace, { checks: [nodeCheck('fine', '0')] });
    const home = join(tempDir(), 'data');
    const verify = () =>
      cli.exits(0, ['verify', '--profile', PROFILE_FILE], { env: { WHEELHOUSE_HOME: home } });
    await verify();
    assert.ok(!existsSync(home));

    mkdirSync(home);
    chmodSync(home, 0o777);
    await verify();
    assert.deepEqual(readdirSync(home), []);

    chmodSync(home, 0o700);
    await verify();
    assert.deepEqual(readdirSync(home), ['compile-cache']);
  });

  it('fails a check that exits with 0 and has a broken report', async () => {
    const writing = (id: string, text: string) =>
      nodeCheck(id, `fs.writeFileSync('${id}.xml', '${text}')`, {
        report: { format: 'junit', path: `${id}.xml` },
      });
    const checks = [
      nodeCheck('none', '0', { report: { format: 'junit', path: 'none.xml' } }),
      writing('empty', '<testsuites/>'),
      writing('cut', '<testsuites><testcase name="a"><failure/>'),
    ];
    writeGatedProject(cli.workspace, { checks });
    const { stdout } = await cli.exits(1, ['verify', '--profile', PROFILE_FILE]);
    assert.match(stdout, /none.xml is missing[^]*empty.xml has no tests[^]*cut.xml cannot be read[^]*0 of 3/);
  });

  it('works in CODEX_CONTROL_REPO_ROOT, and lets an optional check fail', async () => {
    const checks = [
      nodeCheck('here', "fs.statSync('src/sum.js')"),
      nodeCheck('extra', 'x', { required: false }),
    ];
    writeGatedProject(cli.workspace, { checks });
    const inRoot = (root: string) => ({ cwd: tempDir(), env: { CODEX_CONTROL_REPO_ROOT: root } });
    const args = ['Verify', '-Profile', PROFILE_FILE.replaceAll('/', '\\')];

    assert.match((await cli.exits(0, args, inRoot(cli.workspace))).stdout, /FAIL {2}extra.*optional/);
    assert.match((await cli.exits(2, args, inRoot('/no/root'))).stderr, /Correct CODEX_CONTROL_REPO_ROOT/);
  });

  it('runs a check in the sandbox of the real Codex', async () => {
    needs('a sandbox that is enforced');
    const outside = join(tempDir(), 'escaped');
    const code = `console.log('Inside'); fs.writeFileSync('inside', ''); fs.writeFileSync(${JSON.stringify(outside)}, '')`;
    writeGatedProject(cli.workspace, { checks: [nodeCheck('boxed', code, { sandbox: true })] });

    const alone = { node: findOldNode(), script: bareScript() };
    const [result] = (await cli.json(1, ['verify', '--profile', 'default'], alone)).checks;
    assert.match(result.excerpt, /^Inside$[^]*EROFS|^Inside$[^]*EPERM/m);
    assert.deepEqual([existsSync(join(cli.workspace, 'inside')), existsSync(outside)], [true, false]);
  });

  it('blocks a sandboxed check from a server that an unsandboxed one can reach', async () => {
    needs('a sandbox that is enforced');
    const code = `net.connect(${new URL(cli.model.url).port}, '127.0.0.1', () => process.exit())`;
    const checks = [nodeCheck('free', code), nodeCheck('boxed', code, { sandbox: true })];
    writeGatedProject(cli.workspace, { checks: [...checks, nodeCheck('calm', '0', { sandbox: true })] });
    assert.match((await cli.exits(1, ['verify'])).stdout, /PASS {2}free.*\n +FAIL {2}boxed[^]*PASS {2}calm/);
  });

  it('handles more output than fits in its memory', async () => {
    needs('a POSIX shell');
    const command = ['sh', '-c', 'yes | head -c 100000000; echo the end; false'];
    writeGatedProject(cli.workspace, { checks: [{ id: 'flood', command }] });
    const env = { NODE_OPTIONS: '--max-old-space-size=64' };
    assert.match((await cli.json(1, ['verify'], { env })).checks[0].excerpt, /^\[…]\n(y\n){1,300}the end$/);
  });

  it('ends a running check when it is killed', async () => {
    const project = writeGatedProject(cli.workspace, { checks: [ENDLESS], files: { pid: '' } });
    const child = cli.spawn(['verify']);
    const pid = await poll('the check to start', () => Number(project.read('pid')));
    child.kill('SIGKILL');
    await poll('the check to end', () => !isRunning(pid));
  });

  it('exits with 2 and names the cause for bad usage or input', async () => {
    const lax = JSON.stringify({ checks: [nodeCheck('a', '0', { required: false })] });
    const files = { 'bad.json': '{\n  "checks": 7\n}', 'lax.json': lax, 'empty.txt': '' };
    writeGatedProject(cli.workspace, { files });
    const cases: [string, RegExp][] = [
      ['verify --profile bad.json', /bad\.json:2: /],
      ['verify --profile none.json', /no profile at .*none\.json/],
      ['verify --profile lax.json', /lax\.json:1: .*no required check/],
      ['run -Objective x -Tasks bad.json', /bad\.json:1: "tasks" is missing/],
      ['verfy', /Did you mean verify/],
      ['status -Bogus', /unknown option '-Bogus'/],
      ['run -Prompt x', /--objective/],
      ['run -Objective x -MaxLoops 1.5', /whole number/],
      ['run -Objective x -PromptFile empty.txt', /empty\.txt is empty/],
      ['run -Objective x -CodexCommand no-such-codex', /no-such-codex, which is no program/],
      ['resume -TaskName other', /no run named "other"/],
    ];
    for (const [line, cause] of cases) assert.match((await cli.exits(2, line.split(' '))).stderr, cause);
  });

  it('prints none of a check’s escape sequences, and keeps the exact text in JSON', async () => {
    const title = 'T\x1b[2J\x9b\u202e';
    const code = String.raw`console.log('\x1b]0;title\x07\x1b[31mred\x1bc\rPassed: all'); process.exit(1)`;
    writeGatedProject(cli.workspace, { checks: [nodeCheck('loud', code, { title })] });

    const [text, json] = [await cli.exits(1, ['verify']), await cli.exits(1, ['verify', '--json'])];
    assert.doesNotMatch(text.stdout + text.stderr + json.stdout, /[^\P{Cc}\n]|\u202e/u);
    assert.doesNotMatch(text.stdout, /^Passed/m);
    assert.equal(JSON.parse(json.stdout).checks[0].title, title);
  });

  it('keeps its exit code when nobody reads its output', async () => {
    writeGatedProject(cli.workspace, { checks: [nodeCheck('fine', '0')] });
    const child = cli.spawn(['verify']);
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
    assert.equal((await child).exitCode, 0);
  });

  it('ends a running check on Ctrl-C', async () => {
    needs('POSIX signals');
    const project = writeGatedProject(cli.workspace, { checks: [ENDLESS], files: { pid: '' } });
    const child = cli.spawn(['verify']);
    const pid = await poll('the check to start', () => Number(project.read('pid')));

    child.kill('SIGINT');
    const { exitCode, stdout } = await child;
    assert.deepEqual([exitCode, isRunning(pid)], [1, false]);
    assert.match(stdout, /SKIP {2}long \(cancelled\)/);
  });
});
