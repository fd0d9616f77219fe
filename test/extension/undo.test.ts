import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Conversation } from '../../src/services/conversations/conversation';
import { poll } from '../support/poll';
import { gate, patch, text, exec } from '../support/replies';
import { model, workspace } from './fixture';
import { run, resetEditor, turnEnded, writeFile } from './extension-helpers';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';
const lengthen = (name: string) => patch(`*** Update File: ${name}\n@@\n-five\n+five, and longer`);
const uriOf = (name: string) => vscode.Uri.file(join(workspace, name));
const read = (name: string) => readFileSync(join(workspace, name), 'utf8');

async function edit(build: (edit: vscode.WorkspaceEdit) => void): Promise<void> {
  const built = new vscode.WorkspaceEdit();
  build(built);
  assert.ok(await vscode.workspace.applyEdit(built));
}

async function typeAtTop(uri: vscode.Uri, typed: string): Promise<vscode.TextDocument> {
  const { document } = await vscode.window.showTextDocument(uri, { preview: false });
  await edit((change) => change.insert(uri, new vscode.Position(0, 0), typed));
  return document;
}

describe('undo beside the user’s own work', () => {
  let conversation: Conversation;

  beforeEach(async () => (conversation = await resetEditor()));

  /** Returns the paths on the turn's card. */
  async function turn(step: ReturnType<typeof patch>, meanwhile?: () => Promise<unknown>) {
    const blocker = gate();
    model.push(step, [blocker.step, text('Done.')]);
    conversation.composer.send('Go', 'queue');
    await blocker.reached;
    await Promise.resolve(meanwhile?.()).finally(blocker.open);
    await turnEnded(conversation, 'completed');
    await conversation.settled();
    return conversation.transcript.lastTurn?.changes?.files.map(({ path }) => path);
  }

  it('preserves unsaved text through an undo and a redo without saving it, and it then saves cleanly', async () => {
    const uri = writeFile('unsaved.txt', LINES);
    await turn(lengthen('unsaved.txt'));
    const document = await typeAtTop(uri, 'mine\n');
    const inFront = await typeAtTop(writeFile('in-front.txt', ''), 'untouched');
    let saves = 0;
    const counting = vscode.workspace.onWillSaveTextDocument(() => saves++);

    await run('wheelhouse.undoLastTurn');
    assert.deepEqual([document.getText(), document.isDirty], [`mine\n${LINES}`, true]);
    assert.equal(read('unsaved.txt'), LINES);
    await run('wheelhouse.redo');
    assert.match(document.getText(), /^mine\n.*longer\n$/s);
    await run('wheelhouse.undoLastTurn');
    counting.dispose();

    assert.equal(saves, 0);
    assert.equal(vscode.window.activeTextEditor?.document, inFront);
    assert.ok(await document.save());
    assert.equal(read('unsaved.txt'), `mine\n${LINES}`);
  });

  it('keeps the byte order mark and line endings of unsaved text', async () => {
    const windows = (lines: string) => `\ufeff${lines.replaceAll('\n', '\r\n')}`;
    const uri = writeFile('windows.txt', windows(LINES));
    writeFile('longer.txt', windows(`${LINES}six\n`));
    await turn(exec('cp longer.txt windows.txt'));
    const document = await typeAtTop(uri, 'é\n');

    await run('wheelhouse.undoLastTurn');
    assert.ok(await document.save());
    assert.equal(read('windows.txt'), windows(`é\n${LINES}`));
  });

  it('shows the undone file, with a newer mtime, if the unsaved text is discarded', async () => {
    const uri = writeFile('dropped.txt', LINES);
    await turn(lengthen('dropped.txt'));
    const { mtimeMs } = statSync(uri.fsPath);
    const document = await typeAtTop(uri, 'mine\n');

    await run('wheelhouse.undoLastTurn');
    await run('workbench.action.files.revert');
    await poll('the file’s text', () => document.getText() === LINES);
    await poll('a newer time', () => statSync(uri.fsPath).mtimeMs > mtimeMs + 1);
  });

  it('neither lists nor undoes what the user saves during the turn', async () => {
    writeFile('both.txt', LINES);
    const own = writeFile('own.txt', LINES);
    const listed = await turn(lengthen('both.txt'), async () => {
      for (const uri of [own, uriOf('both.txt')]) assert.ok(await (await typeAtTop(uri, 'mine\n')).save());
    });
    assert.deepEqual(listed, ['both.txt']);

    await run('wheelhouse.undoLastTurn');
    assert.deepEqual([read('own.txt'), read('both.txt')], [`mine\n${LINES}`, `mine\n${LINES}`]);
  });

  it('neither lists nor undoes what the user creates, deletes and renames during the turn', async () => {
    for (const folder of ['doomed', 'before']) {
      mkdirSync(join(workspace, folder));
      writeFile(`${folder}/inner.txt`, folder);
    }
    writeFile('codex.txt', LINES);
    const listed = await turn(lengthen('codex.txt'), async () => {
      await edit((change) => change.createFile(uriOf('new/deep/mine.txt')));
      await edit((change) => change.deleteFile(uriOf('doomed'), { recursive: true }));
      await edit((change) => change.renameFile(uriOf('before'), uriOf('after')));
    });
    assert.deepEqual(listed, ['codex.txt']);

    await run('wheelhouse.undoLastTurn');
    const present = ['new/deep/mine.txt', 'doomed', 'before', 'after/inner.txt'].filter((name) =>
      existsSync(join(workspace, name)),
    );
    assert.deepEqual(present, ['new/deep/mine.txt', 'after/inner.txt']);
    assert.equal(read('codex.txt'), LINES);
  });
});
