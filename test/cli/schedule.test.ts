import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServices } from '../../src/services/create-services';
import { openView } from '../support/chat-fixture';
import { writeCodexHome } from '../support/codex-home';
import { writeGatedProject } from '../support/gated-project';
import { startOtherServer } from '../support/other-server';
import { exec, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { createCli, type Cli } from './fixture';

describe('wheelhouse schedule', () => {
  let cli: Cli;
  before(async () => (cli = await createCli()));
  after(() => cli.close());

  it('adds, edits, runs, pauses, finds and removes a schedule', async () => {
    const add = ['schedule', 'add', 'Docs', '--prompt', 'Check the docs'];
    assert.match((await cli.exits(2, [...add, '--daily', '25:00'])).stderr, /a time of day/);
    const { id } = await cli.json(0, [...add, '--weekly', 'Friday 4pm', '--access', 'read-only']);
    assert.partialDeepStrictEqual(
      await cli.json(0, ['schedule', 'edit', 'docs', '--prompt', 'Read the docs']),
      {
        ...{ id, prompt: 'Read the docs', access: 'read-only', folder: cli.workspace, status: 'active' },
        when: { kind: 'weekly', weekday: 'fri', time: '16:00' },
      },
    );
    cli.model.push(text('They are fine.'));
    assert.match(
      (await cli.exits(0, ['schedule', 'run', id])).stdout,
      /done {2}conversation .* They are fine\./,
    );
    await cli.exits(0, ['schedule', 'pause', id]);
    const found = await cli.json(0, ['schedule', 'list', '--status', 'paused', '--search', 'DOCS read']);
    assert.partialDeepStrictEqual(found, [
      { id, next_run_at: null, last_run: { status: 'done', due_at: null } },
    ]);
    await cli.exits(0, ['schedule', 'remove', id]);
  });

  it('follows a project that has moved only once a command is run in its old path @long', async () => {
    const [old, moved] = [join(tempDir(), 'old'), join(tempDir(), 'moved')];
    mkdirSync(old);
    const add = ['schedule', 'add', 'Moves', '--prompt', 'Look', '--daily', '3:00', '--folder', old];
    const { id } = await cli.json(0, add);
    renameSync(old, moved);
    symlinkSync(moved, old, 'junction');
    assert.match((await cli.exits(1, ['schedule', 'run', id])).stdout, /now leads to .* through a link/);

    await cli.spawn(['doctor'], { cwd: old, env: { PWD: old } });
    cli.model.push(text('Here.'));
    assert.match((await cli.exits(0, ['schedule', 'run', id])).stdout, /Here\./);
    await cli.exits(0, ['schedule', 'remove', id]);
  });

  it('prints a reply’s markers as Markdown, and leaves them in JSON @long', async () => {
    const reply = 'Fine:codex-file-citation{path="a.md"}';
    const { id } = await cli.json(0, ['schedule', 'add', 'Cites', '--prompt', 'Look', '--daily', '3:00']);
    cli.model.push(text(reply));
    assert.match((await cli.exits(0, ['schedule', 'run', id])).stdout, / Fine \[a\.md\]\(a\.md\)$/m);
    const [found] = await cli.json(0, ['schedule', 'list', '--search', 'Cites']);
    assert.equal(found.last_run.message, reply);
    await cli.exits(0, ['schedule', 'remove', id]);
  });

  it('takes a run’s flags, keeps them through an edit, and refuses those that cannot apply', async () => {
    const { folder } = writeGatedProject(tempDir(), { git: true });
    const at = '2099-01-31T09:00:00.000Z';
    const add = ['schedule', 'add', 'Repair', '--prompt', 'Repair', '--folder', folder, '--at', at];
    assert.match((await cli.exits(2, [...add, '--pr'])).stderr, /--pr is for gated runs/);
    const gated = [
      ...add,
      '--profile',
      'default',
      '--no-review',
      '--require-proof',
      '--on-approval',
      'decline',
    ];
    assert.match((await cli.exits(2, [...gated, '--branch', 'a..b'])).stderr, /Git allows no branch/);
    const { id } = await cli.json(0, [...gated, '--branch', 'fix/', '--pr']);
    assert.partialDeepStrictEqual(await cli.json(0, ['schedule', 'edit', id, '--no-pr']), {
      ...{ when: { at }, worktree: true, branch: 'fix/', pull_request: false },
      ...{ review: false, require_proof: true, on_approval: 'decline' },
    });
    await cli.exits(0, ['schedule', 'remove', id]);
  });

  it('imports Codex GUI’s file once, and all of it or nothing', async () => {
    const file = join(tempDir(), 'switch-scheduled-tasks.json');
    const task = (id: string, schedule: object, more: object = {}) => ({
      ...{ id, title: id, prompt: 'Go', cwd: cli.workspace, schedule, status: 'active', runStatus: 'idle' },
      ...more,
    });
    const nextRunAt = Date.now() + 600_000;
    const tasks = [
      task('monday', { kind: 'weekly', time: '08:30', weekday: 0 }),
      task('hourly', { kind: 'interval', minutes: 60 }, { nextRunAt }),
      task('over', { kind: 'once', at: 1_700_000_000_000 }, { status: 'completed', nextRunAt: null }),
      task('moved', { kind: 'daily', time: '07:00' }, { cwd: join(cli.workspace, 'gone') }),
    ];
    writeFileSync(
      file,
      JSON.stringify([...tasks, task('bad', { kind: 'weekly', time: '08:30', weekday: 7 })]),
    );
    assert.match(
      (await cli.exits(2, ['schedule', 'import', file])).stderr,
      /"\[4\].schedule.weekday" must be from 0/,
    );

    writeFileSync(file, `\ufeff${JSON.stringify(tasks, undefined, 2).replaceAll('\n', '\r\n')}`);
    const outcomes = async () =>
      (await cli.json(0, ['schedule', 'import', file])).map(({ outcome }) => outcome);
    assert.deepEqual([await outcomes(), await outcomes()], [Array(4).fill('added'), Array(4).fill('known')]);
    assert.partialDeepStrictEqual(await cli.json(0, ['schedule', 'list']), [
      { name: 'monday', status: 'active', when: { weekday: 'mon', time: '08:30' } },
      { name: 'hourly', next_run_at: new Date(nextRunAt).toISOString() },
      { name: 'over', status: 'completed' },
      { name: 'moved', status: 'paused' },
    ]);

    writeFileSync(file, JSON.stringify([task('missed', { kind: 'once', at: 1_700_000_000_000 })]));
    assert.match((await cli.exits(0, ['schedule', 'import', file])).stdout, /passed without a run/);
  });

  it('runs the skill’s heartbeat commands for the agent’s own thread', async () => {
    await cli.exits(0, ['skill', 'install', '--codex-home', cli.codexHome]);
    const skill = readFileSync(join(cli.codexHome, 'skills', 'wheelhouse-inbox', 'SKILL.md'), 'utf8');
    const commands = ['on', 'status', 'off'].map(
      (verb) => new RegExp(`\`(.* heartbeat ${verb}.*)\``).exec(skill)![1],
    );
    const { env, userHome, log } = cli;
    const editor = createServices({
      env,
      userHome,
      log,
      label: 'Editor',
      clientVersion: '1',
      settings: () => ({}),
    });
    try {
      const view = openView(editor, editor.conversations.create(tempDir()));
      async function outputOf(command: string) {
        cli.model.push(exec(command, { yield_time_ms: 30_000 }), text('Done.'));
        await view.run('Try it');
        return cli.model.requests.at(-1)!.body.input.at(-1).output;
      }
      assert.match(await outputOf(commands[0]!), /wheelhouse: Permission denied/);
      view.conversation.configure({ access: 'full' });
      assert.match(
        await outputOf(commands.join(' && ')),
        /(Try it \(\w+\)\s+Every 5 minutes[^]*){2}The heartbeat is off/,
      );
    } finally {
      await editor.dispose();
    }
  });

  it('turns the heartbeat of a thread on another server on and off', async () => {
    const server = await startOtherServer(cli.env, writeCodexHome(tempDir(), cli.model.url));
    try {
      const threadId = await server.startThread(cli.workspace);
      const agent = { env: { CODEX_THREAD_ID: threadId } };
      const heartbeat = (...args: string[]) =>
        cli.json(0, ['--endpoint', server.endpoint, 'schedule', 'heartbeat', ...args], agent);
      const { id } = await heartbeat('on', '--prompt', 'Any mail?');
      const changed = await heartbeat('on', '--every', '1h');
      assert.partialDeepStrictEqual(changed, {
        id,
        prompt: 'Any mail?',
        when: { minutes: 60 },
        thread_id: threadId,
      });

      cli.model.push(text('None.'));
      assert.partialDeepStrictEqual(await cli.json(0, ['schedule', 'run', id]), { thread_id: threadId });
      assert.match(JSON.stringify(await server.messages(threadId)), /Any mail\?/);
      assert.deepEqual(await heartbeat('off'), { removed: [id] });
    } finally {
      await server.kill();
    }
  });
});
