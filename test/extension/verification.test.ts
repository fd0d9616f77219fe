import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../support/codex-fixture';
import { gatedProjectFiles, PROFILE_FILE, SOURCE_FILE, sumOf, TEST_CHECK } from '../support/gated-project';
import { poll } from '../support/poll';
import { workspace } from './fixture';
import { extension, run } from './extension-helpers';

const SYNTAX_CHECK = { id: 'syntax', title: 'Syntax', command: ['node', '--check', SOURCE_FILE] };

describe('verification profiles in the editor', () => {
  const profile = vscode.Uri.file(join(workspace, PROFILE_FILE));
  const remove = (name: string) => rmSync(join(workspace, name), { recursive: true, force: true });

  const findTask = (name: string) =>
    poll(`the task "${name}"`, async () =>
      (await vscode.tasks.fetchTasks({ type: 'wheelhouse' })).find((task) => task.name === name),
    );

  async function exitCodeOf(name: string): Promise<number | undefined> {
    const task = await findTask(name);
    const ended = new Promise<number | undefined>((resolve) => {
      const listener = vscode.tasks.onDidEndTaskProcess(({ exitCode }) => {
        listener.dispose();
        resolve(exitCode);
      });
    });
    await vscode.tasks.executeTask(task);
    return ended;
  }

  const problems = (from = 'Wheelhouse') =>
    vscode.languages
      .getDiagnostics()
      .flatMap(([uri, all]) =>
        all
          .filter(({ source }) => source === from)
          .map(
            ({ range, message }) => `${relative(workspace, uri.fsPath)}:${range.start.line + 1} ${message}`,
          ),
      );

  before(() => extension.activate());
  beforeEach(() => writeFiles(workspace, gatedProjectFiles({ checks: [TEST_CHECK, SYNTAX_CHECK] })));
  after(async () => {
    await run('workbench.action.closeAllEditors');
    for (const terminal of vscode.window.terminals) terminal.dispose();
    for (const name of [
      '.codex',
      'node_modules',
      '.vscode/tasks.json',
      'src/sum.js',
      'test',
      'package.json',
      'test-report.xml',
    ])
      remove(name);
  });

  it('offers each profile and each check as a task of its folder', async () => {
    const tasks = await vscode.tasks.fetchTasks({ type: 'wheelhouse' });

    assert.deepEqual(tasks.map(({ name }) => name).sort(), ['default', 'default: syntax', 'default: test']);
    for (const { scope } of tasks) assert.equal((scope as vscode.WorkspaceFolder).uri.fsPath, workspace);
  });

  it('puts a failing test in Problems, until it passes', async () => {
    assert.equal(await exitCodeOf('default'), 1);
    const problem = await poll('a problem', () => problems()[0]);
    assert.match(problem, /^test.sum\.test\.js:6 .*adds two numbers: .*-1 !== 5/);

    writeFiles(workspace, { [SOURCE_FILE]: sumOf('a + b') });
    assert.equal(await exitCodeOf('default'), 0);
    await poll('the problem to go', () => problems().length === 0);
  });

  it('runs one check of a profile from tasks.json', async () => {
    const task = { label: 'Only syntax', type: 'wheelhouse', profile: PROFILE_FILE, check: 'syntax' };
    await vscode.workspace.getConfiguration('tasks', profile).update('tasks', [task]);

    assert.equal(await exitCodeOf('Only syntax'), 0);
  });

  it('reads a check’s output with its own problem matcher, from its working folder', async () => {
    const command = ['node', '-e', `console.log('sum.js(1,9):', 'error TS2304: No such name.')`];
    const check = { id: 'types', command, workdir: 'src', problem_matcher: '$tsc' };
    writeFiles(workspace, gatedProjectFiles({ checks: [check] }));

    assert.equal(await exitCodeOf('default: types'), 0);
    assert.match(await poll('a problem', () => problems('ts')[0]), /^src.sum\.js:1 No such name/);
  });

  it('shows where a broken profile is wrong', async () => {
    writeFiles(workspace, { [PROFILE_FILE]: '{\n  "checks": [\n    { "id": "a", "command": 5 }\n  ]\n}\n' });

    assert.equal(await exitCodeOf('default'), 2);
    assert.match(await poll('a problem', () => problems()[0]), /default\.json:3 .*command/);
  });

  it('proposes a profile that runs the project’s tests, and completes its fields', async () => {
    remove('.codex');
    await run('wheelhouse.createProfile');

    const { document } = vscode.window.activeTextEditor!;
    assert.equal(document.uri.fsPath, profile.fsPath);
    assert.equal(document.languageId, 'jsonc');
    assert.equal(await exitCodeOf('default'), 1);
    await poll('the failing test', () => problems().some((problem) => problem.includes('adds two numbers')));

    const inCheck = document.positionAt(readFileSync(profile.fsPath, 'utf8').indexOf('"command"'));
    await poll('the schema’s completions', async () => {
      const { items } = (await run(
        'vscode.executeCompletionItemProvider',
        profile,
        inCheck,
      )) as vscode.CompletionList;
      return items.some(({ label }) => JSON.stringify(label).includes('parallel_group'));
    });
  });
});
