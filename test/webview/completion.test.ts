import assert from 'node:assert/strict';
import {
  applyCompletion,
  filterByLabel,
  parseSlashCommand,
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
