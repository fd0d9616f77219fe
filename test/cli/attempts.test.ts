// @slow
import assert from 'node:assert/strict';
import { delimiter } from 'node:path';
import {
  agentByModel,
  CLAMP_PROJECT,
  OBJECTIVE,
  WORK,
} from '../services/automation/attempts/attempts-fixture';
import { SOURCE_FILE, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { git } from '../support/git';
import { gate, type Step } from '../support/replies';
import { installGh } from '../support/scripted-gh';
import { tempDir } from '../support/temp';
import { createCli, type Cli } from './fixture';

describe('wheelhouse run --attempts @long', function () {
  this.timeout(300_000);
  let cli: Cli;
  before(async () => (cli = await createCli()));
  after(() => cli?.close());

  const RUN = [
    'run',
    '--task-name',
    'clamp',
    '--objective',
    OBJECTIVE,
    '--tasks',
    TEMPLATE_FILE,
    '--no-review',
  ];

  it('resumes after a kill and Ctrl-C with no second worktree or run, shows a table, and gives the chosen one a pull request', async () => {
    const { folder } = writeGatedProject(cli.workspace, CLAMP_PROJECT);
    git(folder, 'config', 'user.name', 'A User');
    git(folder, 'config', 'user.email', 'user@example.com');
    assert.match((await cli.exits(2, [...RUN, '--attempts', '9'])).stderr, /from 2 to 8/);

    const held = gate();
    let step: Step = held.step;
    const agent = agentByModel((model) => (model === 'whole' ? step : []));
    cli.model.push(...Array.from({ length: 20 }, () => agent));
    const killed = cli.spawn([...RUN, '--attempts', '2', '--models', 'partial,whole', '--max-parallel', '1']);
    await Promise.race([held.reached, killed.then(({ stderr }) => assert.fail(stderr))]);
    killed.kill('SIGKILL');
    await killed;
    const again = gate();
    step = again.step;
    const before = await cli.json(0, ['attempts']);
    assert.deepEqual(
      [before.attempt_group.status, before.attempt_group.winner, before.outcome],
      ['interrupted', null, 'stopped'],
    );

    const stopped = cli.spawn(['resume']);
    await Promise.race([again.reached, stopped.then(({ stderr }) => assert.fail(stderr))]);
    stopped.kill('SIGINT');
    assert.equal((await stopped).exitCode, 1);
    assert.match((await stopped).stdout, /stopped before there was a winner: 1 passed, 1 stopped/);
    step = [];

    const { stdout } = await cli.exits(0, ['resume']);
    assert.match(
      stdout,
      /^Attempt 2 won because it fails none of the other attempts’ new tests, and attempt 1 fails 1 of 2\.$/m,
    );
    assert.match(
      stdout,
      /^ {2}2 winner +whole +Passed +2 tests +passes 1 of 1 +not reviewed +2 files, \+4 −0 +\d+ s +cost unknown, \d+ tokens$/m,
    );
    assert.equal(git(folder, 'worktree', 'list').split('\n').length, 3);
    assert.match((await cli.exits(0, ['attempts', 'diff', '1', '2'])).stdout, /^\+ {2}Math\.max\(low/m);

    await cli.exits(0, ['attempts', 'choose', '1']);
    const remote = tempDir();
    git(remote, 'init', '--bare');
    git(folder, 'remote', 'add', 'origin', remote);
    const env = { PATH: installGh().folder + delimiter + process.env.PATH };
    const taken = await cli.json(0, ['resume', '--branch', 'clamp', '--pr'], { env });
    assert.deepEqual(
      [taken.run_id, taken.outcome, taken.evidence.level, taken.gate.passed],
      [before.attempts[0].run_id, 'passed', 'proved', true],
    );
    assert.deepEqual(
      taken.attempts.map(({ run_id, outcome, winner }) => [run_id, outcome, winner]),
      [
        [before.attempts[0].run_id, 'passed', true],
        [before.attempts[1].run_id, 'abandoned', false],
      ],
    );
    assert.equal(`${git(remote, 'show', `clamp:${SOURCE_FILE}`)}\n`, WORK.partial[SOURCE_FILE]);
    assert.equal(git(folder, 'status', '--porcelain'), '');
  });
});
