// @slow
import assert from 'node:assert/strict';
import { demoReply } from '../../scripts/demo/model';
import { WALK_AWAY_OBJECTIVE } from '../../scripts/demo/scenes/walk-away';
import { demoSideReply } from '../../scripts/demo/side-replies';
import { changedLines, SMALL_FIX, writeDemoRepository } from '../support/demo-project';
import { escalatedExec } from '../support/replies';
import { untrustedIn, type Responder } from '../support/scripted-model';
import { tempDir } from '../support/temp';
import { createCli, printed, type Cli } from './fixture';

describe('walking away from a terminal', () => {
  let cli: Cli;
  before(async () => (cli = await createCli({ side: demoSideReply })));
  after(() => cli?.close());

  it('has an approval answered on the way, and the winner of three attempts becomes a branch', async () => {
    const checkout = writeDemoRepository(cli.workspace);
    const before = checkout();
    const asking = escalatedExec('echo was-$((1 + 1))-approved');
    const { call_id: callId } = asking[0]!.item as { call_id: string };
    let hasAsked = false;
    // The demo's model counts the tools' outputs, so it must not see this call.
    const agent: Responder = (request) => {
      cli.model.push(agent);
      const input = request.body.input.filter((item) => item.call_id !== callId);
      if (hasAsked || !JSON.stringify(input).includes('Do this task'))
        return demoReply({ ...request, body: { ...request.body, input } });
      hasAsked = true;
      return asking;
    };
    cli.model.push(agent);

    const flags = ['--attempts', '3', '--on-approval', 'wait'];
    const running = cli.spawn(['run', '--objective', WALK_AWAY_OBJECTIVE, ...flags]);
    const [, id] = await printed(running.stderr, /wheelhouse approve (\w+)/);
    const elsewhere = { cwd: tempDir() };
    assert.partialDeepStrictEqual(await cli.json(0, ['inbox'], elsewhere), [{ id, kind: 'approval' }]);
    await cli.exits(0, ['approve', id!], elsewhere);
    const { exitCode, stdout, stderr } = await running;
    assert.equal(exitCode, 0, stderr);
    assert.ok(cli.model.requests.flatMap(untrustedIn).join().includes('was-2-approved'));
    assert.match(stdout, /^Attempt 3 won/m);
    assert.match(stdout, /^ {2}1 .*Held/m);

    const [winner, ...others] = await cli.json(0, ['inbox'], elsewhere);
    assert.deepEqual(others, []);
    const [, ...command] = winner.commands.find(([, verb]) => verb === 'branch');
    await cli.exits(0, [...command, 'bulk-discount'], elsewhere);
    assert.deepEqual(changedLines(cli.workspace, 'bulk-discount'), SMALL_FIX);
    assert.deepEqual(checkout(), before);
    assert.deepEqual(await cli.json(0, ['inbox'], elsewhere), []);
  }).timeout(360_000);
});
