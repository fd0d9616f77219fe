import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { performEditorRequest } from '../../src/extension/chat/editor-requests';
import type { Conversation } from '../../src/services/conversations/conversation';
import type { EditorRequest } from '../../src/shared/messages';
import { poll } from '../support/poll';
import { workspace } from './fixture';
import { extension, openTabs, run, resetEditor, writeFile } from './extension-helpers';

describe('performEditorRequest', () => {
  let conversation: Conversation;

  beforeEach(async () => (conversation = await resetEditor()));

  const perform = (request: EditorRequest) =>
    performEditorRequest(request, conversation, extension.exports.runtime.services);

  it('opens a file at its lines, beside the chat tab that links to it', async () => {
    const uri = writeFile('链接 file.txt', 'one\ntwo\nthree\nfour\n');
    await run('wheelhouse.openInTab');
    await poll('the tab', () => openTabs().some(({ isActive }) => isActive));
    await perform({ type: 'openFile', path: '链接 file.txt', line: 2, endLine: 3 });

    const editor = await poll('the selection', () => {
      const active = vscode.window.activeTextEditor;
      return active?.selection.isEmpty === false && active;
    });
    assert.equal(editor.document.fileName, uri.fsPath);
    assert.equal(editor.document.getText(editor.selection), 'two\nthree');
    assert.equal(editor.viewColumn, vscode.ViewColumn.Two);
    assert.ok(extension.exports.chats.isVisible(conversation));
  });

  it('says which file is missing', async () => {
    await assert.rejects(perform({ type: 'openFile', path: 'gone.txt' }), {
      message: `There is no file at ${join(workspace, 'gone.txt')}.`,
    });
  });

  it('says what to do when there is nowhere to insert code', async () => {
    await assert.rejects(perform({ type: 'insertCode', text: 'x' }), {
      message: 'Open a file and place the cursor where the code should go.',
    });
  });
});
