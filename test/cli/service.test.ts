// @slow
import assert from 'node:assert/strict';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createServices, type Services } from '../../src/services/create-services';
import { approvalId } from '../../src/shared/prompts';
import { openView, userTexts } from '../support/chat-fixture';
import { nextEvent } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { escalatedExec, gate, text } from '../support/replies';
import { createServiceManager } from '../support/service-manager';
import { tempDir } from '../support/temp';
import { simulateSleep, waitForRuns, waitForSchedule } from '../services/automation/schedules/fixture';
import { createCli, findOldNode, printed, type Cli } from './fixture';

describe('wheelhouse service @long', () => {
  let cli: Cli;
  let editor: Services;
  const manager = createServiceManager();
  const options = { env: { ...manager.env, OPENAI_API_KEY: 'sk-in-the-shell', WHEELHOUSE_TOKEN: 'sk-too' } };
  const started: ReturnType<Cli['spawn']>[] = [];

  function openEditor(label: string) {
    const { env, userHome, log } = cli;
    return createServices({ env, userHome, log, label, clientVersion: '1', settings: () => ({}) });
  }

  async function startService() {
    const service = cli.spawn(['service', 'run']);
    started.push(service);
    await printed(service.stderr!, /is running monitors and schedules/);
    return { service };
  }

  async function addDue(prompt: string, folder = cli.workspace, profile?: string) {
    const target = { kind: 'work', work: { access: 'workspace', profile } } as const;
    const when = { kind: 'interval', minutes: 10 } as const;
    const { id } = await editor.schedules.save({ name: prompt, prompt, folder, when, target });
    simulateSleep(editor, cli.dataFolder, id, 11);
    return id;
  }

  before(async () => {
    cli = await createCli();
    editor = openEditor('Editor');
  });
  after(async () => {
    for (const service of started) service.kill('SIGKILL');
    await Promise.all(started);
    await editor.dispose();
    await cli.close();
  });

  it('is not installed without a sign-in of its own, and leaves due work waiting', async () => {
    cli.configure({ provider: 'requires_openai_auth = true' });
    const { stderr } = await cli.exits(3, ['service', 'install'], options);
    assert.match(stderr, /wheelhouse login/);
    assert.deepEqual(manager.calls(), []);

    const { service } = await startService();
    const logged = printed(service.stderr!, /Schedule “Waits”: Sign in/);
    const id = await addDue('Waits');
    const waiting = await waitForSchedule(editor, id, ({ problem }) => problem);
    assert.match(waiting.problem!, /sign in/i);
    assert.equal(waiting.owner, 'Background service');
    await logged;

    // A process that is signed in runs the due schedule, although the first service still owns the scheduler.
    cli.configure();
    cli.model.push(text('Done.'));
    const { service: able } = await startService();
    assert.equal((await waitForRuns(editor, id)).status, 'done');
    for (const each of [service, able]) each.kill('SIGTERM');
    assert.deepEqual([(await service).exitCode, (await able).exitCode], [0, 0]);
  });

  it('is installed through the launcher with no secret, reports what is stale, and is removed', async () => {
    await cli.exits(0, ['service', 'install'], options);
    const { file, command, log } = await cli.json(0, ['service', 'status'], options);
    assert.ok(file.startsWith(cli.userHome));
    assert.deepEqual(command, [join(cli.dataFolder, 'bin', 'wheelhouse'), 'service', 'run']);
    assert.doesNotMatch(readFileSync(file, 'utf8'), /sk-/);

    const bound = { env: { ...manager.env, CDXM_ENDPOINT: 'unix:///a.sock', XDG_STATE_HOME: '/state' } };
    assert.match((await cli.exits(0, ['service', 'print'], bound)).stdout, /a\.sock[^]*\/state/);

    writeFileSync(log, 'An old line\nThe last line\n');
    const moved = { env: { ...manager.env, WHEELHOUSE_CODEX_HOME: '/elsewhere' } };
    const { stdout } = await cli.exits(1, ['service', 'status'], moved);
    assert.match(
      stdout,
      /Stale: WHEELHOUSE_CODEX_HOME is not set there, and \/elsewhere here[^]*\| The last line/,
    );

    await cli.exits(0, ['service', 'uninstall'], options);
    assert.ok(!existsSync(file));
  });

  it('keeps its launcher on a Node that can run it, also after a command on an older one', async () => {
    const launcher = join(cli.dataFolder, 'bin', 'wheelhouse');
    await cli.exits(0, ['skill', 'install', '--codex-home', tempDir()], { node: findOldNode() });
    const [, node] = /exec '?(.*?node)'? /.exec(readFileSync(launcher, 'utf8'))!;
    assert.equal(realpathSync(node!), realpathSync(process.execPath));
  });

  it('resumes a scheduled gated run after the service is killed', async () => {
    const { folder, profilePath } = project.writeGatedProject(tempDir());
    const blocker = gate();
    cli.model.push(...project.plans(project.FIX_TASK), [blocker.step], ...project.rightAttempt());
    const { service } = await startService();
    const id = await addDue('Fix the sum', folder, profilePath);
    await blocker.reached;
    const { service: next } = await startService();
    service.kill('SIGKILL');

    const { status, message, runId } = await waitForRuns(editor, id);
    assert.equal(status, 'done', message);
    assert.equal((await editor.runs.get(runId!))!.status, 'FINISHED');
    assert.equal(editor.schedules.history(id).length, 1);
    next.kill('SIGTERM');
    await next;
  });

  it('lets an editor answer its approval, and is replaced by that editor when killed', async () => {
    const { service } = await startService();
    cli.model.push(escalatedExec('echo approved > proof.txt'), text('Written.'));
    const prompted = nextEvent(editor.conversations.onPrompt);
    const id = await addDue('Write the proof');
    const view = openView(editor, (await prompted).conversation);
    const prompt = await view.prompt();
    assert.equal(view.state.ownedBy, 'Background service');
    const late = openEditor('Opened later');
    assert.partialDeepStrictEqual(await late.inbox.list(), [{ kind: 'approval', id: approvalId(prompt) }]);
    await late.dispose();
    await view.request({
      type: 'answer',
      promptId: prompt.id,
      answer: { kind: 'decision', decision: 'accept' },
    });
    assert.partialDeepStrictEqual(await waitForRuns(editor, id), { status: 'done', message: 'Written.' });
    assert.equal(readFileSync(join(cli.workspace, 'proof.txt'), 'utf8'), 'approved\n');
    await view.until(() => view.state.prompts.length === 0);

    editor.schedules.start();
    const blocker = gate();
    cli.model.push([blocker.step], text('Taken over.'));
    const asked = cli.model.requests.length;
    simulateSleep(editor, cli.dataFolder, id, 11);
    await blocker.reached;
    service.kill('SIGKILL');
    assert.equal((await waitForRuns(editor, id, 2)).status, 'stopped');
    simulateSleep(editor, cli.dataFolder, id, 11);
    assert.equal((await waitForRuns(editor, id, 3)).message, 'Taken over.');
    assert.equal((await editor.schedules.get(id)).owner, 'Editor');
    assert.deepEqual(cli.model.requests.slice(asked).map(userTexts), [
      ['Write the proof'],
      ['Write the proof'],
    ]);
  });

  it('ends when an update points the launcher elsewhere', async () => {
    const { service } = await startService();
    writeFileSync(join(cli.dataFolder, 'bin', 'wheelhouse'), '#!/bin/sh\n');
    assert.match(String((await service).stderr), /was updated/);
  });
});
