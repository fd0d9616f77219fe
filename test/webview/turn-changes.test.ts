import assert from 'node:assert/strict';
import type { ChangedFile, TurnChanges } from '../../src/shared/review';
import {
  changesNotes,
  changesTitle,
  describeFile,
  fileDetail,
  fileRange,
  formatUndoTime,
} from '../../src/webview/cards/changes/changes-text';
import { positionMenu } from '../../src/webview/controls/position-menu';

const file: ChangedFile = { path: 'src/a.ts', change: 'modified', added: 1, removed: 2, binary: false };
const changes: TurnChanges = { state: 'done', files: [file], fileCount: 1, notes: [] };

describe('a turn’s changes card', () => {
  it('has a title for each state of the turn', () => {
    const titles = (['live', 'done', 'undone'] as const).map((state) => changesTitle({ ...changes, state }));
    assert.deepEqual(titles, ['1 file changed so far', '1 file changed', 'Undone · 1 file']);
  });

  it('says what it leaves out, and that it has expired', () => {
    const notes = changesNotes({ ...changes, state: 'expired', fileCount: 3, notes: ['Too large: x.'] });
    assert.match(notes.join('\n'), /^Too large: x\.\n.* 2 more files\.\n.*expired/);
  });

  it('describes a file’s kind of change and its line counts', () => {
    assert.equal(describeFile(file), 'src/a.ts, modified, 1 line added, 2 lines removed');
  });

  it('names a renamed file’s old folder only if the folder changed', () => {
    assert.equal(fileDetail({ ...file, from: 'src/b.ts' }), 'src ← b.ts');
    assert.equal(fileDetail({ ...file, from: 'lib/a.ts' }), 'src ← lib/a.ts');
  });

  it('shows three files, then a page, even when the list has shrunk', () => {
    assert.deepEqual(fileRange(1000, false, 7), { start: 0, end: 3 });
    assert.deepEqual(fileRange(1000, true, 1), { start: 25, end: 50 });
    assert.deepEqual(fileRange(30, true, 7), { start: 25, end: 30 });
    assert.deepEqual(fileRange(0, true, 0), { start: 0, end: 0 });
  });

  it('adds the date to the undo time unless it is today', () => {
    const at = new Date(2026, 2, 17, 9, 5).getTime();
    assert.ok(formatUndoTime(at, at + 86_400_000).length > formatUndoTime(at, at).length);
  });
});

describe('a menu', () => {
  const [menu, view] = [
    { width: 150, height: 80 },
    { width: 300, height: 400 },
  ];
  const at = (x: number, y: number) => ({ left: x, right: x + 20, top: y, bottom: y + 20 });

  it('opens below its button, or on the other side where the view ends', () => {
    assert.deepEqual(positionMenu(at(10, 10), menu, view), { left: 10, top: 30 });
    assert.deepEqual(positionMenu(at(270, 370), menu, view), { left: 140, top: 290 });
  });
});
