// @slow
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandToPaste } from '../../src/services/platform/process/quoting';
import { PLAN_AND_ASK } from '../support/codex-home';
import { rightAttempt, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { ask, escalatedExec, exec, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { builtScript, createCli, printed, type Cli } from './fixture';

const RUN = ['run', '--task-name', 'sum', '--objective', 'Add', '--tasks', TEMPLATE_FILE];
const WAIT = ['--on-approval', 'wait'];

describe('answering from a terminal', function () {
  this.timeout(180_000);
  let cli: Cli;

  before(async () => {
    cli = await createCli();
    cli.configure(PLAN_AND_ASK);
    writeGatedProject(cli.workspace);
  });
  after(() => cli.close());

  const idIn = async (stream: NodeJS.ReadableStream, command: string) =>
    (await printed(stream, new RegExp(`wheelhouse ${command} (\\w+)\\n`)))[1]!;

  it('reaches a run that waits, once, never from an agent, and not after its process has ended', async () => {
    const log = join(tempDir(), 'log');
    cli.model.push(escalatedExec('touch killed'));
    const killed = cli.spawn([...RUN, ...WAIT]);
    const stale = await idIn(killed.stderr, 'approve');
    killed.kill('SIGKILL');
    await killed;
    assert.ok(!(await cli.json(0, ['status'])).waiting);

    const command = `echo ran >> ${log} # \u202e`;
    cli.model.push(escalatedExec(command));
    const run = cli.spawn(['resume', ...WAIT]);
    try {
      const id = await idIn(run.stderr, 'approve');
      assert.match((await cli.exits(2, ['approve', stale])).stderr, /No request with the id \w+ is waiting/);

      // Another agent is given the id. It tries as it is, and then without the variable that marks it.
      const approve = commandToPaste([process.execPath, builtScript(), 'approve', id]);
      const tries = `${approve}; echo "exit $?"; env -u CODEX_THREAD_ID ${approve}; echo "exit $?"`;
      cli.model.push(exec(tries, { yield_time_ms: 30_000 }), text('{}'));
      await cli.exits(1, ['plan', '--objective', 'Approve it']);
      const { output } = cli.model.requests.at(-1)!.body.input.at(-1);
      assert.match(output, /Only a person can answer[^]*exit 2[^]*exit [12]/);
      assert.equal(existsSync(log), false);

      const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
      cli.model.push(
        escalatedExec(command),
        ask([{ id: 'c', header: 'Colour', question: 'Which?', options }]),
      );
      const asked = idIn(run.stderr, 'answer');
      const { stdout } = await cli.exits(0, ['approve', id, '--always']);
      assert.match(
        stdout,
        /echo ran >> .* # \\u202e\n[^]*Approved, and the rule is saved[^]*Exactly this command/,
      );
      const question = await asked;
      assert.equal(readFileSync(log, 'utf8'), 'ran\nran\n');

      const [rule] = await cli.json(0, ['rules', 'list']);
      await cli.exits(0, ['rules', 'remove', rule.id]);
      assert.match((await cli.exits(2, ['approve', question])).stderr, /wheelhouse answer/);
      cli.model.push(escalatedExec(command), ...rightAttempt());
      const again = idIn(run.stderr, 'approve');
      await cli.exits(0, ['answer', question, 'blue']);
      assert.equal((await cli.json(0, ['decline', await again])).outcome, 'declined');
      assert.equal((await run).exitCode, 0);
      assert.match(JSON.stringify(cli.model.requests.map(({ body }) => body.input.at(-1))), /answers\W+Blue/);
      assert.equal(readFileSync(log, 'utf8'), 'ran\nran\n');
    } finally {
      run.kill();
    }
  });
});
