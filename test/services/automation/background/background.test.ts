// @slow
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { builtScript } from '../../../cli/fixture';
import { backgroundProcesses, endBackgroundProcesses } from '../../../support/background';
import { isRunning, nextEvent } from '../../../support/codex-fixture';
import * as gated from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { escalatedExec, gate, text } from '../../../support/replies';
import { senderOf } from '../../../support/scripted-chatgpt';
import { createAccountsFixture, type AccountsFixture } from '../../codex/accounts/fixture';
import { ADDS, assertStopped } from '../../gate/runs-fixture';

const KEY = 'stored4background5a1f';

describe('a run in a background process', () => {
  let fixture: AccountsFixture;
  let project: gated.GatedProject;
  before(function () {
    if (process.platform === 'win32') this.skip();
  });
  beforeEach(async () => {
    fixture = await createAccountsFixture();
    project = gated.writeGatedProject(fixture.workspace, ADDS);
  });
  afterEach(async () => {
    await fixture.close();
    endBackgroundProcesses(fixture.dataDir);
  });

  const openWindow = (label: string, cliScript = builtScript()) =>
    fixture.openWindow(label, { cliScript, openFolders: () => [fixture.workspace] });
  const theProcess = () => {
    const all = backgroundProcesses(fixture.dataDir);
    assert.equal(all.length, 1);
    return all[0]!;
  };

  it('goes on with the window’s key after that has closed, is answered from another, and then exits', async () => {
    const first = openWindow('First');
    const provider = { name: 'Local', baseUrl: fixture.model.url, models: ['llama'], key: KEY };
    first.accounts.choose((await first.accounts.saveProvider(provider)).id);
    const held = gate();
    const [opened, ...rest] = text('One moment.');
    const streamed = [opened!, rest[0]!, held.step, ...rest.slice(1), escalatedExec('echo allowed')];
    fixture.model.push(streamed, ...gated.rightAttempt());
    const { id, conversationId } = await first.runs.create(project.request({ review: false }));
    await Promise.all([1, 2].map(() => first.background.start({ kind: 'run', id })));
    assert.equal((await first.runs.get(id))?.ownerLabel, 'Background process');
    const { pid, words } = theProcess();
    assert.ok(!words.includes(KEY), 'The key is in the command line or the environment.');
    await first.close();
    fixture.stored.clear();

    const second = openWindow('Second');
    const ended = nextEvent(second.background.onEnded);
    const view = second.show(conversationId!);
    await view.until(() => view.texts('reply')[0] === 'One ');
    held.open();
    await view.conversation.answer((await view.prompt()).id, { kind: 'decision', decision: 'accept' });

    assert.deepEqual(await ended, { kind: 'run', id });
    assertStopped((await second.runs.get(id))!, 'passed');
    assert.deepEqual(fixture.model.requests.map(senderOf), [KEY, KEY, KEY]);
    await poll('the process to exit', () => !isRunning(pid));
    assert.deepEqual(fixture.filesWith(KEY), []);
    await view.until(() => view.texts('reply').join() === 'One moment.,Now it adds.');
  });

  it('is started again after a kill, and ends when the run is stopped', async () => {
    const window = openWindow('First');
    const [killed, stopped] = [gate(), gate()];
    fixture.model.push([killed.step], [stopped.step]);
    const { id } = await window.runs.create(project.request());
    const ended = nextEvent(window.background.onEnded);
    await window.background.start({ kind: 'run', id });
    await killed.reached;
    process.kill(theProcess().pid, 'SIGKILL');

    await stopped.reached;
    const { pid } = theProcess();
    await assert.rejects(window.background.start({ kind: 'run', id }), /active in “Background process”/);
    await window.runs.stop(id);
    assert.deepEqual(await ended, { kind: 'run', id });
    assertStopped((await window.runs.get(id))!, 'stopped');
    await poll('the process to exit', () => !isRunning(pid));
  });

  it('names its log if it cannot start, and leaves the run as it was', async () => {
    const window = openWindow('First', `${builtScript()}.missing`);
    const run = await window.runs.create(project.request());
    const { message } = await window.background.start({ kind: 'run', id: run.id }).catch((error) => error);
    const [, log] = /ended unexpectedly \(exit code 1\)\. Its log is (.*)\.$/.exec(message)!;
    assert.match(readFileSync(log!, 'utf8'), /Cannot find module/);
    assert.deepEqual(await window.runs.get(run.id), run);
  });
});
