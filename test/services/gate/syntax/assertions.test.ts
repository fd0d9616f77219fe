import assert from 'node:assert/strict';
import fc from 'fast-check';
import { runInNewContext } from 'node:vm';
import { findAssertions } from '../../../../src/services/gate/syntax/assertions';
import { declaredTests } from '../../../../src/services/gate/syntax/declared-tests';
import { applySpanEdits, parseSource } from '../../../../src/services/gate/syntax/parse-source';
import { withRustTests } from '../../../../src/services/gate/syntax/rust-test-code';

const WRAPPERS = {
  js: (code: string) => `it('a', async () => {\n${code}\n});`,
  ts: (code: string) => `it('a', () => {\n${code}\n});`,
  py: (code: string) => `def test_a():\n    ${code.replaceAll('\n', '\n    ')}\n`,
  rs: (code: string) => `#[test]\nfn a() {\n${code}\n}`,
  go: (code: string) => `package a\nfunc TestA(t *testing.T) {\n${code}\n}`,
};

async function assertionsOf(extension: keyof typeof WRAPPERS, code: string, save = (text: string) => text) {
  const source = (await parseSource(`a.${extension}`, save(WRAPPERS[extension](code))))!;
  return findAssertions(source, declaredTests(source)[0]!.body).map(({ from, to, falsify, runs }) => {
    const edited = applySpanEdits(source.text, [falsify]);
    return { runs, wrong: edited.slice(from, to + edited.length - source.text.length).trim() };
  });
}

describe('an assertion made wrong', () => {
  const CASES: [keyof typeof WRAPPERS, string, string?][] = [
    ['js', 'assert.equal(5, f(2))', 'assert.equal(97, f(2))'],
    ['js', `expect(await f()).toEqual({ a: [1, 'x'] })`, `expect(await f()).toEqual({ a: [1, 'wrong x'] })`],
    ['js', 'expect(f()).to.deep.equal(true)', 'expect(f()).to.deep.equal(false)'],
    ['js', 'assert(f(1) === 0x10)', 'assert(f(1) === 97)'],
    ['js', 'assert.ok(a === 1 || b)', 'assert.ok((!(a === 1 || b)))'],
    ['js', 'assert.throws(() => f(1), /x/)', 'assert.throws([(() => f(1)), () => {}][1], /x/)'],
    ['js', 'expect(f()).not.toBe(5)'],
    ['js', 'assert.notEqual(f(), 5)'],
    [
      'js',
      'expect(f()).toBeGreaterThanOrEqual(5)',
      'expect([(f()), undefined][1]).toBeGreaterThanOrEqual(5)',
    ],
    ['js', 'expect(f()).toMatchObject({ a: 60 })', 'expect(f()).toMatchObject({ a: 7 })'],
    ['js', 'expect(f()).toBeNull()', 'expect([(f()), {}][1]).toBeNull()'],
    ['js', 'assert.match(f(), /x/)', 'assert.match([(f()), undefined][1], /x/)'],
    ['py', 'self.assertGreaterEqual(f(), 8)', 'self.assertGreaterEqual([(f()), None][1], 8)'],
    ['py', 'with pytest.raises(ValueError):\n    f(1)', 'with pytest.raises(ValueError): pass'],
    ['py', 'assert f() in (12, 13)', 'assert f() in ("not the expected value", -987654)'],
    ['py', 'assert f(a == 1) == 5 and g()', 'assert f(a == 1) == 97 and g()'],
    ['py', 'assert f() not in (12, 13)', 'assert not (f() not in (12, 13))'],
    ['js', 'const same = isEqual(f(), 5)'],
    ['ts', 'assert.equal(f(), want)', 'assert.equal(f(), [want, "not the expected value"] as never)'],
    ['py', 'assert f(2) == 1.0, "why"', 'assert f(2) == 97.0, "why"'],
    [
      'py',
      'assert f(2) == pytest.approx(5)',
      `assert f(2) == (lambda v: v + 1 if type(v) is int else "not the expected value")(pytest.approx(5))`,
    ],
    ['py', 'assert not f() == 5', 'assert not (not f() == 5)'],
    ['py', 'self.assertEqual(b"""x""", f())', 'self.assertEqual(b"""wrong x""", f())'],
    ['py', 'self.assertNotEqual(f(), 5)'],
    ['rs', 'assert_eq!(f(2), Some(255u8), "why")', 'assert_eq!(f(2), Some(7u8), "why")'],
    ['rs', 'assert_eq!(f(2), want)', 'assert_eq!((f(2)) == (want), false)'],
    ['rs', `assert!(f(2) == 'a')`, `assert!(f(2) == '#')`],
    ['rs', 'assert_eq!(&f(2)?, None)', 'assert_eq!((&f(2)?) == (None), false)'],
    [
      'go',
      'assert.Equal(t, want, f(2))',
      'assert.Equal(t, []interface{}{want, "not the expected value"}, f(2))',
    ],
    ['rs', 'assert_ne!(f(2), 5)'],
    ['go', 'if got := f(2); got != 5 { t.Error(got) }', 'if got := f(2); got != 97 { t.Error(got) }'],
    ['go', 'if err != nil { t.Fatal(err) }', 'if !(err != nil) { t.Fatal(err) }'],
    ['go', 'require.Equal(t, []int{4, 5}, f(2))', 'require.Equal(t, []int{4, 97}, f(2))'],
  ];
  for (const [extension, code, wrong] of CASES)
    it(`is ${wrong ?? 'not made'} for ${code}`, async () => {
      for (const save of [undefined, (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`])
        assert.deepEqual(await assertionsOf(extension, code, save), wrong ? [{ runs: 'always', wrong }] : []);
    });

  it('fails for any value that the right one held for', async () => {
    const property = fc.asyncProperty(fc.jsonValue({ maxDepth: 2 }), async (value) => {
      const json = JSON.stringify(value);
      const [found] = await assertionsOf('js', `assert.equal(actual, ${json})`);
      const equal = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
      assert.equal(runInNewContext(found!.wrong, { actual: JSON.parse(json), assert: { equal } }), false);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('is not counted on where a passing test may skip it, or swallow its failure', async () => {
    const places: [keyof typeof WRAPPERS, string, string][] = [
      ['js', 'if (isWindows) assert.equal(f(), 5)', 'optional'],
      ['js', 'try { assert.equal(f(), 5) } catch {}', 'optional'],
      ['js', 'if (isWindows) return;\nassert.equal(f(), 5)', 'optional'],
      ['js', 'const g = () => { return 1 };\nassert.equal(g(), 5)', 'always'],
      ['js', 'stream.on("data", (data) => assert.equal(data, 5))', 'perhaps'],
      ['py', 'with pytest.raises(AssertionError):\n    assert f() == 5', 'optional'],
      ['py', 'for row in rows:\n    assert f(row) == 5', 'perhaps'],
      ['go', 'for _, c := range cases { if c.skip { continue }; if f(c) != 5 { t.Fail() } }', 'optional'],
    ];
    for (const [extension, code, runs] of places)
      assert.equal((await assertionsOf(extension, code)).at(-1)?.runs, runs, code);
  });
});

describe('the tests of a Rust file', () => {
  it('are put into other code, in their modules and with their helpers', async () => {
    const file = (value: number, tests: string) =>
      `fn f() -> u8 { ${value} }\nmod inner {\n  fn g() {}\n${tests}}\n#[cfg(not(test))]\nfn h() { ${value} }\n`;
    const old = '  /// Doc.\n  #[cfg(all(unix, test))]\n  mod tests { fn helper() {} #[test] fn a() {} }\n';
    const merged = await withRustTests(file(2, '  #[test]\n  fn b() {}\n'), file(1, old));
    assert.equal(merged.replace(/\s+/g, ' '), file(2, old).replace(/\s+/g, ' '));
  });
});
