// Knows the forms that an assertion takes, and for each an edit that makes it wrong.
import type { SyntaxNode } from '@lezer/common';
import { childNodes, findCallsIn, findNodes, isPlainValue, type CallSyntax } from './nodes';
import { spanText, type ParsedSource, type SpanEdit, type TextSpan } from './parse-source';
import { negated, replacedBy, WRONG_TEXT, wrongValue } from './wrong-values';

export interface Expectation {
  /** The expected value, if the assertion compares with one. */
  readonly expected?: TextSpan;
  /** If the assertion holds, then it does not after this edit. */
  readonly falsify: SpanEdit;
}

const STATEMENT = /^(Expr(ession)?Statement|Block|ArrowFunction|AwaitExpression|ReturnStatement)$/;
const NEGATED = /(^|[._a-z])[nN]ot([._A-Z]|$)|[uU]nequal/;
const EQUALITY =
  /(equals?|eql|(^|[._])eq|same|\.is|\.toBe|\.assertIs|\.toBeCloseTo|\.toMatchObject|\.toHaveLength|\.lengthOf)!?$/i;
const INEXACT = /Greater|Less|Than|OrEqual|Contain|\.(any|some|include)\b/;
const TRUTH = /^(assert!?|ok|\w+\.(ok|[tT]rue|isTrue|assert|assertTrue))$/;
/** For the other assertions of Node, Chai, Jest, Vitest and unittest: a value under test that makes each fail. */
const FAILING_SUBJECTS: readonly (readonly [callee: RegExp, value: string])[] = [
  [/^expect\(\)\.(toThrow(Error)?|to\.throws?)$|^\w+\.throws$/, '() => {}'],
  [/^expect\(\)\.toBe(Null|Undefined|Falsy|NaN)$|^assert\.(ifError|is(Null|Undefined|False))$/, '{}'],
  [
    /^expect\(\)\.(toBe(Truthy|Defined|InstanceOf|(Greater|Less)Than\w*)|toContain\w*|toMatch|toHave(Property|BeenCalled\w*))$/,
    'undefined',
  ],
  [
    /^expect\(\)\.to(\.\w+)*\.(include|contain|match|above|below|least|most|within|instanceOf|property|keys)$/,
    'undefined',
  ],
  [/^assert\.(match|rejects|include|instanceOf|isAbove|isBelow)$/, 'undefined'],
  [/^self\.assert(IsNone|False)$/, 'object()'],
  [/^self\.assert(In|IsNotNone|IsInstance|Regex|Raises\w*|(Greater|Less)(Equal)?)$/, 'None'],
];

export function expectationOfCall(
  source: ParsedSource,
  { node, callee, args }: CallSyntax,
): Expectation | undefined {
  if (!STATEMENT.test(node.parent?.name ?? '')) return undefined;
  const [first, second] = args.filter((arg) => spanText(source, arg) !== 't');
  const failing = FAILING_SUBJECTS.find(([pattern]) => pattern.test(callee))?.[1];
  if (failing) {
    const subject = callee.startsWith('expect(')
      ? findCallsIn(source, node).find((call) => call.callee === 'expect')?.args[0]
      : first;
    return subject && { falsify: replacedBy(source, subject, failing) };
  }
  if (first && TRUTH.test(callee)) return ofCondition(source, first);
  if (!first || !isEquality(callee)) return undefined;
  if (/\(\)\.|\.should\./.test(callee)) return { expected: first, falsify: wrongValue(source, first) };
  return second && ofComparison(source, first, second);
}

/** Python's `assert` and `with pytest.raises`, and an `if` whose body fails the test. */
export function expectationOfStatement(source: ParsedSource, node: SyntaxNode): Expectation | undefined {
  const children = childNodes(node);
  if (node.name === 'AssertStatement') return children[1] && ofCondition(source, children[1]);
  const [condition, block] = children.slice(-2);
  if (!condition || !block) return undefined;
  if (node.name === 'WithStatement') {
    const expectsError = /^with (pytest\.|self\.)?(raises|warns|assertRaises\w*)\(/.test(
      spanText(source, node),
    );
    const length = spanText(source, block).trimEnd().length;
    return expectsError
      ? { falsify: { from: block.from, to: block.from + length, text: ': pass' } }
      : undefined;
  }
  const fails = /^[:{\s]*(\w+\.(Error|Fatal|Fail)\w*\(|throw |raise |(process|sys)\.exit\(1)/;
  const hasElse = children.some(({ name }) => name === 'else' || name === 'elif');
  if (hasElse || !fails.test(spanText(source, block))) return undefined;
  const expected = sidesOf(source, condition, /^!==?$/)?.find((side) => isPlainValue(source, side));
  return expected
    ? { expected, falsify: wrongValue(source, expected) }
    : { falsify: negated(source, condition) };
}

function isEquality(callee: string): boolean {
  return EQUALITY.test(callee) && !NEGATED.test(callee) && !INEXACT.test(callee);
}

function ofCondition(source: ParsedSource, condition: TextSpan): Expectation {
  const whole = findNodes(source, /^BinaryExp/, condition).find(
    ({ from, to }) => from === condition.from && to === condition.to,
  );
  const [left, operator] = childNodes(whole);
  if (left && operator && /^(and|&&)$/.test(spanText(source, operator))) return ofCondition(source, left);

  const [item, container] = source.language === 'python' ? (sidesOf(source, condition, /^in$/) ?? []) : [];
  if (item && container) {
    const isItemPlain = isPlainValue(source, item);
    const falsify = isItemPlain
      ? { ...item, text: `${WRONG_TEXT} ` }
      : { ...container, text: ` (${WRONG_TEXT}, -987654)` };
    return { expected: isItemPlain ? item : container, falsify };
  }

  const call = findCallsIn(source, condition).find(
    ({ node }) => node.from === condition.from && node.to === condition.to,
  );
  const compares =
    call?.args.length === 2 && isEquality(call.callee) && call.args.some((arg) => isPlainValue(source, arg));
  const [first, second] = compares ? call.args : (sidesOf(source, condition, /^===?$/) ?? []);
  return (first && second && ofComparison(source, first, second)) ?? { falsify: negated(source, condition) };
}

/** The two sides, if the span is one comparison with this operator and nothing more. */
function sidesOf(source: ParsedSource, span: TextSpan, operator: RegExp): TextSpan[] | undefined {
  const isBracketed = /^\(.*\)$/s.test(spanText(source, span)) && source.language === 'javascript';
  const { from, to } = isBracketed ? { from: span.from + 1, to: span.to - 1 } : span;
  // In Rust the parent is the macro's whole list of tokens.
  const isOutermost = ({ parent }: SyntaxNode): boolean => !!parent && parent.from <= from && parent.to >= to;
  const [found, ...others] = findNodes(source, /^(CompareOp|LogicOp|and|or|not|is|in|if|for)$/, span).filter(
    isOutermost,
  );
  if (!found || others.length > 0 || !operator.test(spanText(source, found))) return undefined;
  return [
    { from, to: found.from },
    { from: found.to, to },
  ];
}

function ofComparison(source: ParsedSource, left: TextSpan, right: TextSpan): Expectation | undefined {
  const expected =
    [right, left].find((side) => isPlainValue(source, side)) ??
    [right, left].find((side) => /expect|want/i.test(spanText(source, side))) ??
    right;
  if (source.language !== 'rust' || isPlainValue(source, expected))
    return { expected, falsify: wrongValue(source, expected) };
  // Rust has no value that fits every type, so expect the comparison to be false.
  if (!source.text.slice(left.to, right.from).includes(',')) return undefined;
  const text = `(${spanText(source, left)}) == (${spanText(source, right)}), false`;
  return { expected, falsify: { from: left.from, to: right.to, text } };
}
