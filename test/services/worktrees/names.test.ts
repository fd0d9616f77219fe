import fc from 'fast-check';
import assert from 'node:assert/strict';
import { worktreeNames, worktreeSlug } from '../../../src/services/worktrees/setup/worktree-name';

describe('A worktree’s name', () => {
  it('is the first words of its title, in any script', () => {
    const slugs = {
      'Fix the date parser, which doesn’t handle leap years': 'fix-the-date-parser-which',
      "Don't use ../HEAD.lock": 'dont-use-head-lock',
      '修复日期解析 🎉': '修复日期解析',
      'तारीख़ ठीक करें': 'तारीख़-ठीक-करें'.normalize('NFC'),
      'Cafe\u0301 STRAẞE Straße': 'café-strasse-strasse',
      CON: 'con-worktree',
      'com¹': 'com1-worktree',
      ' ?! ': '',
      ['x'.repeat(300)]: 'x'.repeat(28),
    };
    for (const [title, slug] of Object.entries(slugs)) assert.equal(worktreeSlug(title), slug);
  });

  it('is short, valid as a folder and a ref, and the same in any letter case', () => {
    const property = fc.property(fc.string({ unit: 'grapheme', maxLength: 60 }), (title) => {
      const slug = worktreeSlug(title);
      assert.match(slug, /^(?!-)[\p{L}\p{M}\p{N}-]{0,28}(?<!-)$/u);
      assert.equal(slug.toLowerCase(), slug);
    });
    fc.assert(property, { seed: 15, numRuns: 500 });
  });

  it('gets a number when it is taken, and after 9 a random ending', () => {
    const names = worktreeNames('a').take(10).toArray();
    assert.match(names.join(' '), /^a a-2 a-3 .* a-9 a-[0-9a-f]{4}$/);
  });
});
