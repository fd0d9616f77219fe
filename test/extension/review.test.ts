import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { commentMessage } from '../../src/extension/review/comments/comment-message';
import { performReviewRequest } from '../../src/extension/review/review-requests';
import {
  noteUri,
  originalUri,
  filePathOf,
  versionUri,
} from '../../src/extension/review/documents/version-uris';
import type { Conversation } from '../../src/services/conversations/conversation';
import { poll } from '../support/poll';
import { exec, text } from '../support/replies';
import { shellGate } from '../support/shell-gate';
import { model, workspace } from './fixture';
import { extension, openTabs, run, resetEditor, turnEnded, writeFile } from './extension-helpers';

const BEFORE = 'a\nb\nc\nd\ne\nf\ng\n';
/** A changed line, a deleted one and an added one. */
const AFTER = 'A\nb\nc\ne\nf\ng\nh\n';

describe('reviewing', () => {
  let conversation: Conversation;
  let count = 0;
  const created: vscode.Uri[] = [];

  const review = () => extension.exports.runtime.services.review;
  const listed = async () => (await review().unreviewed.list([workspace])).map(({ path }) => path);
  const onDisk = (uri: vscode.Uri) => readFileSync(uri.fsPath, 'utf8');
  const original = async (uri: vscode.Uri) =>
    Buffer.from(await vscode.workspace.fs.readFile(originalUri(uri.fsPath))).toString();
  const lensesOf = async (uri: vscode.Uri) =>
    ((await run('vscode.executeCodeLensProvider', uri)) as vscode.CodeLens[]).filter(({ command }) =>
      /\.keep/.test(command!.command),
    );
  const cursor = () => {
    const editor = vscode.window.activeTextEditor;
    return `${basename(editor?.document.fileName ?? '')}:${editor?.selection.active.line}`;
  };

  function newFile(content?: string, suffix = 'txt'): vscode.Uri {
    const name = `review-${String(++count).padStart(2, '0')}.${suffix}`;
    created.push(content === undefined ? vscode.Uri.file(join(workspace, name)) : writeFile(name, content));
    return created.at(-1)!;
  }

  /** Runs `work` during a Codex command, so that its changes are attributed to the turn. */
  async function turn(work: () => void): Promise<void> {
    const { command, open } = shellGate('waits');
    model.push(exec(command, { yield_time_ms: 30_000 }), text('Done.'));
    conversation.composer.send('Edit', 'queue');
    await poll('the command', () =>
      conversation.transcript.lastTurn?.items.some(
        (item) => item.kind === 'command' && item.status === 'running',
      ),
    );
    work();
    open();
    await turnEnded(conversation, 'completed');
    await poll('the changes to be recorded', async () => (await listed()).length > 0);
  }

  async function editedFile(): Promise<vscode.Uri> {
    const uri = newFile(BEFORE);
    await turn(() => writeFileSync(uri.fsPath, AFTER));
    await vscode.window.showTextDocument(uri);
    await poll('the lenses', async () => (await lensesOf(uri)).length === 3);
    return uri;
  }

  const textOf = async (uri: vscode.Uri) => (await vscode.workspace.openTextDocument(uri)).getText();
  const activeSides = () =>
    poll('the diff', () => {
      const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
      return input instanceof vscode.TabInputTextDiff && [input.original, input.modified];
    });

  async function atLine(line: number, command: string): Promise<void> {
    vscode.window.activeTextEditor!.selection = new vscode.Selection(line, 0, line, 0);
    await run(`wheelhouse.review.${command}`);
  }

  beforeEach(async () => {
    conversation = await resetEditor();
    await review().unreviewed.keep(await listed());
  });
  after(async () => {
    await resetEditor();
    for (const { fsPath } of created) rmSync(fsPath, { force: true });
  });

  it('keeps and undoes the hunk at the cursor, and does nothing between hunks', async () => {
    const uri = await editedFile();
    await atLine(4, 'undoChange');
    await atLine(0, 'keepChange');
    assert.equal(await original(uri), 'A\nb\nc\nd\ne\nf\ng\n');

    await atLine(3, 'undoChange');
    assert.equal(onDisk(uri), 'A\nb\nc\nd\ne\nf\ng\nh\n');
  });

  it('acts on the hunk of a lens that an undo above it has moved', async () => {
    const uri = await editedFile();
    const [, deleted, added] = await lensesOf(uri);
    await run('wheelhouse.review.undoHunk', ...deleted!.command!.arguments!);
    await run('wheelhouse.review.undoHunk', ...added!.command!.arguments!);
    assert.equal(onDisk(uri), 'A\nb\nc\nd\ne\nf\ng\n');
  });

  it('leaves the open file alone when a menu has lost its row to a refresh', async () => {
    const uri = await editedFile();
    for (const command of ['undoFile', 'keepFile', 'undoGroup', 'keepGroup'])
      await run(`wheelhouse.review.${command}`, undefined, undefined);
    assert.deepEqual([onDisk(uri), await listed()], [AFTER, [uri.fsPath]]);
    await run('wheelhouse.review.undoFile');
    assert.equal(onDisk(uri), BEFORE);
  });

  it('counts unsaved text as the file, and never as Codex’s', async () => {
    const uri = await editedFile();
    const editor = vscode.window.activeTextEditor!;
    await editor.edit((edit) => edit.insert(new vscode.Position(2, 0), 'mine\n'));
    assert.equal(await original(uri), 'a\nb\nmine\nc\nd\ne\nf\ng\n');

    await atLine(7, 'undoChange');
    assert.equal(editor.document.getText(), 'A\nb\nmine\nc\ne\nf\ng\n');
    assert.equal(onDisk(uri), 'A\nb\nc\ne\nf\ng\n');
    assert.ok(await editor.document.save());
  });

  it('shows the saved file, and none of the unsaved text, if that was typed before Codex wrote', async () => {
    const uri = newFile(BEFORE);
    const editor = await vscode.window.showTextDocument(uri, { preview: false });
    await editor.edit((edit) => edit.insert(new vscode.Position(2, 0), 'mine\n'));
    await turn(() => writeFileSync(uri.fsPath, AFTER));
    await run('wheelhouse.review.openAll');
    await run('wheelhouse.review.openChanges', uri);
    assert.deepEqual(await Promise.all((await activeSides()).map(textOf)), [BEFORE, AFTER]);
  });

  it('keeps what the user types out of a turn’s diff', async () => {
    const uri = await editedFile();
    await turn(() => writeFileSync(uri.fsPath, AFTER.replace('f', 'F')));
    const { services } = extension.exports.runtime;
    await performReviewRequest(
      { type: 'openTurnFile', turnId: conversation.transcript.lastTurn!.id, path: basename(uri.fsPath) },
      conversation,
      services,
    );
    const [left, right] = await Promise.all(
      (await activeSides()).map((side) => vscode.workspace.openTextDocument(side)),
    );
    assert.equal(left!.getText(), AFTER);
    const edit = new vscode.WorkspaceEdit();
    edit.insert(uri, new vscode.Position(2, 0), 'mine\n');
    await vscode.workspace.applyEdit(edit);
    await poll('the left side to follow', () => left!.getText() === AFTER.replace('c', 'mine\nc'));
    await right!.save();
  });

  it('shows no lenses when the setting is off', async () => {
    const uri = await editedFile();
    const settings = vscode.workspace.getConfiguration('wheelhouse.review');
    await settings.update('codeLens', false, true);
    try {
      await poll('the lenses to go', async () => (await lensesOf(uri)).length === 0);
    } finally {
      await settings.update('codeLens', undefined, true);
    }
  });

  it('walks through the changes of all files, and wraps around', async () => {
    const [first, second] = [newFile(BEFORE), newFile(BEFORE)];
    await turn(() => {
      writeFileSync(first.fsPath, AFTER);
      writeFileSync(second.fsPath, BEFORE.replace('c', 'C'));
    });
    await vscode.window.showTextDocument(first);
    const steps = [
      ['next', first, 3],
      ['next', first, 6],
      ['next', second, 2],
      ['next', first, 0],
      ['previous', second, 2],
      ['previous', first, 6],
    ] as const;
    for (const [direction, uri, line] of steps) {
      await run(`wheelhouse.review.${direction}Change`);
      const expected = `${basename(uri.fsPath)}:${line}`;
      await poll(`the cursor at ${expected}`, () => cursor() === expected);
    }
  });

  it('keeps one file, and undoes all the others', async () => {
    const [kept, added, deleted] = [newFile(BEFORE), newFile(), newFile(BEFORE)];
    await turn(() => {
      writeFileSync(kept.fsPath, AFTER);
      writeFileSync(added.fsPath, 'new\n');
      rmSync(deleted.fsPath);
    });
    await run('wheelhouse.review.openAll');
    await run('wheelhouse.review.keepFile', { uris: [kept] });
    await run('wheelhouse.review.undoAll');

    assert.deepEqual([onDisk(kept), existsSync(added.fsPath), onDisk(deleted)], [AFTER, false, BEFORE]);
    assert.deepEqual(await listed(), []);
  });

  it('opens the original beside the real file, and follows a Keep', async () => {
    const uri = await editedFile();
    await run('wheelhouse.review.openChanges', uri);
    const { input } = await poll('the diff', () =>
      openTabs().find(({ input }) => input instanceof vscode.TabInputTextDiff),
    );
    const sides = input as vscode.TabInputTextDiff;
    const left = await vscode.workspace.openTextDocument(sides.original);
    assert.deepEqual([left.getText(), sides.modified.toString()], [BEFORE, uri.toString()]);

    await run('wheelhouse.review.keepFile', uri);
    await poll('the left side to follow', () => left.getText() === AFTER);
  });

  it('names a change of permissions in the title of a file’s diff, and undoes none that the title omits', async function () {
    if (process.platform === 'win32') this.skip();
    const uri = newFile(BEFORE, 'sh');
    const name = basename(uri.fsPath);
    const mode = () => statSync(uri.fsPath).mode & 0o777;
    const titleIs = (title: string) =>
      poll(`the tab "${title}"`, () => vscode.window.tabGroups.activeTabGroup.activeTab?.label === title);
    chmodSync(uri.fsPath, 0o644);
    await turn(() => {
      writeFileSync(uri.fsPath, AFTER);
      chmodSync(uri.fsPath, 0o744);
    });
    await conversation.settled();
    await performReviewRequest(
      { type: 'openTurnFile', turnId: conversation.transcript.lastTurn!.id, path: name },
      conversation,
      extension.exports.runtime.services,
    );
    await titleIs(`${name}, permissions 644 → 744 (Changes in Turn)`);
    await run('wheelhouse.review.openAll');
    await run('wheelhouse.review.openChanges', uri);
    await titleIs(`${name}, permissions 644 → 744 (Codex Changes)`);

    await turn(() => chmodSync(uri.fsPath, 0o755));
    await conversation.settled();
    await run('wheelhouse.review.undoShown');
    assert.deepEqual([onDisk(uri), mode()], [AFTER, 0o755]);
    await titleIs(`${name}, permissions 644 → 755 (Codex Changes)`);
    const left = await vscode.workspace.openTextDocument((await activeSides())[0]!);
    assert.equal(left.getText(), BEFORE);

    await atLine(0, 'keepChange');
    const kept = BEFORE.replace('a', 'A');
    await poll('the left side to follow', () => left.getText() === kept);
    await run('wheelhouse.review.undoShown');
    assert.deepEqual([onDisk(uri), mode()], [kept, 0o644]);
  });

  it('opens the conversation’s changes together, with a placeholder for a binary file', async () => {
    const [source, image] = [newFile(BEFORE), newFile(undefined, 'bin')];
    await turn(() => {
      writeFileSync(source.fsPath, AFTER);
      writeFileSync(image.fsPath, Buffer.from([1, 0, 2]));
    });
    await run('wheelhouse.reviewChanges');

    await poll('the tab', () => openTabs().some(({ label }) => /^Changes in “Edit”.*2 files/.test(label)));
    const note = await poll('the note', () =>
      vscode.workspace.textDocuments.find(({ uri }) => filePathOf(uri) === image.fsPath),
    );
    assert.match(note.getText(), /^3 bytes/);
  });

  it('serves stored bytes exactly, read-only and under the file’s own name', async () => {
    const bytes = Buffer.from('\ufeff{"é": 1}', 'utf16le');
    const path = join(workspace, 'odd #?% (1).json');
    const uri = versionUri(path, await review().contents.store({ kind: 'file', bytes, mode: 0o644 }));
    const document = await vscode.workspace.openTextDocument(uri);

    assert.deepEqual([document.getText(), document.languageId], ['{"é": 1}', 'json']);
    assert.deepEqual([filePathOf(uri), filePathOf(noteUri(path, 'link', 'a&b'))], [path, path]);
    await assert.rejects(async () => vscode.workspace.fs.writeFile(uri, bytes));
  });

  it('quotes commented lines in a fence that they cannot close', () => {
    const comment = { uri: '', path: join(workspace, 'docs', 'a.md'), firstLine: 1, lastLine: 2 };
    assert.equal(
      commentMessage([{ ...comment, side: 'before', quote: '```\nx', body: 'Why?' }], workspace),
      'Please address my review comment.\n\ndocs/a.md, lines 2-3 (before your change):\n````\n```\nx\n````\nWhy?',
    );
  });

  it('binds no key that VS Code uses', async () => {
    const defaults = await vscode.workspace.openTextDocument(
      vscode.Uri.parse('vscode://defaultsettings/keybindings.json'),
    );
    const bindings = [...defaults.getText().matchAll(/"key": "(.+?)",\s+"command": "(.+?)"/g)];
    const ours = bindings.filter(([, , command]) => command!.startsWith('wheelhouse.review.'));
    const clashes = bindings.filter(
      (other) => !ours.includes(other) && ours.some(([, key]) => key === other[1]),
    );

    assert.equal(ours.length, 6);
    assert.deepEqual(
      clashes.map(([binding]) => binding),
      [],
    );
  });
});
