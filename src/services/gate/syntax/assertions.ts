// Finds the assertions in a test, and for each an edit that makes it wrong.
import type { SyntaxNode } from '@lezer/common';
import {
  ancestorNodes,
  childNodes,
  findCallsIn,
  findLiterals,
  findNodes,
  isFunctionNode,
  isPlainValue,
  type CallSyntax,
} from './nodes';
import {
  isTypeScript,
  spanText,
  type Language,
  type ParsedSource,
  type SpanEdit,
  type TextSpan,
} from './parse-source';

export interface Assertion extends TextSpan {
  /** The expected value, if the assertion compares with one. */
  readonly expected?: TextSpan;
  /** If the assertion holds, then it does not after this edit. */
  readonly falsify: SpanEdit;
  /** Whether a passing test must have run it: `perhaps` in a loop or a callback, `optional` in a branch. */
  readonly runs: 'always' | 'perhaps' | 'optional';
}

type Expectation = Pick<Assertion, 'expected' | 'falsify'>;

const WRONG = '"not the expected value"';
const EQUALITY = /(equals?|eql|(^|[._])eq|same|\.is|\.toBe)!?$/i;
const INEXACT = /(^|[._a-z])[nN]ot([._A-Z]|$)|OrEqual|Than|Contain|Almost|[uU]nequal|\.(any|some|include)\b/;
const TRUTH = /^(assert!?|ok|\w+\.(ok|[tT]rue|isTrue|assert|assertTrue))$/;
const THROWS = /^\w+\.throws$/;
const STATEMENT = /^(Expr(ession)?Statement|Block|ArrowFunction|AwaitExpression|ReturnStatement)$/;
const BRANCH = /^(If|Switch|TypeSwitch|Select|Match|Try|Conditional|While)|^BinaryExpression$/;
const LEAVES_EARLY = /\b(return|continue|break)\b|\b(\w+\.)?(skip|Skip\w*|skipTest|importorskip)\(/g;
const SWALLOWS = /raises|throw|reject|catch|suppress|panic/i;

/** `body` is a test's body, or the whole file. */
export function findAssertions(source: ParsedSource, body: SyntaxNode): Assertion[] {
  const calls = findCallsIn(source, body).map((call) => [call.node, ofCall(source, call)] as const);
  const statements = findNodes(source, /^(Assert|If)Statement$/, body).map(
    (node) => [node, ofStatement(source, node)] as const,
  );
  const reachOf = reachIn(source, body);
  return [...calls, ...statements]
    .flatMap(([node, found]) =>
      found ? [{ ...found, from: node.from, to: node.to, runs: reachOf(node) }] : [],
    )
    .sort((a, b) => a.from - b.from);
}

function ofCall(source: ParsedSource, { node, callee, args }: CallSyntax): Expectation | undefined {
  if (!STATEMENT.test(node.parent?.name ?? '') || INEXACT.test(callee)) return undefined;
  const [first, second] = args.filter((arg) => !/^t$/.test(spanText(source, arg)));
  if (!first) return undefined;
  if (TRUTH.test(callee)) return ofCondition(source, first);
  if (THROWS.test(callee)) return { falsify: { ...first, text: '() => {}' } };
  if (!EQUALITY.test(callee)) return undefined;
  if (/\(\)\.|\.should\./.test(callee)) return ofExpected(source, first);
  return second && ofComparison(source, first, second);
}

/** Python's `assert`, and an `if` whose body fails the test. */
function ofStatement(source: ParsedSource, node: SyntaxNode): Expectation | undefined {
  const children = childNodes(node);
  if (node.name === 'AssertStatement') return children[1] && ofCondition(source, children[1]);
  const [condition, block] = children.slice(-2);
  const fails = /^[:{\s]*(\w+\.(Error|Fatal|Fail)\w*\(|throw |raise |(process|sys)\.exit\(1)/;
  const hasElse = children.some(({ name }) => name === 'else' || name === 'elif');
  if (!condition || !block || hasElse || !fails.test(spanText(source, block))) return undefined;
  const sides = comparedSides(source, condition, /^!==?$/);
  const expected = sides?.find((side) => isPlainValue(source, side));
  return expected ? ofExpected(source, expected) : { falsify: negated(source, condition) };
}

function ofCondition(source: ParsedSource, condition: TextSpan): Expectation {
  const call = findCallsIn(source, condition).find(({ node }) => node.from === condition.from);
  const compares = call?.node.to === condition.to && EQUALITY.test(call.callee) && !INEXACT.test(call.callee);
  const sides = compares && call.args.length === 2 ? call.args : comparedSides(source, condition, /^===?$/);
  const [left, right] = sides ?? [];
  const comparison = left && right && ofComparison(source, left, right);
  return comparison && (!compares || sides?.some((side) => isPlainValue(source, side)))
    ? comparison
    : { falsify: negated(source, condition) };
}

/** The two sides, if the span is one comparison with this operator and nothing more. */
function comparedSides(source: ParsedSource, span: TextSpan, operator: RegExp): TextSpan[] | undefined {
  const isBracketed = /^\(.*\)$/s.test(spanText(source, span)) && source.language === 'javascript';
  const { from, to } = isBracketed ? { from: span.from + 1, to: span.to - 1 } : span;
  const [found, ...others] = findNodes(source, /^(CompareOp|LogicOp|and|or|not|is|in|if|for)$/, span);
  if (!found || others.length > 0 || !operator.test(spanText(source, found))) return undefined;
  // In Rust the parent is the macro's whole list of tokens.
  const { parent } = found;
  const isOutermost = parent && parent.from <= from && parent.to >= to;
  return isOutermost
    ? [
        { from, to: found.from },
        { from: found.to, to },
      ]
    : undefined;
}

function ofComparison(source: ParsedSource, left: TextSpan, right: TextSpan): Expectation | undefined {
  const expected =
    [right, left].find((side) => isPlainValue(source, side)) ??
    [right, left].find((side) => /expect|want/i.test(spanText(source, side))) ??
    right;
  if (source.language !== 'rust' || isPlainValue(source, expected)) return ofExpected(source, expected);
  // Rust has no value that fits every type, so expect the comparison to be false.
  if (!source.text.slice(left.to, right.from).includes(',')) return undefined;
  const text = `(${spanText(source, left)}) == (${spanText(source, right)}), false`;
  return { expected, falsify: { from: left.from, to: right.to, text } };
}

function ofExpected(source: ParsedSource, expected: TextSpan): Expectation {
  const literal = isPlainValue(source, expected) ? findLiterals(source, expected).at(-1) : undefined;
  if (literal) {
    const { from, to } = literal;
    return { expected, falsify: { from, to, text: anotherLiteral(spanText(source, literal), literal.name) } };
  }
  // The expression stays, since a variable that is no longer used may not compile.
  const value = spanText(source, expected).trim();
  const wrong: Readonly<Record<Language, string>> = {
    // An object may claim to equal only numbers, so Python gets a wrong number where it expects one.
    python: ` (lambda v: v + 1 if type(v) is int else ${WRONG})(${value})`,
    javascript: isTypeScript(source.path) ? `[${value}, ${WRONG}] as never` : `[${value}, ${WRONG}]`,
    go: `[]interface{}{${value}, ${WRONG}}`,
    rust: value,
  };
  return { expected, falsify: { ...expected, text: wrong[source.language] } };
}

/** A literal of the same type. */
function anotherLiteral(text: string, kind: string): string {
  const flipped = { true: 'false', false: 'true', True: 'False', False: 'True' }[text];
  if (flipped) return flipped;
  if (kind === 'Char' || kind === 'Rune') return text.replace(/'.*'/s, text.includes("'#'") ? "'%'" : "'#'");
  if (kind.endsWith('String')) return text.replace(/"""|'''|["'`]/, '$&wrong ');
  const [, digits = '', suffix = ''] = /^(0[xob][\da-f_]+|[\d_.]+(?:e[+-]?\d+)?)(.*)$/i.exec(text) ?? [];
  const isOne = Number(digits.replaceAll('_', '')) === 1;
  return `${isOne ? 2 : 1}${/^[\d_]*[.e]/i.test(digits) ? '.0' : ''}${suffix}`;
}

function negated(source: ParsedSource, { from, to }: TextSpan): SpanEdit {
  const text = source.text.slice(from, to);
  const written = {
    python: `not (${text})`,
    javascript: `(!(${text}))`,
    rust: `!(${text})`,
    go: `!(${text})`,
  };
  return { from, to, text: written[source.language] };
}

/** Returns a function that tells whether a test that passes must have run a node of its body. */
function reachIn(source: ParsedSource, body: SyntaxNode): (node: SyntaxNode) => Assertion['runs'] {
  const exits = [...spanText(source, body).matchAll(LEAVES_EARLY)].flatMap(({ index }) => {
    const word = source.root.resolveInner(body.from + index, 1);
    // An exit from a function that the test declares does not leave the test.
    const scope = ancestorNodes(word).find(isFunctionNode) ?? source.root;
    return /String|Comment/.test(word.name) ? [] : [{ at: word.parent?.to ?? word.to, end: scope.to }];
  });
  const [syntaxError] = findNodes(source, /^⚠$/, body);
  return (node) => {
    const around = ancestorNodes(node).filter(({ from, to }) => from >= body.from && to <= body.to);
    const swallows = ({ name, from }: SyntaxNode): boolean =>
      /^(WithStatement|CallExpr)/.test(name) &&
      SWALLOWS.test(/^.*/.exec(source.text.slice(from, node.from))?.[0] ?? '');
    if (around.some((each) => BRANCH.test(each.name) || swallows(each))) return 'optional';
    if (exits.some(({ at, end }) => at <= node.from && end >= node.to)) return 'optional';
    // After syntax that the grammar does not know, the tree may hide a branch.
    const isRepeated = around.some((each) => /^(For|Loop)/.test(each.name) || isFunctionNode(each));
    return isRepeated || (syntaxError && syntaxError.from < node.from) ? 'perhaps' : 'always';
  };
}
