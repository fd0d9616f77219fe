import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../../src/services/create-services';
import { eventsSeen } from '../services/automation/monitors/fixture';
import { poll } from '../support/poll';
import { gate, text } from '../support/replies';
import { model, workspace } from './fixture';
import { extension, resetEditor, turnEnded, writeFile } from './extension-helpers';

describe('the editor as a monitor’s source', () => {
  let services: Services;
  let conversation: Awaited<ReturnType<typeof resetEditor>>;

  async function addMonitor(on: 'taskFailed' | 'newErrors') {
    conversation = await resetEditor();
    services = (await extension.activate()).runtime.services;
    const { id } = await services.monitors.save({
      ...{ name: on, folder: workspace, instruction: 'Fix it.', mode: 'start' },
      source: { kind: 'editor', on },
      target: { kind: 'conversation', conversationId: conversation.id },
    });
    await poll('the monitor to run', async () => (await services.monitors.list())[0]?.ownedHere);
    const log = () => services.monitors.deliveries(id);
    return async function events(count: number) {
      await poll(`${count} events`, () => log().reduce((sum, { events }) => sum + events, 0) >= count);
      await poll('the model to have them', () =>
        model.requests.some((each) => eventsSeen(each).length >= count),
      );
      await turnEnded(conversation, 'completed');
      return eventsSeen(model.requests.at(-1)!);
    };
  }

  async function runTask(name: string, exitCode: number, output = ''): Promise<void> {
    const script = `console.log(${JSON.stringify(output)}); process.exit(${exitCode})`;
    const execution = new vscode.ProcessExecution(process.execPath, ['-e', script], {
      env: { ELECTRON_RUN_AS_NODE: '1' },
    });
    const task = new vscode.Task(
      { type: 'process' },
      vscode.TaskScope.Workspace,
      name,
      'test',
      execution,
      '$msCompile',
    );
    task.presentationOptions = { reveal: vscode.TaskRevealKind.Never };
    let ended = false;
    const listening = vscode.tasks.onDidEndTask(({ execution }) => (ended ||= execution.task.name === name));
    await vscode.tasks.executeTask(task);
    await poll(`the end of ${name}`, () => ended).finally(() => listening.dispose());
  }

  afterEach(async () => {
    for (const { id } of await services.monitors.list()) await services.monitors.remove(id);
    await resetEditor();
  });

  it('reports failed tasks with the errors that they put in Problems, and more than three after a person’s edit', async () => {
    const events = await addMonitor('taskFailed');
    model.push(text('One.'), text('Two.'), text('Three.'), text('Four.'));
    await runTask('passing', 0);
    for (const name of ['a', 'b', 'c']) await runTask(name, 2);
    await events(3);
    const editor = await vscode.window.showTextDocument(writeFile('typed.txt', ''));
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'by hand'));
    await runTask('d', 3, `${editor.document.fileName}(1,1): error CS1005: It is broken.`);

    const seen = await events(4);
    assert.deepEqual(
      seen.map(({ metadata }) => metadata?.task),
      ['a', 'b', 'c', 'd'],
    );
    assert.match(seen[3]!.body, /^Exit code 3: .* process\.exit\(3\)/);
    assert.match(seen[3]!.body, /Errors in Problems:\ntyped\.txt:1: It is broken\./);
    await runTask('clears the error', 0);
  });

  it('sends the withheld event when the user chooses Go On', async () => {
    const events = await addMonitor('taskFailed');
    model.push(text('One.'), text('Two.'), text('Three.'), text('Four.'));
    await vscode.commands.executeCommand('notifications.clearAll');
    for (const name of ['a', 'b', 'c', 'held']) await runTask(name, 2);
    assert.equal((await events(3)).length, 3);
    await poll('the notification', async () => {
      await vscode.commands.executeCommand('notification.acceptPrimaryAction');
      return model.requests.some((each) => eventsSeen(each).length > 3);
    });
    assert.equal((await events(4))[3]!.metadata?.task, 'held');
  });

  it('reports only the errors that remain once the agent’s turn has ended', async () => {
    const problems = vscode.languages.createDiagnosticCollection();
    const report = (message: string) =>
      problems.set(file, [new vscode.Diagnostic(new vscode.Range(0, 0, 0, 1), message)]);
    const file = writeFile('edited.txt', '');
    const events = await addMonitor('newErrors');
    const blocker = gate();
    model.push([blocker.step, text('Edited.')], text('Fixed.'));
    await conversation.postAutomated({ id: randomUUID(), label: 'Test', text: 'Edit it', mode: 'start' });
    await blocker.reached;
    report('Half done');
    // Outwait the debounce of the Problems watcher, which fires no event.
    await sleep(2500);
    report('Left behind');
    blocker.open();

    const seen = await events(1).finally(() => problems.dispose());
    assert.deepEqual(
      seen.map(({ body }) => body),
      ['edited.txt:1: Left behind'],
    );
  });

  it('reports only errors that are new and in saved files', async () => {
    const problems = vscode.languages.createDiagnosticCollection();
    const at = (line: number, message: string, severity = vscode.DiagnosticSeverity.Error) =>
      new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), message, severity);
    const [saved, unsaved] = [writeFile('saved.txt', ''), writeFile('unsaved.txt', '')];
    problems.set(saved, [at(0, 'Old')]);
    const events = await addMonitor('newErrors');
    model.push(text('Fixed.'));
    for (const uri of [unsaved, saved]) {
      const editor = await vscode.window.showTextDocument(uri);
      await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'x\n'));
    }
    await vscode.workspace.save(saved);
    problems.set(unsaved, [at(0, 'Half typed')]);
    problems.set(saved, [at(1, 'Old'), at(4, 'New'), at(5, 'Unused', vscode.DiagnosticSeverity.Warning)]);

    const seen = await events(1).finally(() => problems.dispose());
    assert.deepEqual(
      seen.map(({ title, body }) => [title, body]),
      [['1 new error', 'saved.txt:5: New']],
    );
  });
});
