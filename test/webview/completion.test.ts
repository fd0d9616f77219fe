import assert from 'node:assert/strict';
import { attachmentsFor } from '../../src/shared/mention-text';
import {
  applyCompletion,
  filterByLabel,
  isLikelyPick,
  mentionText,
  parseSlashCommand,
  tokenAfterEdit,
  tokenAt,
} from '../../src/webview/composer/completion';

describe('completion', () => {
  /** `|` marks the caret. */
  const at = (marked: string) => tokenAt(marked.replace('|', ''), marked.indexOf('|'));

  it('opens for a leading slash and for an at sign that starts a word', () => {
    assert.deepEqual(at('/com|'), { trigger: '/', query: 'com', start: 0, end: 4 });
    assert.deepEqual(at('see\n@src/项|目'), { trigger: '@', query: 'src/项', start: 4, end: 10 });
  });

  it('stays closed for paths, email addresses and finished words', () => {
    for (const text of [
      '|',
      '|/plan',
      '/usr/bin|',
      'in /tmp|',
      'me@example.com|',
      '@a.ts |',
      `x@${'y'.repeat(199)}|`,
    ])
      assert.equal(at(text), undefined, text);
  });

  it('replaces only the word, and puts the caret after it', () => {
    assert.deepEqual(applyCompletion('see @inv now', at('see @inv| now')!, '@invoice.ts'), {
      text: 'see @invoice.ts now',
      caret: 16,
    });
    assert.deepEqual(applyCompletion('/rel ship it', at('/rel| ship it')!, ''), {
      text: 'ship it',
      caret: 0,
    });
  });

  it('opens inside a word only where its at sign was just typed', () => {
    const typed = tokenAfterEdit('see @now', 5);
    assert.deepEqual(tokenAfterEdit('see @inow', 6, typed), { start: 4, rest: 'now' });
    assert.deepEqual(tokenAfterEdit('see @inv now', 8), { start: 4, rest: ' now' });
    assert.equal(tokenAfterEdit('see @invoice.ts now', 8), undefined);
    assert.equal(tokenAfterEdit('/plan it', 3), undefined);
  });

  it('takes a plain word for a mention only if it is part of a name, and not a whole folder’s', () => {
    const picks = (query: string, label: string) =>
      isLikelyPick(query, { label: label.replace('/', ''), isFolder: label.endsWith('/') });
    for (const [query, label] of Object.entries({ inv: 'Invoice.ts', bill: 'billing/', 'src/test': 'test/' }))
      assert.equal(picks(query, label), true, query);
    for (const [query, label] of Object.entries({
      test: 'test/',
      Test: 'tests/',
      'test.': 'a-test',
      ann: 'main-run.ts',
    }))
      assert.equal(picks(query, label), false, query);
  });

  it('keeps an attachment for as long as the text has its own mention', () => {
    const file = (path: string) => ({ kind: 'file', id: path, path }) as const;
    const first = { ...file('/p/a/index.ts'), mentionedAs: '@index.ts' };
    const other = { mention: file('/p/b/index.ts'), label: 'index.ts', detail: 'b' };
    const second = { ...other.mention, mentionedAs: mentionText(other, [first]) };
    const kept = (text: string) =>
      attachmentsFor(text, [first, second])
        .map(({ path }) => path[3])
        .join('');

    assert.deepEqual(
      ['@index.ts, @b/index.ts.', '@b/index.ts里', '@index.tsx @index.ts', '@index.ts.map @index.t'].map(
        kept,
      ),
      ['ab', 'b', 'a', ''],
    );
    assert.equal(attachmentsFor('', [file('/p/c')]).length, 1);
  });

  it('ranks an exact match first, then prefix matches, ignoring case', () => {
    const all = ['replan', 'Planner', 'goal', 'plan'].map((label) => ({ label }));
    assert.deepEqual(
      filterByLabel(all, 'PLAN').map(({ label }) => label),
      ['plan', 'Planner', 'replan'],
    );
  });

  it('parses a slash command and its argument', () => {
    assert.deepEqual(parseSlashCommand('/Goal Ship\nit '), { name: 'goal', argument: 'Ship\nit' });
    assert.deepEqual(parseSlashCommand('/compact\n'), { name: 'compact', argument: '' });
    assert.equal(parseSlashCommand('/plan/notes.md is stale'), undefined);
  });
});
