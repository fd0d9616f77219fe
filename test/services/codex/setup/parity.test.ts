// @slow
// The same home, project and scripted turn under `codex exec` and under Wheelhouse.
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedCodex } from '../../../../scripts/pinned-codex.mjs';
import { createChatFixture, type ChatFixture, type View } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { writeCodexHome, type CodexHomeOptions } from '../../../support/codex-home';
import { writeGatedProject } from '../../../support/gated-project';
import { initRepository } from '../../../support/git';
import { exec, text } from '../../../support/replies';
import { describeOnLinux } from '../../../support/restricted-machine';
import { lastOutput, untrustedIn, type ModelRequest } from '../../../support/scripted-model';
import { tempDir } from '../../../support/temp';
import { QUICK } from '../../gate/runs-fixture';

const WRITE = 'touch made && rm made && echo WROTE';
/** Redirects stderr: Codex reads stdout and stderr separately, and can interleave them within a line. */
const READ_AND_WRITE = `exec 2>&1; cat private/x; echo; ${WRITE}`;
const GUARD = { type: 'command', command: 'sh "$CODEX_HOME/guards/block.sh"' };
const GUARD_FILES = { 'guards/block.sh': 'echo BLOCKED >&2; exit 2\n' };
const INLINE_HOOK = `[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = '${GUARD.command}'`;
const DENYING =
  '[permissions.mine]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { private = "deny" } }';

interface Case {
  readonly config?: CodexHomeOptions;
  readonly home?: Record<string, string>;
  readonly project?: Record<string, string>;
  readonly command: string;
  /** Extracts the evidence that the set-up took effect. */
  readonly seen: (output: string, request: ModelRequest) => unknown;
}

describe('the user’s own Codex set-up', () => {
  let fixture: ChatFixture;
  let source: string;
  beforeEach(async () => {
    fixture = await createChatFixture();
    source = join(fixture.home, '.codex');
    rmSync(fixture.codexHome, { recursive: true });
  });
  afterEach(() => fixture.close());

  /** Trusts the project and each hook, as a user would in Codex itself. */
  async function setUp({ config, home = {}, project: files }: Partial<Case>) {
    const project = writeGatedProject(fixture.workspace, {
      ...QUICK,
      files: { 'private/x': 'HIDDEN', ...files },
    });
    initRepository(project.folder);
    writeCodexHome(source, fixture.model.url, config);
    writeFiles(source, home);
    const add = (toml: string) => appendFileSync(join(source, 'config.toml'), toml);
    add(`\n[projects.${JSON.stringify(project.folder)}]\ntrust_level = "trusted"\n`);
    const own = fixture.openWindow('Own', { settings: () => ({ home: source }) });
    const { data } = await (
      await own.codex.server.connection()
    ).request('hooks/list', { cwds: [project.folder] });
    for (const { key, currentHash } of data[0]!.hooks)
      add(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    await own.close();
    return project;
  }

  async function observe({ command, seen }: Pick<Case, 'command' | 'seen'>, work: () => Promise<unknown>) {
    fixture.model.reset();
    fixture.model.push(exec(command), text('Done.'));
    await work();
    const request = fixture.model.requests[1]!;
    return seen(untrustedIn(request).at(-1)!, request);
  }

  const codexExec = (...args: string[]) =>
    execa(pinnedCodex().path, ['exec', ...args, 'Go'], {
      cwd: fixture.workspace,
      env: { ...fixture.env, CODEX_HOME: source },
      extendEnv: false,
      input: '',
    });
  const marks = (output: string) =>
    output
      .split('Output:')
      .at(-1)!
      .match(/\b(HIDDEN|WROTE|BLOCKED|FROM_\w+)\b(?!;)/g) ?? [];
  const outside = realpathSync(tempDir());

  const CASES: Record<string, Case & { expected: unknown }> = {
    'a permission profile that denies a folder': {
      config: { top: 'default_permissions = "mine"', tables: DENYING },
      command: READ_AND_WRITE,
      seen: marks,
      expected: ['WROTE'],
    },
    'a read-only default': {
      config: { top: 'sandbox_mode = "read-only"' },
      command: READ_AND_WRITE,
      seen: marks,
      expected: ['HIDDEN'],
    },
    'additional writable folders': {
      config: {
        top: 'sandbox_mode = "workspace-write"',
        tables: `[sandbox_workspace_write]\nwritable_roots = ['${outside}']\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true`,
      },
      command: `(cd '${outside}' && ${WRITE}); test -w /tmp && echo FROM_TMP`,
      seen: marks,
      expected: ['WROTE'],
    },
    'a trusted hook in config.toml': {
      config: { tables: INLINE_HOOK },
      home: GUARD_FILES,
      command: 'cat private/x',
      seen: marks,
      expected: ['BLOCKED'],
    },
    'a trusted hook in hooks.json': {
      home: { ...GUARD_FILES, 'hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ hooks: [GUARD] }] } }) },
      command: 'cat private/x',
      seen: marks,
      expected: ['BLOCKED'],
    },
    'a rule that forbids a command': {
      home: {
        'rules/default.rules':
          'prefix_rule(pattern=["cat"], decision="forbidden", justification="BLOCKED")\n',
      },
      command: 'cat private/x',
      seen: marks,
      expected: ['BLOCKED'],
    },
    'a provider’s key in .env, and a policy on variables': {
      config: {
        provider: 'env_key = "MODEL_KEY"',
        tables: '[shell_environment_policy]\nexclude = ["DROPPED"]',
      },
      home: { '.env': 'MODEL_KEY=from-the-file\nKEPT=FROM_ENV\nDROPPED=HIDDEN\n' },
      command: 'echo $KEPT $DROPPED',
      seen: (output, { headers }) => [marks(output), headers.authorization],
      expected: [['FROM_ENV'], 'Bearer from-the-file'],
    },
    'agents and instructions': {
      home: {
        'AGENTS.md': 'FROM_HOME',
        'agents/critic.toml':
          'name = "critic"\ndescription = "FROM_AGENT"\ndeveloper_instructions = "Doubt."\n',
      },
      config: { features: 'multi_agent_v2 = true' },
      command: 'true',
      seen: (_output, { body }) => [...new Set(JSON.stringify(body).match(/FROM_(HOME|AGENT)/g))].sort(),
      expected: ['FROM_AGENT', 'FROM_HOME'],
    },
    'a trusted project’s configuration and MCP server': {
      config: { top: 'sandbox_mode = "workspace-write"' },
      project: {
        '.codex/config.toml': `default_permissions = "mine"\n${DENYING}\n[mcp_servers.till]\nrequired = true\ncommand = '${process.execPath}'\nargs = ['${join(__dirname, '../../../support/mcp-server.mjs')}']\n`,
      },
      command: READ_AND_WRITE,
      seen: (output, { body }) => [marks(output), /\btill\b|mcp__till/.test(JSON.stringify(body))],
      expected: [['WROTE'], true],
    },
  };

  for (const [index, [name, given]] of Object.entries(CASES).entries()) {
    it(`applies in a chat, a run and a schedule: ${name}${index > 3 ? ' @long' : ''}`, async () => {
      const project = await setUp(given);
      const plain = await observe(given, codexExec);
      assert.deepEqual(plain, given.expected);

      const window = fixture.openWindow();
      const { id } = await window.runs.create(project.request());
      const schedule = await window.schedules.save({
        ...{ name: 'Nightly', folder: project.folder, prompt: 'Go', when: { kind: 'daily', time: '03:00' } },
        target: { kind: 'work', work: { access: 'default', worktree: true } },
      });
      assert.deepEqual(await observe(given, () => window.start().run('Go')), plain);
      assert.deepEqual(await observe(given, () => window.runs.drive(id, { onApproval: 'stop' })), plain);
      assert.deepEqual(await observe(given, () => window.schedules.runNow(schedule.id)), plain);
    });
  }

  it('keeps the denied folder under each access short of full, and in a planning turn', async () => {
    const project = await setUp({ config: { top: 'default_permissions = "mine"', tables: DENYING } });
    const window = fixture.openWindow();
    const view = window.start();
    const tried = { command: READ_AND_WRITE, seen: marks };
    for (const [access, expected] of [
      ['read-only', []],
      ['workspace', ['WROTE']],
      ['full', ['HIDDEN', 'WROTE']],
      ['profile:mine', ['WROTE']],
    ] as const) {
      view.conversation.configure({ access });
      assert.deepEqual(await observe(tried, () => view.run('Go')), expected, access);
    }
    const planning = () =>
      window.runs.plan({ folder: project.folder, objective: 'Add' }).catch(() => undefined);
    assert.deepEqual(await observe(tried, planning), []);
  });

  describeOnLinux('with a shell profile', () => {
    const PRINT = 'echo $MINE $LAB_PASS';
    const WITH_KEY = 'export MINE=FROM_PROFILE LAB_PASS=HIDDEN\n';
    const SNAPSHOTS = 'cat ~/.codex/shell_snapshots/* ~/.wheelhouse/codex-home/shell_snapshots/* 2>/dev/null';
    /** Commands run without Codex's snapshot of the shell until that is ready. */
    const untilSeen = ({ body }: ModelRequest) =>
      /Output:\\nFROM_PROFILE/.test(JSON.stringify(body)) || fixture.model.requests.length > 100
        ? text('Done.')
        : exec(PRINT);
    async function printed(work: () => Promise<unknown>) {
      fixture.model.reset();
      fixture.model.push(...Array(101).fill(untilSeen));
      await work();
      return marks(lastOutput(fixture.model));
    }
    beforeEach(async () => {
      // As when the desktop or systemd starts us. Bash then reads .bashrc for every sandboxed command.
      delete fixture.env.SHLVL;
      writeFiles(fixture.home, { '.bashrc': 'export MINE=FROM_PROFILE\n' });
      await setUp({ config: { shellSnapshot: true } });
    });

    it('gives commands the variables that the profile sets', async () => {
      assert.deepEqual(await printed(codexExec), ['FROM_PROFILE']);
      assert.deepEqual(await printed(() => fixture.openWindow().start().run('Go')), ['FROM_PROFILE']);
    });

    it('hides Codex’s shell snapshots from event-driven work', async () => {
      const window = fixture.openWindow();
      await printed(() => window.start().run('Go'));
      const [first, second] = [window.start(), window.start()];
      const event = (view: View, id: string) => () =>
        view.conversation.runAutomated({ id, label: 'Event', text: 'Go', variables: [] });
      const tried = { command: `${SNAPSHOTS}; ${WRITE}`, seen: marks };
      assert.deepEqual(await observe(tried, event(first, 'a')), ['WROTE']);
      writeFiles(source, { 'shell_snapshots/a.sh': 'FROM_PROFILE' });
      assert.deepEqual(await observe(tried, event(first, 'b')), ['WROTE']);
      assert.deepEqual(await observe(tried, event(second, 'c')), ['WROTE']);
    });

    it('hides the profile’s variables from event-driven work', async () => {
      writeFiles(fixture.home, { '.profile': WITH_KEY, '.bashrc': WITH_KEY, 'always.sh': WITH_KEY });
      fixture.env.BASH_ENV = join(fixture.home, 'always.sh');
      const { conversation } = fixture.openWindow().start();
      const event = () => conversation.runAutomated({ id: 'a', label: 'Event', text: 'Go', variables: [] });
      assert.deepEqual(await observe({ command: `${PRINT}; ${WRITE}`, seen: marks }, event), ['WROTE']);
    });

    describe('that sets the key of an added provider @long', () => {
      async function start(files: Record<string, string>, config?: CodexHomeOptions) {
        writeFiles(fixture.home, files);
        writeCodexHome(source, fixture.model.url, { shellSnapshot: true, ...config });
        const window = fixture.openWindow();
        const provider = {
          name: 'Lab',
          baseUrl: fixture.model.url,
          models: ['lab'],
          keyVariable: 'LAB_PASS',
        };
        await window.accounts.saveProvider(provider);
        await window.codex.restart();
        return window.start();
      }
      async function assertKeyless(view: View, ...ways: object[]) {
        for (const way of ways) {
          fixture.model.reset();
          fixture.model.push(exec('echo FROM_COMMAND $LAB_PASS', way), text('Done.'));
          await view.run('Go');
          assert.deepEqual(marks(lastOutput(fixture.model)), ['FROM_COMMAND'], JSON.stringify(way));
        }
      }

      for (const [name, tables] of [
        ['by default', ''],
        ['with a list of variables', '[shell_environment_policy]\ninclude_only = ["PATH", "HOME", "MINE"]'],
      ]) {
        it(`gives commands all of .bashrc but the key, ${name}`, async () => {
          const view = await start({ '.bashrc': WITH_KEY }, { tables });
          assert.deepEqual(await printed(() => view.run('Go')), ['FROM_PROFILE']);
          await assertKeyless(view, { login: false }, { tty: true }, { workdir: fixture.home });
        });
      }

      it('keeps a key in .bashrc from commands that inherit only core variables', async () => {
        const tables = '[shell_environment_policy]\ninherit = "core"';
        await assertKeyless(await start({ '.bashrc': WITH_KEY }, { tables }), {}, { login: false });
      });

      for (const [name, files, shellSnapshot] of [
        ['is off', {}, false],
        ['fails', { '.bashrc': 'exit 1\n' }, true],
        ['is of another folder', {}, true],
      ] as const) {
        it(`keeps a key in .profile from commands when the snapshot ${name}`, async () => {
          const view = await start({ '.profile': WITH_KEY, ...files }, { shellSnapshot });
          await assertKeyless(view, {}, { workdir: fixture.home });
        });
      }

      it('keeps a key in a file that every shell reads from commands', async () => {
        Object.assign(fixture.env, { SHLVL: '1', BASH_ENV: join(fixture.home, 'always.sh') });
        await assertKeyless(await start({ 'always.sh': WITH_KEY }), {}, { login: false });
      });
    });
  });

  it('is synced to a home that format 1 imported, without the trust that Codex gave itself there', async () => {
    const given = {
      config: { tables: INLINE_HOOK },
      home: GUARD_FILES,
      command: 'cat private/x',
      seen: marks,
    };
    await setUp(given);
    const copy = readFileSync(join(source, 'config.toml'), 'utf8')
      .replace(/cli_auth.*/, '')
      .replace('gpt-5.5', 'mine');
    const cloned = tempDir();
    const imported = `# Imported once from ${source}.\n${copy}\n[projects.${JSON.stringify(cloned)}]\ntrust_level = "trusted"\n`;
    writeFiles(fixture.codexHome, { 'config.toml': imported, 'sessions/.keep': '' });

    const window = fixture.openWindow();
    assert.deepEqual(await observe(given, () => window.start().run('Go')), ['BLOCKED']);
    const repaired = readFileSync(join(fixture.codexHome, 'config.toml'), 'utf8');
    assert.match(repaired, /^model = "mine"$/m);
    assert.match(repaired, /^cli_auth_credentials_store = "file"$/m);
    assert.deepEqual([repaired.includes(fixture.workspace), repaired.includes(cloned)], [true, false]);
  });

  it('leaves a conversation in the user’s own home fit for `codex` to resume', async () => {
    await setUp({});
    const window = fixture.openWindow('Own', { settings: () => ({ home: source }) });
    const view = window.start();
    const writing = { command: WRITE, seen: marks };
    await observe(writing, () => view.run('Go'));
    const threadId = view.conversation.threadId!;
    await window.close();
    assert.deepEqual(await observe(writing, () => codexExec('resume', threadId)), ['WROTE']);
    assert.equal(existsSync(fixture.codexHome), false);
  });
});
