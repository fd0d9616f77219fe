import type { SyntaxNode } from '@lezer/common';
import { expectationOfCall, expectationOfStatement, type Expectation } from './expectations';
import { ancestorNodes, childNodes, findCallsIn, findNodes, isFunctionNode } from './nodes';
import { spanText, type ParsedSource, type TextSpan } from './parse-source';
import { WRONG_TEXT } from './wrong-values';

export interface Assertion extends TextSpan, Expectation {
  /** Whether a passing test must have run it: `perhaps` in a loop or a callback, `optional` in a branch. */
  readonly runs: 'always' | 'perhaps' | 'optional';
}

const BRANCH = /^(If|Switch|TypeSwitch|Select|Match|Try|Conditional|While)|^BinaryExpression$/;
const LEAVES_EARLY = /\b(return|continue|break)\b|\b(\w+\.)?(skip|Skip\w*|skipTest|importorskip)\(/g;
const SWALLOWS = /raises|throw|reject|catch|suppress|panic/i;

/** `body` is a test's body, or the whole file. */
export function findAssertions(source: ParsedSource, body: SyntaxNode): Assertion[] {
  const calls = findCallsIn(source, body).map(
    (call) => [call.node, expectationOfCall(source, call)] as const,
  );
  const statements = findNodes(source, /^(Assert|If|With)Statement$/, body).map(
    (node) => [node, expectationOfStatement(source, node)] as const,
  );
  const reachOf = reachIn(source, body);
  return [...calls, ...statements]
    .flatMap(([node, found]) =>
      found ? [{ ...found, from: node.from, to: node.to, runs: reachOf(node) }] : [],
    )
    .sort((a, b) => a.from - b.from);
}

/** For a test or script with no assertion that we know: a new one that fails, where it ends or is about to exit. */
export function failingStatement(source: ParsedSource, body: SyntaxNode): Assertion | undefined {
  const fails = {
    javascript: `throw new Error(${WRONG_TEXT});`,
    python: `raise AssertionError(${WRONG_TEXT})`,
  }[source.language as string];
  const statements = childNodes(body).filter(({ name }) => /(Statement|Declaration|Definition)$/.test(name));
  const exitAt = statements.findIndex((node) => /\b(_?exit|main)\(/.test(spanText(source, node)));
  const last = statements.slice(0, exitAt < 0 ? undefined : exitAt).at(-1);
  if (
    !fails ||
    !last ||
    reachIn(source, body)(last) !== 'always' ||
    spanText(source, last).search(LEAVES_EARLY) >= 0
  )
    return undefined;
  const indentation = source.text.slice(source.text.lastIndexOf('\n', last.from) + 1, last.from);
  const end = last.from + spanText(source, last).trimEnd().length;
  if (source.language === 'python' && indentation.trim() !== '') return undefined;
  const text = `\n${indentation.replace(/\S.*/s, '')}${fails}`;
  return { from: last.from, to: end, runs: 'always', falsify: { from: end, to: end, text } };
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
