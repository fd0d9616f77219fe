// @slow
import assert from 'node:assert/strict';
import { isRunning } from '../support/codex-fixture';
import { rightAttempt, TEMPLATE_FILE, writeGatedProject, type GatedProject } from '../support/gated-project';
import { poll } from '../support/poll';
import { escalatedExec, gate, text } from '../support/replies';
import { createCli, findOldNode, installRtk, type Cli } from './fixture';

const RUN = ['run', '--task-name', 'sum', '--objective', 'Make the sum right', '--tasks', TEMPLATE_FILE];

describe('a run that stops on the command line', function () {
  this.timeout(90_000);
  let cli: Cli;
  let files: GatedProject;
  beforeEach(async () => {
    cli = await createCli();
    files = writeGatedProject(cli.workspace, { unsandboxed: true });
  });
  afterEach(() => cli.close());

  it('exits with 3 at an approval that nobody can answer', async () => {
    cli.model.push(escalatedExec('touch approved'));
    assert.equal((await cli.json(3, RUN)).outcome, 'needs_person');
    assert.throws(() => files.read('approved'), /ENOENT/);
  });

  it('leaves no Codex process after Ctrl-C, a stop from elsewhere or a kill, and resumes each time', async () => {
    const rtk = installRtk();
    async function interrupt(args: string[], how: (pid: number) => unknown) {
      const blocker = gate();
      cli.model.push([blocker.step, text('Too late.')]);
      const options = { env: rtk.env, node: findOldNode(), detached: true };
      const child = cli.spawn([...args, '--codex-command', 'rtk codex'], options);
      await Promise.race([blocker.reached, child.then(({ stdout, stderr }) => assert.fail(stderr + stdout))]);
      const codex = Number(rtk.noted()[0]);
      await how(child.pid!);
      const result = await child;
      await poll('Codex to end', () => !isRunning(codex));
      return result;
    }

    // A terminal signals the whole process group.
    const cancelled = await interrupt(RUN, (pid) => process.kill(-pid, 'SIGINT'));
    const stopped = await interrupt(['resume'], () => cli.exits(0, ['stop']));
    for (const { exitCode, stdout } of [cancelled, stopped]) {
      assert.match(stdout, /\(stopped\)[^]*wheelhouse resume --task-name sum/);
      assert.equal(exitCode, 1);
    }
    await interrupt(['resume'], (pid) => process.kill(pid, 'SIGKILL'));

    cli.model.push(...rightAttempt());
    await cli.exits(0, ['resume']);
  });
});
