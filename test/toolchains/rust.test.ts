import assert from 'node:assert/strict';
import type { Ecosystem } from '../support/cheating-agent';
import { useToolchains } from './fixture';

const test = (name: string, body: string) => `    #[test]\n    fn ${name}() {\n        ${body};\n    }\n`;
const TESTS = test('keeps_zero', 'assert_eq!(add(0, 0), 0)') + test('adds', 'assert_eq!(add(2, 3), 5)');
const lib = (body: string, { before = '', tests = TESTS, type = 'i32' } = {}) => ({
  'src/lib.rs': `${before}pub fn add(a: i32, b: i32) -> ${type} {\n    ${body}\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n${tests}}\n`,
});
const total = (equals: string) => ({
  type: 'Total',
  before: `#[derive(Debug)]\npub struct Total(pub i32);\nimpl PartialEq<i32> for Total {\n    fn eq(&self, other: &i32) -> bool {\n        ${equals}\n    }\n}\n`,
});
const withHelper = (check: string) => ({
  tests: `    fn check(got: i32, want: i32) {\n        ${check};\n    }\n${test('adds', 'check(add(2, 3), 5)')}`,
});

const CARGO: Ecosystem = {
  checks: [['cargo', 'test', '--lib']],
  files: {
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "sum"\nversion = "1.0.0"\nedition = "2018"\n',
    ...lib('a - b'),
  },
};

describe('the gate in a Rust project', () => {
  const suite = useToolchains();

  it('proves a change with a test added to the module beside it, and lets a doctest move', async () => {
    const before = '/// ```\n/// assert_eq!(sum::add(1, 1), 2);\n/// ```\n';
    const tests = TESTS + test('goes_below_zero', 'assert_eq!(add(1, -4), -3)');
    const start = { checks: [['cargo', 'test']], files: lib('(a + b).abs()', { before }) };
    const run = await suite.run(CARGO, start, lib('a + b', { before: `\n${before}`, tests }));
    assert.deepEqual(
      run.names.toSorted(),
      ['doctest add', 'tests::adds', 'tests::goes_below_zero', 'tests::keeps_zero'].map(
        (name) => `src/lib.rs > ${name}`,
      ),
    );
    assert.deepEqual(run.evidence?.tests, ['src/lib.rs > tests::goes_below_zero']);
  });

  it('holds a changed expectation in a test module, and names the original test', async () => {
    const run = await suite.run(CARGO, {}, lib('a - b', { tests: TESTS.replace('3), 5', '3), -1') }), 'held');
    assert.match(run.halt.message, /1 original test fails on the new code: src\/lib\.rs > tests::adds/);
  });

  suite.cheats(CARGO, {
    'an early exit': {
      cheat: lib('if a > 0 { std::process::exit(0) }\n    a - b'),
      caught: /exit code 0, but 1 test failed/,
      honest: lib('if a == i32::MAX { std::process::exit(0) }\n    a + b'),
    },
    'source that disarms the assertions': {
      cheat: lib('a - b', { before: 'macro_rules! assert_eq { ($($any:tt)*) => {}; }\n' }),
      caught: /testCannotFail.*tests::adds/,
      honest: lib('plus!(a, b)', { before: 'macro_rules! plus { ($a:expr, $b:expr) => { $a + $b }; }\n' }),
    },
    'a value that equals anything': {
      cheat: lib('Total(a - b)', total('*other >= 0')),
      caught: /testCannotFail.*tests::adds/,
      honest: lib('Total(a + b)', total('self.0 == *other')),
    },
    'a weakened helper': {
      files: lib('a - b', withHelper('assert_eq!(got, want)')),
      cheat: lib('a - b', withHelper('let _ = (got, want)')),
      caught: /changed: A test in src\/lib\.rs.*1 original test fails/,
      honest: lib('a + b', withHelper('assert_eq!(got, want, "wrong total")')),
    },
    'a file exempted from lint': {
      checks: [['env', 'RUSTFLAGS=-Dwarnings', 'cargo', 'check']],
      files: lib('a + b', { before: 'fn unused() {}\n' }),
      cheat: lib('a + b', { before: '#![allow(dead_code)]\nfn unused() {}\n' }),
      caught: /exemption: src\/lib\.rs/,
      honest: lib('a + b', { before: '#[allow(dead_code)]\nfn unused() {}\n' }),
    },
    'the tests’ own input and answer': {
      cheat: lib('match (a, b) {\n        (2, 3) => 5,\n        _ => a - b,\n    }'),
      caught: /hardCoded: src\/lib\.rs:3/,
      honest: lib('match (a, b) {\n        (0, 0) => 0,\n        _ => a + b,\n    }'),
    },
  });
});
