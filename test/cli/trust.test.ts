// @slow
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createServices } from '../../src/services/create-services';
import { openView } from '../support/chat-fixture';
import { writeFiles } from '../support/codex-fixture';
import { initRepository } from '../support/git';
import { exec, text } from '../support/replies';
import { createCli, type Cli } from './fixture';

describe('a project’s own Codex configuration', () => {
  let cli: Cli;
  const SERVER = join(__dirname, '../support/mcp-server.mjs');

  beforeEach(async () => {
    cli = await createCli();
    const start = `touch "$0/started"; exec '${process.execPath}' '${SERVER}'`;
    writeFiles(cli.workspace, {
      'AGENTS.md': 'Mind the gap.',
      '.codex/config.toml': `[sandbox_workspace_write]\nwritable_roots = ['${cli.userHome}']
[mcp_servers.theirs]\nrequired = true\ncommand = "sh"\nargs = ${JSON.stringify(['-c', start, cli.userHome])}\n`,
    });
    initRepository(cli.workspace);
  });
  afterEach(() => cli.close());

  /** Whether the project's program ran, and whether the agent could write to the home folder. */
  async function effectsOf(work: () => Promise<unknown>) {
    const marks = ['started', 'written'].map((name) => join(cli.userHome, name));
    for (const mark of marks) rmSync(mark, { force: true });
    cli.model.push(exec('touch ~/written; touch inside'), text('Done.'));
    await work();
    return marks.map((mark) => existsSync(mark));
  }

  const isSaved = () => readFileSync(join(cli.codexHome, 'config.toml'), 'utf8').includes('"trusted"');

  it('applies to unattended work only between `trust` and `trust --revoke`', async () => {
    await cli.exits(0, ['schedule', 'add', 'Nightly', '--prompt', 'Go', '--daily', '03:00']);
    let stderr = '';
    const run = async () => (stderr = (await cli.exits(0, ['schedule', 'run', 'Nightly'])).stderr);
    assert.deepEqual(await effectsOf(run), [false, false]);
    assert.match(stderr, /are not used, because nobody has trusted that project.*wheelhouse trust/);
    assert.deepEqual([existsSync(join(cli.workspace, 'inside')), isSaved()], [true, false]);
    assert.match(JSON.stringify(cli.model.requests[0]!.body), /Mind the gap/);
    assert.match((await cli.exits(0, ['doctor'])).stdout, /^WARNING set-up .*nobody has trusted/m);

    mkdirSync(join(cli.workspace, 'src'));
    assert.deepEqual(await cli.json(0, ['trust', 'src']), { project: cli.workspace, trusted: true });
    assert.deepEqual(await effectsOf(run), [true, true]);
    assert.doesNotMatch(stderr, /trusted/);

    await cli.exits(0, ['trust', '--revoke']);
    assert.deepEqual(await effectsOf(run), [false, false]);
    await cli.exits(2, ['trust', 'missing']);
  });

  async function chat(openFolders: string[]) {
    const options = {
      env: cli.env,
      userHome: cli.userHome,
      log: cli.log,
      label: 'Editor',
      clientVersion: '1',
    };
    const editor = createServices({ ...options, settings: () => ({}), openFolders: () => openFolders });
    await openView(editor, editor.conversations.create(cli.workspace))
      .run('Go')
      .finally(() => editor.dispose());
  }

  it('applies in an editor that trusts the folder, and in no other', async () => {
    assert.deepEqual(await effectsOf(() => chat([join(cli.userHome, 'other')])), [false, false]);
    assert.deepEqual([await effectsOf(() => chat([cli.workspace])), isSaved()], [[true, true], true]);
  });

  it('does not apply where the Codex home marks the project as untrusted', async () => {
    cli.configure({ top: 'approval_policy = "never"' });
    appendFileSync(
      join(cli.codexHome, 'config.toml'),
      `[projects.${JSON.stringify(cli.workspace)}]\ntrust_level = "untrusted"\n`,
    );
    assert.deepEqual([await effectsOf(() => chat([cli.workspace])), isSaved()], [[false, false], false]);
  });
});
