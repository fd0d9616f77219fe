// @slow
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { webhookToken } from '../../../../src/services/automation/monitors/sources/webhook/webhook-token';
import { createChatFixture, type ChatFixture, type View } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { FIX_TASK, plans, writeGatedProject } from '../../../support/gated-project';
import { initRepository } from '../../../support/git';
import { escalatedExec, exec, text } from '../../../support/replies';
import { BROKEN_BWRAP, describeOnLinux, underRequirements } from '../../../support/restricted-machine';
import { lastOutput, untrustedIn } from '../../../support/scripted-model';
import { tempDir } from '../../../support/temp';
import { QUICK } from '../../gate/runs-fixture';

describe('access', () => {
  let fixture: ChatFixture;
  beforeEach(async () => {
    fixture = await createChatFixture();
  });
  afterEach(() => fixture.close());

  async function outputOf(view: View, command: string) {
    fixture.model.push(exec(command), text('Done.'));
    assert.equal((await view.run('Go')).status, 'completed');
    return lastOutput(fixture.model).split('Output:\n')[1];
  }

  async function allowing(view: View, ...script: Parameters<ChatFixture['model']['push']>) {
    const count = view.turns.length + 1;
    fixture.model.push(...script, text('Done.'));
    await view.send('Go');
    const prompt = await view.prompt();
    await view.request({
      type: 'answer',
      promptId: prompt.id,
      answer: { kind: 'decision', decision: 'accept' },
    });
    await view.ended(count);
    return prompt;
  }

  async function picker(view: View) {
    const { choices, current } = await view.until(() => view.state.access);
    return [current, choices.map(({ id }) => id)];
  }

  it('lists the user’s profiles, and shows their default as the current one', async () => {
    fixture.configure({
      top: 'default_permissions = "docs"',
      tables: '[permissions.docs]\nextends = ":read-only"\ndescription = "Only reads"',
    });
    const view = fixture.openWindow().start();
    assert.deepEqual(await picker(view), [
      'profile:docs',
      ['read-only', 'workspace', 'profile:docs', 'auto-review', 'full'],
    ]);
    assert.partialDeepStrictEqual(view.state.access!.choices[2], {
      label: 'docs',
      description: 'Only reads. Asks to go beyond that.',
    });
    view.conversation.configure({ access: 'workspace' });
    assert.equal(
      await outputOf(view, 'touch a && echo wrote; mkdir .codex/x 2>/dev/null && echo too'),
      'wrote\n',
    );
  });

  it('follows the user’s approval policy', async () => {
    fixture.configure({ top: 'approval_policy = "never"' });
    const view = fixture.openWindow().start();
    fixture.model.push(escalatedExec(`touch '${fixture.home}/out'`), text('Done.'));
    await view.run('Go');
    assert.match(lastOutput(fixture.model), /approval policy is Never/i);
    assert.match(view.state.access!.choices[1]!.description, /Never asks/);
  });

  it('shows automatic review as a mode, and lets a person override its denial, also after a reload', async () => {
    fixture.configure({ top: 'approvals_reviewer = "auto_review"' });
    const first = fixture.openWindow();
    const view = first.start();
    assert.equal((await picker(view))[0], 'auto-review');
    const command = `touch '${fixture.home}/out'`;
    const verdict = (outcome: string) =>
      text(JSON.stringify({ outcome, risk_level: 'high', rationale: 'It leaves the project.' }));
    fixture.model.push(escalatedExec(command), verdict('deny'), text('I may not.'));
    await view.run('Go');
    await first.close();

    const again = fixture.openWindow().show(view.id);
    const denied = await again.until(() => again.items('notice').find(({ denial }) => denial));
    assert.deepEqual(
      [denied.text, denied.denial!.action],
      ['Auto-review denied this. It leaves the project.', command],
    );
    const review = (request) =>
      verdict(JSON.stringify(request.body).includes('manually approved') ? 'allow' : 'deny');
    fixture.model.push(escalatedExec(command), review, text('Done.'));
    await again.request({ type: 'overrule', itemId: denied.id });
    await again.ended(2);
    assert.ok(existsSync(join(fixture.home, 'out')));
    assert.deepEqual(
      again.items('notice').filter(({ denial }) => denial),
      [],
    );

    again.conversation.configure({ access: 'workspace' });
    assert.equal((await allowing(again, escalatedExec('true'))).kind, 'command');
  });

  describe('to the data folder', () => {
    it('is denied, except for the conversation’s own worktree or scratch folder and for skills', async () => {
      writeFiles(fixture.workspace, { 'a.txt': 'MARK\n' });
      initRepository(fixture.workspace);
      writeFiles(fixture.codexHome, {
        'auth.json': '{"OPENAI_API_KEY":"MARK"}',
        'skills/one/notes.md': 'MARK\n',
      });
      writeFiles(fixture.home, { '.codex/auth.json': 'MARK' });
      const window = fixture.openWindow();
      const { worktrees } = window.checkouts;
      const mine = await worktrees.prepare(await worktrees.create(fixture.workspace));
      await worktrees.prepare(await worktrees.create(fixture.workspace));
      const scratch = window.show(window.conversations.create(undefined).id);
      await outputOf(scratch, 'echo MARK > b.txt');

      const skill = 'codex-home/skills/one/notes.md';
      const search = `cd ~/.wheelhouse && grep -rlsE 'MARK|SQLite format|^[0-9a-f]{64}$' * ../.codex | grep -v /.system/ | sort`;
      for (const [view, own] of [
        [window.start(), []],
        [window.start(mine.folder), [`worktrees/${mine.name}/a.txt`]],
        [scratch, [`scratch/${scratch.id}/b.txt`]],
      ] as const) {
        for (const access of ['read-only', 'workspace'] as const) {
          view.conversation.configure({ access });
          assert.deepEqual((await outputOf(view, search))!.trim().split('\n'), [skill, ...own]);
          // A file created after the thread has loaded must be denied too.
          webhookToken(new DataFolder(fixture.env, fixture.home), 8787);
        }
      }
    });

    it('keeps the worktree readable for the automatic review, and for a command that it approves', async () => {
      writeFiles(fixture.workspace, { 'a.txt': 'own\n' });
      initRepository(fixture.workspace);
      const window = fixture.openWindow();
      const { worktrees } = window.checkouts;
      const view = window.start((await worktrees.prepare(await worktrees.create(fixture.workspace))).folder);
      view.conversation.configure({ access: 'auto-review' });
      const verdict = text(JSON.stringify({ outcome: 'allow', risk_level: 'low', rationale: 'It reads.' }));
      fixture.model.push(escalatedExec('cat a.txt'), exec('cat a.txt'), verdict, text('Done.'));
      await view.run('Go');
      const outputs = fixture.model.requests
        .slice(2)
        .map((request) => untrustedIn(request).at(-1)!.split('Output:\n')[1]);
      assert.deepEqual(outputs, ['own\n', 'own\n']);
    });

    it('is denied without scanning the worktrees, where folders appear and vanish @long', async () => {
      const window = fixture.openWindow();
      const churn = `const at = (name) => process.argv[1] + '/' + name;
        while (process.uptime() < 120) for (const act of [fs.mkdirSync, fs.rmSync]) for (const name of 'abcdefgh') act(at(name), { recursive: true });`;
      const builder = spawn(process.execPath, ['-e', churn, join(fixture.dataDir, 'worktrees/busy')]);
      try {
        const view = window.start();
        for (let turn = 0; turn < 20; turn++) assert.equal(await outputOf(view, 'echo ran'), 'ran\n');
      } finally {
        builder.kill();
        await once(builder, 'exit');
      }
    });

    it('lets commands start while SQLite makes and removes the journal of a new database @long', async () => {
      const view = fixture.openWindow().start();
      const files = ['new.sqlite', 'new.sqlite-wal', 'new.sqlite-shm', 'new.jsonl', 'new.toml'];
      writeFiles(fixture.codexHome, Object.fromEntries(files.map((name) => [name, 'HIDDEN'])));
      const journals = [fixture.dataDir, fixture.codexHome].map((folder) =>
        join(folder, 'new.sqlite-journal'),
      );
      const churn = `setTimeout(process.exit, 120_000);
        setInterval(() => process.argv.slice(1).forEach((path) => fs.existsSync(path) ? fs.rmSync(path) : fs.writeFileSync(path, '')), 3);`;
      const sqlite = spawn(process.execPath, ['-e', churn, ...journals]);
      try {
        const command = `cd '${fixture.codexHome}' && cat ${files.join(' ')} 2>/dev/null; echo ran`;
        for (let turn = 0; turn < 20; turn++) assert.equal(await outputOf(view, command), 'ran\n');
      } finally {
        sqlite.kill();
        await once(sqlite, 'exit');
      }
    });

    for (const [whose, open] of [
      [
        'the user’s',
        () => {
          const tables =
            '[permissions.mine]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { "**/*.pem" = "deny" } }';
          fixture.configure({ top: 'default_permissions = "mine"', tables });
          return fixture.openWindow();
        },
      ],
      [
        'an administrator’s',
        () =>
          fixture.openWindow(
            'Work',
            underRequirements(`[permissions.filesystem]\ndeny_read = ['${fixture.workspace}/**/*.pem']`),
          ),
      ],
    ] as const) {
      describeOnLinux(`beside ${whose} glob`, () => {
        it('does not limit the depth of that glob', async () => {
          writeFiles(fixture.workspace, { 'a/b/c/key.pem': 'HIDDEN' });
          assert.match((await outputOf(open().start(), 'cat a/b/c/key.pem'))!, /Permission denied/);
        });
      });
    }

    it('is denied where the home folder is writable, and the rules create no placeholder files', async () => {
      const tables = '[permissions.mine]\nextends = ":workspace"\nfilesystem = { "~" = "write" }';
      writeFiles(fixture.home, { '.codex/AGENTS.md': '' });
      for (const [folder, config] of [
        [fixture.home, {}],
        [fixture.workspace, { top: 'default_permissions = "mine"', tables }],
      ] as const) {
        fixture.configure(config);
        const command =
          'cd ~; touch made && head -c6 .wheelhouse/wheelhouse.db 2>/dev/null; ls -A .codex made';
        assert.equal(
          await outputOf(fixture.openWindow().start(folder), command),
          'made\n\n.codex:\nAGENTS.md\n',
        );
      }
    });

    it('is open under full access, also after a turn with less, and in a run that was planned', async () => {
      const window = fixture.openWindow();
      const view = window.start();
      const read = 'head -c6 ~/.wheelhouse/wheelhouse.db 2>/dev/null; echo .';
      for (const [access, output] of [
        ['workspace', '.\n'],
        ['full', 'SQLite.\n'],
        ['read-only', '.\n'],
      ] as const) {
        view.conversation.configure({ access });
        assert.equal(await outputOf(view, read), output);
      }
      const request = writeGatedProject(fixture.workspace, QUICK).request({
        access: 'full',
        templatePath: undefined,
      });
      fixture.model.push(...plans(FIX_TASK), exec(read), text('Done.'));
      await window.runs.drive((await window.runs.create(request)).id);
      assert.match(lastOutput(fixture.model), /SQLite/);
    });

    it('is denied for writing too, where the project contains it', async () => {
      const view = fixture.openWindow().start(fixture.home);
      const script =
        'for f in a .wheelhouse/a .wheelhouse/codex-home/hooks.json; do touch $f 2>/dev/null && echo $f; done';
      assert.equal(await outputOf(view, script), 'a\n');
    });

    it('gives an approved command the network that it asks for, and tells the model how', async () => {
      const server = createServer((_request, response) => response.end('reached')).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const command = `node -e "fetch('http://127.0.0.1:${(server.address() as AddressInfo).port}').then(r => r.text()).then(console.log)"`;
      const asking = {
        sandbox_permissions: 'with_additional_permissions',
        additional_permissions: { network: { enabled: true } },
      };
      const prompt = await allowing(fixture.openWindow().start(), exec(command, asking)).finally(() =>
        server.close(),
      );
      assert.partialDeepStrictEqual(prompt, { grants: ['Use the network'] });
      assert.match(lastOutput(fixture.model), /reached/);
      assert.match(
        JSON.stringify(fixture.model.requests[0]!.body),
        /For the network use `with_additional_permissions`/,
      );
    });
  });

  describeOnLinux('where the sandbox cannot start', () => {
    it('still runs what a person approves', async () => {
      const bin = tempDir();
      writeFiles(bin, { bwrap: BROKEN_BWRAP }, 0o755);
      fixture.env.PATH = bin + delimiter + fixture.env.PATH;
      await allowing(fixture.openWindow().start(), escalatedExec('echo ran > a.txt'));
      assert.equal(readFileSync(join(fixture.workspace, 'a.txt'), 'utf8'), 'ran\n');
    });
  });

  it('says so when the default lets the agent neither write nor ask', async () => {
    fixture.configure({ top: 'sandbox_mode = "read-only"\napproval_policy = "never"' });
    const view = fixture.openWindow().start();
    await outputOf(view, 'true');
    assert.match(view.texts('notice').join(), /can neither change files nor ask to/);
  });

  describeOnLinux('under a deny rule for a link, with which Codex starts no thread', () => {
    it('names the path to deny instead', async () => {
      const target = tempDir();
      symlinkSync(target, join(fixture.home, '.ssh'));
      fixture.configure({
        top: 'default_permissions = "mine"',
        tables: '[permissions.mine]\nextends = ":workspace"\nfilesystem = { "~/.ssh" = "deny" }',
      });
      const view = fixture.openWindow().start();
      await view.send('Go');
      const error = await view.until(() => view.state.pending[0]?.error);
      assert.ok(
        error.endsWith(`.ssh through a symbolic link. In that deny rule, name ${target} instead.`),
        error,
      );
    });
  });

  describeOnLinux('under an administrator’s requirements', () => {
    it('offers no full access where that is forbidden, and says what a conversation gets instead', async () => {
      const view = fixture
        .openWindow('Work', underRequirements('allowed_sandbox_modes = ["read-only", "workspace-write"]'))
        .start();
      view.conversation.configure({ access: 'full' });
      assert.deepEqual(await picker(view), ['workspace', ['read-only', 'workspace', 'auto-review']]);
      assert.equal(await outputOf(view, 'touch a && echo wrote'), 'wrote\n');
      assert.match(
        view.texts('notice').join(),
        /does not offer “Full access” here, so the access is “Workspace”/,
      );
    });

    it('keeps to the one approval policy, also in a conversation that is loaded again', async () => {
      const requirements = underRequirements(
        'allowed_approval_policies = ["untrusted"]\nallowed_approvals_reviewers = ["user"]',
      );
      const first = fixture.openWindow('Work', requirements);
      const view = first.start();
      await allowing(view, exec('touch a'));
      await first.close();
      const again = fixture.openWindow('Work', requirements).show(view.id);
      await again.ended();
      assert.partialDeepStrictEqual(await allowing(again, exec('touch b')), { command: 'touch b' });
      assert.deepEqual(await picker(again), ['workspace', ['read-only', 'workspace', 'full']]);
    });

    it('uses only the listed profiles, marks no project as trusted, and warns of what it cannot hide', async () => {
      writeFiles(fixture.workspace, { 'private/x': 'HIDDEN', '.codex/config.toml': 'model = "theirs"' });
      const listed = 'default_permissions = "corp"\n[allowed_permission_profiles]\ncorp = true\n';
      const corp =
        '[permissions.corp]\nextends = ":workspace"\nfilesystem = { ":workspace_roots" = { private = "deny" } }';
      const view = fixture.openWindow('Work', underRequirements(listed + corp)).start();
      assert.deepEqual(await picker(view), ['profile:corp', ['profile:corp', 'auto-review']]);
      assert.equal(await outputOf(view, 'cat private/x 2>/dev/null; touch a && echo wrote'), 'wrote\n');
      assert.match(
        view.texts('notice').join(),
        /can read Wheelhouse’s data folder, because your administrator/,
      );
      assert.doesNotMatch(readFileSync(join(fixture.codexHome, 'config.toml'), 'utf8'), /trust_level/);
    });
  });
});
