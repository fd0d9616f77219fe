import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import type { Conversation } from '../../src/services/conversations/conversation';
import { poll } from '../support/poll';
import { run, sendToModel, resetEditor, writeFile } from './extension-helpers';

const LINES = 'one\ntwo words\nthree\nfour\n';

describe('editor context', () => {
  let conversation: Conversation;
  let problems: vscode.DiagnosticCollection;

  beforeEach(async () => {
    conversation = await resetEditor();
    problems = vscode.languages.createDiagnosticCollection();
  });
  afterEach(() => problems.dispose());

  async function select(uri: vscode.Uri, ...ranges: [number, number, number, number][]) {
    const editor = await vscode.window.showTextDocument(uri);
    editor.selections = ranges.map((range) => new vscode.Selection(...range));
    // Wait for a round trip. Until the new selection is echoed back, an older one may still overwrite it.
    await editor.edit(() => {});
    return editor;
  }

  async function runCodeAction(uri: vscode.Uri, range: vscode.Range, title: string): Promise<void> {
    const { command } = await poll(`the code action "${title}"`, async () => {
      const actions = (await run('vscode.executeCodeActionProvider', uri, range)) as vscode.CodeAction[];
      return actions.find((action) => action.title === title);
    });
    await run(command!.command, ...(command!.arguments ?? []));
  }

  function reportProblem(uri: vscode.Uri): vscode.Range {
    const range = new vscode.Range(2, 0, 2, 5);
    const problem = new vscode.Diagnostic(range, 'Unknown word.', vscode.DiagnosticSeverity.Warning);
    problems.set(uri, [Object.assign(problem, { source: 'spell', code: 7 })]);
    return range;
  }

  it('sends a selection with the text that is not saved yet', async () => {
    const uri = writeFile('unsaved.txt', LINES);
    const editor = await vscode.window.showTextDocument(uri);
    await editor.edit((edit) => edit.insert(new vscode.Position(1, 4), 'new '));
    await select(uri, [1, 4, 1, 13]);
    await run('wheelhouse.addSelection');

    assert.deepEqual(await sendToModel(conversation, 'Explain.'), [
      'Explain.',
      `Selection from ${uri.fsPath}, lines 2-2:\n\`\`\`plaintext\nnew words\n\`\`\``,
    ]);
    assert.deepEqual(conversation.state.attachments, []);
  });

  it('takes whole lines without the line after them, and the line of a bare cursor', async () => {
    const uri = writeFile('lines.txt', LINES);
    await select(uri, [0, 0, 2, 0], [3, 2, 3, 2]);
    await run('wheelhouse.addSelection');

    assert.deepEqual(await sendToModel(conversation, 'Explain.'), [
      'Explain.',
      `Selection from ${uri.fsPath}, lines 1-2:\n\`\`\`plaintext\none\ntwo words\n\`\`\``,
      `Selection from ${uri.fsPath}, lines 4-4:\n\`\`\`plaintext\nfour\n\`\`\``,
    ]);
  });

  it('adds a selection by code action', async () => {
    const uri = writeFile('action.txt', LINES);
    const editor = await select(uri, [2, 0, 2, 5]);
    await runCodeAction(uri, editor.selection, 'Add Selection to Wheelhouse Chat');

    assert.deepEqual(await sendToModel(conversation, ''), [
      `Selection from ${uri.fsPath}, lines 3-3:\n\`\`\`plaintext\nthree\n\`\`\``,
    ]);
  });

  it('sends each file selected in the Explorer once, in order', async () => {
    const files = ['a.txt', 'b 文件.txt', 'c.txt'].map((name) => writeFile(name, LINES));
    await run('wheelhouse.addFile', files[0], files);

    assert.deepEqual(await sendToModel(conversation, 'Compare.'), [
      'Compare.',
      ...files.map(({ fsPath }) => `Attached: ${fsPath}`),
    ]);
  });

  it('adds the open file from the palette', async () => {
    const uri = writeFile('open.txt', LINES);
    await vscode.window.showTextDocument(uri);
    await run('wheelhouse.addFile');

    assert.deepEqual(await sendToModel(conversation, ''), [`Attached: ${uri.fsPath}`]);
  });

  it('adds an open image, which has no text editor', async () => {
    const uri = writeFile('picture.png', '');
    await run('vscode.open', uri);
    const activeInput = () => vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    await poll('the preview', () => activeInput() instanceof vscode.TabInputCustom);
    await run('wheelhouse.addFile');

    assert.deepEqual(
      conversation.state.attachments.map(({ path }) => path),
      [uri.fsPath],
    );
  });

  it('sends a problem added by code action', async () => {
    const uri = writeFile('problem.txt', LINES);
    await vscode.window.showTextDocument(uri);
    await runCodeAction(uri, reportProblem(uri), 'Add Problem to Wheelhouse Chat');

    assert.deepEqual(await sendToModel(conversation, 'Fix.'), [
      'Fix.',
      `Problem at ${uri.fsPath}:3:\n\`\`\`\nWarning: Unknown word. (spell 7)\n\`\`\``,
    ]);
  });

  it('adds the only problem by command, without asking which', async () => {
    const uri = writeFile('only.txt', LINES);
    reportProblem(uri);
    await run('wheelhouse.addProblem');

    assert.deepEqual(await sendToModel(conversation, ''), [
      `Problem at ${uri.fsPath}:3:\n\`\`\`\nWarning: Unknown word. (spell 7)\n\`\`\``,
    ]);
  });

  it('adds nothing when there is nothing to add', async () => {
    await run('wheelhouse.addSelection');
    await run('wheelhouse.addProblem');
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: 'untitled' }));
    await run('wheelhouse.addFile');

    assert.deepEqual(conversation.state.attachments, []);
  });
});
