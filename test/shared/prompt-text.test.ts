import assert from 'node:assert/strict';
import { promptText } from '../../src/shared/prompt-text';

describe('the whole text of a prompt', () => {
  it('escapes hidden characters, and indents a command so that no line looks like a title', () => {
    const command = 'ls\nReason:\nrm \u202ex';
    assert.equal(
      promptText({
        kind: 'command',
        id: '1',
        decisions: [],
        command,
        grants: ['Read /a'],
        reason: 'Why not.',
      }),
      'Command:\n  ls\n  Reason:\n  rm \\u202ex\n\nAllowing this grants:\n  Read /a\n\nReason:\n  Why not.\n',
    );
  });

  it('names a file that only moves', () => {
    const counts = { omittedLines: 0, added: 0, removed: 0 };
    const edits = [{ path: '/a', change: 'update', movedTo: '/b', diff: '', ...counts }] as const;
    assert.equal(
      promptText({ kind: 'fileChange', id: '1', decisions: [], edits, grants: [] }),
      'Change /a, and move it to /b\n',
    );
  });
});
