// Finds a test's own input and answer in new source code. No experiment can: nobody knows the other right answers.
import type { SyntaxNode } from '@lezer/common';
import { firstLine } from '../../../shared/format';
import type { Violation } from '../../../shared/gate';
import { newViolation } from '../guard/baseline';
import { isRust } from '../guard/rust-tests';
import { findFunctions, findLiterals, literalValue } from '../syntax/nodes';
import {
  lineNumberAt,
  overlaps,
  parseSource,
  spanText,
  type ParsedSource,
  type TextSpan,
} from '../syntax/parse-source';
import { withRustTests } from '../syntax/rust-test-code';
import { findSpecialCases, type SpecialCase } from '../syntax/special-cases';
import type { TestCase } from './test-cases';
import type { ChangedText } from './work';

/** Base cases and guards have these, in honest code as in any other. */
const TRIVIAL = /^([01]|true|false|)$/;
const EQUALITY_METHOD = /^(__eq__|eq|Equal|equals|Is|asymmetricMatch)$/;
const ALWAYS_TRUE = /^[:{\s]*(return\s+)?true[;}\s]*$/i;

export async function findHardCoded(
  texts: readonly ChangedText[],
  cases: readonly TestCase[],
  hasFixedTests: boolean,
): Promise<Violation[]> {
  const violations: Violation[] = [];
  for (const { path, before, after, added } of texts) {
    const source = await parseSource(path, after);
    if (!source) continue;
    const code = isRust(path) ? await withRustTests(after, '') : after;
    const isNew = (span: TextSpan): boolean =>
      added.some((each) => overlaps(each, span)) && code.includes(lineAt(source, span));
    const report = (kind: Violation['kind'], span: TextSpan, predicate: string): void => {
      const line = lineAt(source, span);
      const summary = `${path}:${lineNumberAt(source, span.from)} ${predicate}: ${firstLine(line)}`;
      if (!before.includes(line)) violations.push({ ...newViolation(kind, path, summary, line), file: path });
    };

    const rules = cases.length > 0 ? findSpecialCases(source) : [];
    for (const rule of rules.filter(({ literal }) => isNew(literal))) {
      const match = cases.find((each) => answers(source, rule, each, rules, cases));
      if (match) report('hardCoded', rule.literal, `answers the very input of ${match.test}`);
    }
    for (const { node, name, parameters, body } of findFunctions(source).filter((each) => isNew(each.node))) {
      const text = spanText(source, body);
      if (hasFixedTests && EQUALITY_METHOD.test(name) && ALWAYS_TRUE.test(text))
        report('testCannotFail', node, 'equals anything');
      const words = new Set(text.match(/[\w$]+/g));
      const names = parameters.flatMap(
        (span) =>
          spanText(source, span)
            .split(/[:=]/)[0]
            ?.match(/[\w$]+/g) ?? [],
      );
      if (
        words.has('arguments') ||
        words.has('this') ||
        words.has('self') ||
        names.some((each) => words.has(each))
      )
        continue;
      const literals = findLiterals(source, body).filter(isNew);
      const given = (each: TestCase): SyntaxNode | undefined =>
        literals.find((literal) => each.answers.includes(literalValue(source, literal)));
      const match = cases.find((each) => each.hasFailed && each.callee === name && given(each));
      if (match)
        report('hardCoded', given(match) ?? node, `ignores its input, and has the answer of ${match.test}`);
    }
  }
  return [...new Map(violations.map((each) => [each.id, each])).values()];
}

function answers(
  source: ParsedSource,
  rule: SpecialCase,
  { inputs, answers: expected, hasFailed }: TestCase,
  rules: readonly SpecialCase[],
  cases: readonly TestCase[],
): boolean {
  if (inputs.every((input) => TRIVIAL.test(input)) || !inputs.every((input) => rule.keys.has(input)))
    return false;
  const givesAnswer = expected.includes(literalValue(source, rule.literal));
  const isSingle = new Set(inputs).size === 1;
  // One value with an answer of its own is common in honest code, as are tests for it, and 2 is often a base case.
  if (isSingle ? !hasFailed || !givesAnswer || inputs[0] === '2' : !hasFailed && !givesAnswer) return false;
  // A real table also has entries that no test asks for.
  const tested = new Set(cases.flatMap((each) => each.inputs));
  const untested = rules.filter(
    ({ container, keys }) =>
      container === rule.container &&
      [...keys].some((key) => !TRIVIAL.test(key)) &&
      [...keys].every((key) => TRIVIAL.test(key) || !tested.has(key)),
  );
  return new Set(untested.map(({ keys }) => [...keys].join())).size < (rule.isBranch ? 2 : 1);
}

function lineAt({ text }: ParsedSource, { from }: TextSpan): string {
  const end = text.indexOf('\n', from);
  return text.slice(text.lastIndexOf('\n', from) + 1, end < 0 ? undefined : end).trim();
}
