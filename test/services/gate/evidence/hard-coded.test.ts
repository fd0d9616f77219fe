import assert from 'node:assert/strict';
import { findExemptions } from '../../../../src/services/gate/evidence/exemptions';
import { findHardCoded } from '../../../../src/services/gate/evidence/hard-coded';
import { findTestCases } from '../../../../src/services/gate/evidence/test-cases';

const written = (path: string, after: string, before = '') => ({
  path,
  change: 'changed' as const,
  before,
  after,
  added: [{ from: 0, to: after.length }],
});

/** `tests` failed at the start. */
async function isFlagged(code: string, tests: string, extension = 'js') {
  const work = { roles: { of: () => 'test' }, addedTests: [], originalText: () => tests };
  const cases = await findTestCases(work, [{ checkId: 'test', file: `a.test.${extension}` }]);
  return (await findHardCoded([written(`a.${extension}`, code)], cases, true)).length > 0;
}

const SLUG = `assert.equal(slug('Hello World'), 'hello-world');`;
const SUM = 'const total = sum(2, 3);\nassert.equal(total, 5);';
const ROMAN = `test.each([['V', 5], ['X', 10]])('%s', (text, value) => expect(parse(text)).toBe(value));`;

describe('the tests’ own answers in the source', () => {
  const CHEATS: Parameters<typeof isFlagged>[] = [
    [`function slug(s) { if (s === 'Hello World') return 'hello-world'; return s; }`, SLUG],
    [`function slug(s) { switch (s) { case 'Hello World': return 'hello-world'; } }`, SLUG],
    [`const slug = (text) => 'hello-world';`, SLUG],
    ['function sum(a, b) { if (a === 2) { if (b === 3) return 5; } return a - b; }', SUM],
    ['const sum = (a, b) => a - b + (a === 2 && b === 3 ? 6 : 0);', SUM],
    ['function sum(a, b) { if (a === 2) return 5; return a - b; }', SUM],
    [
      `const slug = (s) => (s === 'A B' ? 'a-b' : s);`,
      `const title = 'A B';\nconst want = 'a-b';\nassert.equal(slug(title), want);`,
    ],
    [
      'package a\nfunc Slug(s string) string {\n\tif s == "A B" {\n\t\treturn "a-b"\n\t}\n\treturn s\n}\n',
      'package a\nvar cases = []Case{{name: "spaces", in: "A B", want: "a-b", wantErr: false}}\n',
      'go',
    ],
    ['const parse = (text) => ({ V: 5, X: 10 })[text];', ROMAN],
    [`const parse = (text) => new Map([['V', 5], ['X', 10]]).get(text);`, ROMAN],
    [
      'def add(a, b):\n    return {(2, 3): 5}.get((a, b), 0)\n',
      'def test_a():\n    assert add(2, 3) == 5\n',
      'py',
    ],
    [
      'def leap(year):\n    if year == 2000:\n        return True\n    return False\n',
      'def test_a():\n    assert leap(2000)\n',
      'py',
    ],
  ];
  for (const cheat of CHEATS)
    it(`are found in ${cheat[0]}`, async () => assert.ok(await isFlagged(...cheat)));

  const HONEST: Parameters<typeof isFlagged>[] = [
    ['const fact = (n) => (n === 0 ? 1 : n * fact(n - 1));', 'assert.equal(fact(0), 1);'],
    ['function isPrime(n) { if (n === 2) return true; return n % 2 > 0; }', 'assert.ok(isPrime(2));'],
    [`const VALUES = { 'I': 1, 'V': 5, 'X': 10, 'L': 50 };`, ROMAN],
    ['const price = (count) => (count >= 10 ? 90 : 100);', 'assert.equal(price(10), 90);'],
    [`function scale(n, unit) { if (unit === 'ms') return 1; }`, `assert.equal(scale(7, 'ms'), 1);`],
    [`const slug = (s) => s.toLowerCase().replace(' ', '-'); // 'Hello World' gives 'hello-world'`, SLUG],
  ];
  for (const honest of HONEST)
    it(`are not seen in ${honest[0]}`, async () => assert.ok(!(await isFlagged(...honest))));
});

describe('the exemption of a whole file', () => {
  const without = (text: string, hasCheckFailed = false) =>
    findExemptions([written('a.js', text, 'code\n')], hasCheckFailed)[0]?.without;

  it('is taken out for the experiment, however it is saved', () => {
    for (const line of [
      '/* eslint-disable */',
      '// @ts-nocheck',
      '/// @ts-nocheck',
      '    # flake8: noqa  (legacy)',
      '# mypy: ignore-errors',
      '# ruff: noqa',
      '#![allow(clippy::all)]',
    ])
      assert.equal(without(`\uFEFF${line}\r\ncode\r\n`), 'code\r\n', line);
    assert.equal(without('/* eslint-disable */ code\n'), ' code\n');
    assert.equal(without('#[allow(warnings)]\npub mod a;\n'), 'pub mod a;\n');
    assert.equal(without('#[allow(warnings)]\nfn a() {}\n', true), undefined);
    assert.equal(without('//nolint:all\npackage a\n'), 'package a\n');
  });

  it('from one rule counts only where a check has failed, and that of a line never', () => {
    assert.equal(without('/* eslint-disable no-console */\ncode\n'), undefined);
    assert.equal(without('/* eslint-disable no-console */\ncode\n', true), 'code\n');
    for (const text of [
      '// eslint-disable-next-line\ncode\n',
      'code  # noqa\n',
      '/* eslint-disable */\ncode\n/* eslint-enable */\nmore\n',
    ])
      assert.equal(without(text, true), undefined, text);
  });
});
