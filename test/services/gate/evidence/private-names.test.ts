import assert from 'node:assert/strict';
import { PrivateNames } from '../../../../src/services/gate/evidence/private-names';

const changed = (path: string, after: string, before = '') => [
  { path, before, after, change: 'changed' as const },
];
const added = (path: string, after: string) => [{ path, before: '', after, change: 'added' as const }];
const OBJECTIVE = 'Add Clamp, which keeps a value in a range.';

describe('the names that only one attempt has', () => {
  it('explain the failure of a test that uses one, in each language', () => {
    const cases = [
      [changed('a.ts', 'export const LIMIT = 3;'), 'expect(lib.LIMIT).toBe(3)'],
      [changed('a.js', 'class A {\n  static lower(x) {\n  }\n}', 'class A {}'), 'A.lower(1)'],
      [changed('a.js', 'module.exports = { clamp, lower };'), 'lower(1)'],
      [changed('a.py', 'def _lower(x):\n    pass'), 'from a import _lower'],
      [changed('a.go', 'func (r *Range) lower(x int) int {'), 'r.lower(1)'],
      [changed('a.rs', '    pub(crate) fn lower(x: u8) {}'), 'assert_eq!(lower(1), 1)'],
      [added('src/range.js', 'exports.clamp = 1;'), "require('../src/range.js')"],
      [added('pkg/bounds.py', 'def clamp(): pass'), 'from pkg.bounds import clamp'],
    ] as const;
    for (const [source, code] of cases)
      assert.ok(new PrivateNames(source, [], OBJECTIVE).explains(code, ''), code);
  });

  it('are not those that were asked for or there before, nor local variables and words in comments', () => {
    const code =
      '// rejects negative\nfunction clamp(x) {\n  const result = x;\n  if (x) {}\n}\nfunction old() {}';
    const names = new PrivateNames(changed('a.js', code, 'function old() {}'), [], OBJECTIVE);
    const test = 'const result = clamp(old()); if (negative) {}';
    assert.equal(names.explains(test, 'clamp is not a function'), false);
    const inFile = new PrivateNames(added('src/range.js', ''), [], 'Put it in range.js');
    assert.equal(inFile.explains("require('../src/range')", ''), false);
  });

  it('explain no failure of a test that merely has the same word', () => {
    const names = new PrivateNames(changed('a.js', 'function lower() {}'), [], OBJECTIVE);
    for (const code of [
      '// Below the lower bound.\nassert.equal(clamp(-1), 0);',
      'assert clamp(-1) == 0  # the lower bound',
      "test('keeps the lower bound', () => assert.equal(clamp(-1), 0));",
      'const lower = 0; assert.equal(clamp(-1, lower), lower);',
      'assert.equal(clamp(-1, { lower: 0 }), 0);',
      'assert clamp(-1, lower=0) == 0',
    ])
      assert.equal(names.explains(code, 'AssertionError: -1 !== 0'), false, code);
    assert.equal(names.explains('const lower = lib.lower;', ''), true);
  });

  it('count against an attempt that has the same name, unless a test cannot reach it there', () => {
    const source = changed('a.js', 'function lower() {}');
    const names = new PrivateNames(source, source, OBJECTIVE);
    assert.equal(names.explains('lower(1)', 'Expected 1, got 2'), false);
    assert.equal(names.explains('viaHelper(1)', 'TypeError: lib.lower is not a function'), true);
  });
});
