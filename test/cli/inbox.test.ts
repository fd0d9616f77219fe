// @slow
import assert from 'node:assert/strict';
import { InboxMarkers } from '../../src/services/automation/inbox';
import { DataFolder } from '../../src/services/platform/files/data-folder';
import { reportsBlocker, TEMPLATE_FILE, writeGatedProject } from '../support/gated-project';
import { startNotifyServer, type NotifyServer } from '../support/notify-server';
import { escalatedExec, exec, gate, text } from '../support/replies';
import { tempDir } from '../support/temp';
import { createCli, type Cli } from './fixture';

interface Item {
  readonly id: string;
  readonly kind: string;
  readonly commands: string[][];
}

describe('wheelhouse inbox', function () {
  this.timeout(180_000);
  let cli: Cli;
  let server: NotifyServer;
  before(async () => {
    [cli, server] = await Promise.all([createCli(), startNotifyServer()]);
  });
  after(() => {
    server.close();
    return cli.close();
  });

  it('follows a run through a kill, an approval and a blocker, from another folder, and tells the URL', async () => {
    const files = writeGatedProject(cli.workspace);
    const markers = new InboxMarkers(new DataFolder(cli.env, cli.userHome));
    const elsewhere = { cwd: tempDir() };
    async function onlyItem(kind: string): Promise<(verb: string) => string[]> {
      const items: Item[] = await cli.json(0, ['inbox'], elsewhere);
      assert.deepEqual(
        items.map((item) => item.kind),
        [kind],
      );
      return (verb) => items[0]!.commands.find((words) => words[1] === verb)!.slice(1);
    }
    const set = await cli.exits(0, ['inbox', 'notify', 'set', '-'], { input: `${server.url}\n` });
    assert.doesNotMatch(set.stdout + set.stderr, /private-topic/);

    // A window with nothing to show waits on the markers, and learns of the kill.
    let hasWoken = false;
    const woken = new Promise<void>((resolve) => markers.whenWaiting(resolve)).then(() => (hasWoken = true));
    const blocker = gate();
    cli.model.push(exec('cat "$WHEELHOUSE_HOME/private-files/notify-url"'), [blocker.step, text('Late.')]);
    const first = cli.spawn(['run', '--objective', 'Fix `sum()`', '--tasks', TEMPLATE_FILE]);
    await blocker.reached;
    assert.match(
      JSON.stringify(cli.model.requests),
      /notify-url: (No such file|Permission denied|Operation not)/,
    );
    assert.equal(hasWoken, false);
    first.kill('SIGKILL');
    await Promise.all([first, woken]);

    const resume = (await onlyItem('interrupted'))('resume');
    cli.model.push(escalatedExec('echo yes > proof.txt'), ...reportsBlocker('The registry is down'));
    const second = cli.spawn(resume, elsewhere);
    await server.received(2);
    await cli.exits(0, (await onlyItem('approval'))('approve'), elsewhere);
    assert.equal((await second).exitCode, 3);
    assert.equal(files.read('proof.txt'), 'yes\n');

    assert.ok(markers.isWaiting);
    await cli.exits(0, (await onlyItem('blocked'))('unblock'), elsewhere);
    await cli.exits(0, (await onlyItem('needs_person'))('abandon'), elsewhere);
    assert.deepEqual([markers.isWaiting, markers.listBusy()], [false, []]);
    assert.deepEqual(await cli.json(0, ['inbox']), []);
    assert.deepEqual(
      server.posts.slice(0, 3).map(({ body }) => body.replace(/ in .*:/, ':')),
      ['Work was interrupted: Fix …', 'Codex asks for approval: Fix …', 'A run is blocked: Fix …'],
    );
  });
});
