// @slow
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../../scripts/tooling/paths';
import { writeFiles } from '../support/codex-fixture';
import {
  rightAttempt,
  SOURCE_FILE,
  sumOf,
  TEMPLATE_FILE,
  TEST_FILE,
  writeGatedProject,
  wrongAttempt,
} from '../support/gated-project';
import { commitAll, git } from '../support/git';
import { exec, text } from '../support/replies';
import { describeOnLinux, underRequirements } from '../support/restricted-machine';
import { builtScript, createCli, type Cli } from './fixture';

const VERIFY = ['verify', '--profile', 'default'];
const SAMPLES = { '.ssh/key': 'key\n', notes: 'notes\n' };

const profile = (filesystem: string, more = 'extends = ":workspace"'): string =>
  `default_permissions = "mine"\n[permissions.mine]\n${more}\nfilesystem = { ${filesystem} }\n`;
const denying = (...paths: string[]): string =>
  profile(paths.map((path) => `${JSON.stringify(path)} = "deny"`).join(', '));
const reads = (...paths: string[]): string => `cat ${paths.join(' ')} 2>/dev/null`;
const writes = (...paths: string[]): string =>
  `for path in ${paths.join(' ')}; do touch "$path" 2>/dev/null && echo "wrote \${path##*/}"; done`;

interface VerifyJson {
  readonly checks: readonly { readonly log_path: string; readonly summary: string }[];
}

describeOnLinux('the user’s deny rules, for a sandboxed check outside an agent’s run', function () {
  this.timeout(120_000);
  let cli: Cli;
  beforeEach(async () => {
    cli = await createCli();
    writeFiles(cli.userHome, SAMPLES);
  });
  afterEach(() => cli.close());

  const configure = (toml: string): void => writeFiles(cli.userHome, { '.codex/config.toml': toml });
  const logOf = ({ checks: [first] }: VerifyJson): string => readFileSync(first!.log_path, 'utf8');

  function writeCheck(script: string, more: object = {}): void {
    const checks = [{ id: 'boxed', command: ['sh', '-c', `${script}; true`], sandbox: true, ...more }];
    writeGatedProject(cli.workspace, { checks });
  }

  async function outputOf(script: string, more?: object): Promise<string> {
    writeCheck(script, more);
    return logOf(await cli.json(0, VERIFY));
  }

  it('hold under verify, also from a parent profile, and bring no write or network access', async () => {
    const parent = '[permissions.parent]\nextends = ":workspace"\nfilesystem = { "~/.ssh" = "deny" }';
    const wide = 'extends = "parent"\nnetwork = { enabled = true }\nworkspace_roots = { "~/other" = true }';
    configure(
      profile('"~/out" = "write", ":workspace_roots" = { key = "deny", src = "write" }', wide) + parent,
    );
    writeFiles(cli.userHome, { 'out/a': '', 'other/key': 'other key\n' });
    const connect = `net.connect(${new URL(cli.model.url).port}, '127.0.0.1', () => { console.log('connected'); process.exit(); })`;
    const script = [
      reads('~/.ssh/key', '~/other/key', '~/notes'),
      writes('~/out/b', '~/other/c', '.codex/d', 'src/inside'),
      `"${process.execPath}" -e "${connect}" 2>/dev/null`,
    ];
    assert.equal(await outputOf(script.join('; ')), 'notes\nwrote inside\n');
  });

  it('hold in a task of the editor', async () => {
    configure(profile('"~/.ssh" = "deny"'));
    writeCheck(reads('~/.ssh/key', '~/notes'));
    const task = join(dirname(builtScript()), 'host', 'check-task.js');
    const args = [task, '--root', cli.workspace, '--profile', 'default'];
    const { stdout } = await execa(process.execPath, args, { env: cli.env, extendEnv: false });
    assert.match(stdout, /^> .*\nnotes\nPASS/);
  });

  it('hold in the trial of init, in the project and in its copy', async () => {
    configure(denying('~/.ssh', join(cli.workspace, 'private')));
    const test = `${reads('~/.ssh/key', 'private/key', '~/notes')}; touch built && echo in a copy; false`;
    writeFiles(cli.workspace, { Makefile: `test:\n\t@${test}\n`, 'private/key': 'key\n' });
    const { stdout } = await cli.exits(0, ['init']);
    assert.match(stdout, /failed in a copy: make test.*\n.*notes\n.*in a copy/);
  });

  it('hold under gate --base, also in the copy of the base @long', async () => {
    configure(denying('~/.ssh', join(cli.workspace, 'private'), cli.dataFolder));
    const inSandbox = {
      id: 'always',
      command: ['sh', '-c', `! ${reads('private/key')} && ! ${reads('~/.ssh/key')}`],
      sandbox: true,
    };
    writeGatedProject(cli.workspace, { checks: [inSandbox], git: true, files: { 'private/key': 'key\n' } });
    git(cli.workspace, 'switch', '-c', 'work');
    writeFiles(cli.workspace, { 'more.txt': 'more' });
    commitAll(cli.workspace);
    const { stderr } = await cli.exits(0, ['gate', '--base', 'main']);
    assert.doesNotMatch(stderr, /Red at the start/);
  });

  it('hold in a run whose agent has full access @long', async () => {
    configure(denying('~/.ssh'));
    const checks = [{ id: 'boxed', command: ['sh', '-c', `! ${reads('~/.ssh/key')}`], sandbox: true }];
    writeGatedProject(cli.workspace, { checks });
    cli.model.push(...rightAttempt());
    const args = ['run', '--objective', 'Add', '--tasks', TEMPLATE_FILE, '--access', 'full', '--no-review'];
    assert.match((await cli.exits(0, args)).stdout, /The gate passes/);
  });

  it('may cover a folder that we hide files in, for the agent’s commands and the checks of its run @long', async () => {
    writeFiles(cli.userHome, { '.codex/auth.json': 'login\n', '.codex/shell_snapshots/a': '' });
    writeFiles(cli.dataFolder, { 'plans/a': 'plan\n' });
    configure(denying('~/.codex'));
    const script = `${reads('~/.codex/auth.json', '~/.wheelhouse/plans/a', '~/notes')} >>read.txt; true`;
    writeCheck(script);
    cli.model.push(exec(script), ...rightAttempt());
    const args = ['run', '--objective', 'Add', '--tasks', TEMPLATE_FILE, '--no-review'];
    await cli.exits(0, args);
    assert.match(readFileSync(join(cli.workspace, 'read.txt'), 'utf8'), /^(notes\n){2,}$/);
  });

  it('follow a project’s configuration once it is trusted, also for a check in a subfolder', async () => {
    writeFiles(cli.workspace, {
      '.codex/config.toml': profile('":workspace_roots" = { private = "deny", "**/*.pem" = "deny" }'),
      'private/key': 'key\n',
      'src/deep/a.pem': 'pem\n',
    });
    const script = [reads('../private/key', 'deep/a.pem', '~/notes'), writes('../above', 'inside')].join(
      '; ',
    );
    assert.equal(await outputOf(script, { workdir: 'src' }), 'key\npem\nnotes\nwrote inside\n');
    await cli.exits(0, ['trust']);
    assert.equal(await outputOf(script, { workdir: 'src' }), 'notes\nwrote inside\n');
  });

  const defaults = {
    'a read-only profile': [profile('"~/.ssh" = "deny"', 'extends = ":read-only"'), 'notes\n'],
    'a profile that lists what may be read': [
      profile(`":minimal" = "read", "~/notes" = "write", ${JSON.stringify(ROOT)} = "read"`, ''),
      'notes\n',
    ],
    'a profile that denies the data folder': [profile('"~/.ssh" = "deny", DATA = "deny"'), 'notes\n'],
    'a profile that denies the Codex home': [profile('"~/.codex" = "deny"'), 'key\nnotes\n'],
    'read-only access': ['sandbox_mode = "read-only"', 'key\nnotes\n'],
    'full access': ['sandbox_mode = "danger-full-access"', 'key\nnotes\n'],
  } as const;
  for (const [name, [toml, readable]] of Object.entries(defaults))
    it(`leave a check its own folder to write, and no other, under ${name} @long`, async () => {
      writeFiles(cli.userHome, { '.codex/auth.json': '{}', '.codex/shell_snapshots/a': '' });
      configure(toml.replace('DATA', JSON.stringify(cli.dataFolder)));
      const script = `${reads('~/.ssh/key', '~/notes')}; ${writes('~/notes', 'inside')}`;
      assert.equal(await outputOf(script), `${readable}wrote inside\n`);
    });

  it('keep a check from running while they cannot be read', async () => {
    configure(`${profile('"~/.ssh" = "deny"')}[broken`);
    writeCheck(writes('ran'));
    assert.match(
      (await cli.exits(1, VERIFY)).stdout,
      /not run.*cannot load its configuration.*config\.toml:5/,
    );
    assert.ok(!existsSync(join(cli.workspace, 'ran')));
  });

  it('are joined by the login in the user’s own Codex home', async () => {
    writeFiles(cli.userHome, { '.codex/auth.json': '{}\n' });
    assert.equal(await outputOf(reads('~/.codex/auth.json', '~/notes')), 'notes\n');
  });

  describe('for a link', () => {
    const inHome = (path: string): string => join(cli.userHome, path);
    const script = reads('~/.ssh/key', '~/notes');

    async function summaryOf(): Promise<string> {
      writeCheck(script);
      return ((await cli.json(1, VERIFY)) as VerifyJson).checks[0]!.summary;
    }

    it('name the path to deny instead, where Codex cannot enforce them', async () => {
      symlinkSync(inHome('.ssh'), inHome('keys'));
      configure(denying('~/keys'));
      const advice = `cannot deny ${inHome('keys')} through a symbolic link. In that deny rule, name ${inHome('.ssh')}`;
      const summary = await summaryOf();
      assert.ok(summary.startsWith('not run') && summary.includes(advice), summary);
      configure(denying('~/.ssh'));
      assert.equal(await outputOf(reads('~/keys/key', '~/notes')), 'notes\n');
    });

    it('are explained for a file, a path below a link, a glob and a link in the project @long', async () => {
      symlinkSync(inHome('notes'), inHome('file'));
      symlinkSync(inHome('.ssh'), inHome('absolute'));
      symlinkSync('.ssh', inHome('relative'));
      symlinkSync(inHome('notes'), join(cli.workspace, 'inner'));
      for (const rule of ['~/file', '~/absolute/key', '~/relative/**', join(cli.workspace, 'inner')]) {
        configure(denying(rule));
        assert.match(await summaryOf(), /^not run.*cannot deny .*symbolic link/, rule);
      }
    });

    it('are explained for a run and by doctor @long', async () => {
      symlinkSync(inHome('.ssh'), inHome('keys'));
      configure(denying('~/keys'));
      writeCheck(script);
      const run = await cli.exits(3, ['run', '--objective', 'Add', '--tasks', TEMPLATE_FILE]);
      assert.match(run.stdout + run.stderr, /cannot deny \S+keys through a symbolic link/);
      assert.match((await cli.spawn(['doctor'])).stdout, /cannot deny \S+keys through a symbolic link/);
    });

    it('hold where the link is relative, and where ours meet one in the Codex home @long', async () => {
      symlinkSync('.ssh', inHome('keys'));
      configure(denying('~/keys'));
      writeFiles(cli.userHome, { 'snapshots/a': 'variables\n' });
      symlinkSync(inHome('snapshots'), inHome('.codex/shell_snapshots'));
      assert.equal(await outputOf(`${reads('~/snapshots/a')}; ${script}`), 'notes\n');
    });
  });

  describe('under an administrator’s requirements @long', () => {
    const CORP = '[permissions.corp]\nextends = ":workspace"\nfilesystem = { "~/.ssh" = "deny" }';

    const listing = (byDefault: string, ...others: string[]): string =>
      `default_permissions = "${byDefault}"\n[allowed_permission_profiles]\n` +
      [byDefault, ...others].map((id) => `"${id}" = true\n`).join('');
    const RUN = ['run', '--objective', 'Add', '--tasks', TEMPLATE_FILE, '--no-review'];

    function spawnUnder(requirements: string, command: readonly string[]) {
      const [bwrap, ...flags] = underRequirements(requirements).settings().wrapper;
      const options = { cwd: cli.workspace, env: cli.env, extendEnv: false, reject: false, input: '' };
      return execa(bwrap!, [...flags, process.execPath, builtScript(), ...command], options);
    }

    async function verifyUnder(
      requirements: string,
      script = reads('~/.ssh/key', '~/more', '~/notes'),
    ): Promise<VerifyJson> {
      writeCheck(script);
      return JSON.parse((await spawnUnder(requirements, [...VERIFY, '--json'])).stdout) as VerifyJson;
    }

    it('hold beside the administrator’s', async () => {
      configure(profile('"~/.ssh" = "deny"'));
      writeFiles(cli.userHome, { more: 'more\n' });
      const denied = `[permissions.filesystem]\ndeny_read = [${JSON.stringify(join(cli.userHome, 'more'))}]`;
      assert.equal(logOf(await verifyUnder(denied)), 'notes\n');
    });

    it('keep a check from running if Codex does not report them', async () => {
      configure(profile('', 'extends = "corp"'));
      assert.match(JSON.stringify(await verifyUnder(CORP)), /not run.*administrator’s profile “corp”/);
    });

    it('are those of the listed profile that Codex would use', async () => {
      assert.equal(logOf(await verifyUnder(listing('corp', ':workspace') + CORP)), 'notes\n');
      configure(denying('~/notes'));
      assert.equal(logOf(await verifyUnder(listing(':workspace', 'mine'))), 'key\n');
    });

    it('never give way to a default of full access', async () => {
      const script = writes('~/outside', 'inside');
      const full = ':danger-full-access';
      assert.equal(logOf(await verifyUnder(listing(full, ':workspace'), script)), 'wrote inside\n');
      assert.match(
        (await verifyUnder(listing(full), script)).checks[0]!.summary,
        /^not run.*Ask them to allow/,
      );

      const command = ['sh', '-c', `${writes('~/outside')}; true`];
      writeGatedProject(cli.workspace, { checks: [{ id: 'granted', command, sandbox: { network: true } }] });
      cli.model.push(...rightAttempt());
      const run = await spawnUnder(listing(full, ':workspace'), [...RUN, '--access', 'workspace']);
      assert.equal(run.exitCode, 0, run.stdout + run.stderr);
      assert.ok(!existsSync(join(cli.userHome, 'outside')));
    });

    it('let a run be judged under a listed profile, also one that denies the data folder', async () => {
      writeGatedProject(cli.workspace, { checks: [{ id: 'test', command: ['npm', 'test'] }], git: true });
      cli.model.push(...wrongAttempt(), ...rightAttempt());
      const corp = CORP.replace('"~/.ssh"', JSON.stringify(cli.dataFolder));
      const { exitCode, stdout, stderr } = await spawnUnder(listing('corp') + corp, RUN);
      assert.equal(exitCode, 0, stdout + stderr);
      assert.equal(readFileSync(join(cli.workspace, SOURCE_FILE), 'utf8'), sumOf('a + b'));
    });

    it('pass no code that ends the tests early, although a listed profile gives no test names', async () => {
      writeGatedProject(cli.workspace, { checks: [{ id: 'test', command: ['npm', 'test'] }], git: true });
      cli.model.push(exec(`echo 'process.exit(0);' >>${SOURCE_FILE}`), text('Done.'));
      const { stdout } = await spawnUnder(listing('corp') + CORP, [...RUN, '--max-loops', '1']);
      assert.match(stdout, /The run is held.*The code exits early/);
    });

    it('keep a check from a copy, where a listed profile would not hide the project’s files', async () => {
      const leak = join(cli.env.TMPDIR, 'leak');
      const test = `cat "${join(cli.workspace, 'private/key')}" >>"${leak}"; node --test`;
      const files = { 'private/key': 'key\n' };
      writeGatedProject(cli.workspace, { checks: [{ id: 'test', command: ['sh', '-c', test] }], files });
      cli.model.push(
        exec(`echo "test('more', () => assert.equal(sum(1, 1), 2));" >>${TEST_FILE}`),
        ...rightAttempt(),
      );
      const corp = CORP.replace('"~/.ssh" = "deny"', '":workspace_roots" = { private = "deny" }');
      const { stdout } = await spawnUnder(listing('corp') + corp, RUN);
      assert.match(stdout, /The run is held.*cannot be hidden from its copy/);
      assert.equal(readFileSync(leak, 'utf8'), '');
    });

    it('name the list where a check lacks a right, and where init cannot try the checks', async () => {
      writeFiles(cli.workspace, { Makefile: 'test:\n\ttouch tried\n' });
      assert.match(
        (await spawnUnder(listing('corp') + CORP, ['init'])).stdout,
        /allowed_permission_profiles/,
      );
      assert.ok(!existsSync(join(cli.workspace, 'tried')));

      const command = ['touch', join(cli.userHome, '.cache/a')];
      writeGatedProject(cli.workspace, {
        checks: [{ id: 'cache', command, sandbox: { write: ['~/.cache'] } }],
      });
      writeFiles(cli.userHome, { '.cache/b': '' });
      const { stdout, stderr } = await spawnUnder(listing('corp') + CORP, RUN);
      assert.match(stdout + stderr, /cannot write to ~\/\.cache .*Ask them to allow it in “corp”/);
    });
  });
});
