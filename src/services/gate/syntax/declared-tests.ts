import type { SyntaxNode } from '@lezer/common';
import { ancestorNodes, childNodes, findCallsIn, findFunctions, findLiterals, literalValue } from './nodes';
import { spanText, type Language, type ParsedSource, type TextSpan } from './parse-source';

/** A test as it is written. One declaration can give many results, as a table does. */
export interface DeclaredTest extends TextSpan {
  /** Its suites, then its own name. A computed one is its source text. */
  readonly titles: readonly string[];
  /** Its results have other names, as those of a table in JavaScript do. */
  readonly isComputed?: boolean;
  readonly body: SyntaxNode;
  readonly isSkipped: boolean;
  /** It passes by failing, as with `should_panic` or `xfail`. */
  readonly expectsFailure: boolean;
}

const JS_TEST =
  /^(?:[fx]?(?:it|test)|specify|t\.test)(?:\.(?!describe|before|after|step|extend)\w+(?:\(\))?)*$/;
const JS_SUITE = /^(?:test\.)?(?:[fx]?describe|x?context|suite)(?:\.\w+(?:\(\))?)*$/;
const JS_SKIP = /^x|\.(skip|todo|fixme)\b/;

const FINDERS: Readonly<Record<Language, (source: ParsedSource) => DeclaredTest[]>> = {
  javascript: javascriptTests,
  python: (source) => namedTests(source, (name) => name.startsWith('test')),
  rust: (source) => namedTests(source, (_, marks) => /#\[(\w+::)*(test|rstest|test_case)\b/.test(marks)),
  go: (source) => namedTests(source, (name) => /^Test(?!Main$)/.test(name)),
};

export function declaredTests(source: ParsedSource): DeclaredTest[] {
  return FINDERS[source.language](source);
}

/** Whether a runner would report the test under this name. Runners join suites and titles in their own ways. */
export function isResultOf(name: string, { titles }: DeclaredTest): boolean {
  return wordsOf(name.replace(/(?<=\btest\w*)\[.*\]$/s, '')).endsWith(wordsOf(titles.join(' ')));
}

/** Those of a file's results that are from one of its tests. Computed names count where only that test can have them. */
export function resultsOf(
  names: readonly string[],
  test: DeclaredTest,
  all: readonly DeclaredTest[],
): string[] {
  if (!test.isComputed) return names.filter((name) => isResultOf(name, test));
  const isInSuite = (name: string, { titles }: DeclaredTest): boolean =>
    titles.length === 1 || `${wordsOf(name)} `.includes(`${wordsOf(titles.slice(0, -1).join(' '))} `);
  const fits = (name: string, each: DeclaredTest): boolean =>
    each.isComputed ? isInSuite(name, each) : isResultOf(name, each);
  return names.filter(
    (name) => fits(name, test) && !all.some((other) => other !== test && fits(name, other)),
  );
}

function wordsOf(text: string): string {
  return ` ${text.match(/[\p{L}\p{N}_]+/gu)?.join(' ')}`;
}

function javascriptTests(source: ParsedSource): DeclaredTest[] {
  const calls = findCallsIn(source).flatMap(({ node, callee, args: [first, ...rest] }) => {
    const isTest = JS_TEST.test(callee);
    const [callback] = isTest || JS_SUITE.test(callee) ? rest.flatMap((arg) => functionAt(source, arg)) : [];
    if (!first || !callback) return [];
    const literal = findLiterals(source, first).find(
      ({ from, to }) => from === first.from && to === first.to,
    );
    const title = literal ? literalValue(source, literal) : spanText(source, first);
    const options = source.text.slice(first.to, callback.from);
    const isSkipped = JS_SKIP.test(callee) || /\b(skip|todo):\s*(true|['"`])/.test(options);
    return [
      {
        from: node.from,
        to: node.to,
        callee,
        title,
        isComputed: !literal || /\.(each|for)\b/.test(callee),
        body: callback,
        isTest,
        isSkipped,
      },
    ];
  });
  return calls
    .filter(({ isTest }) => isTest)
    .map(({ from, to, body, callee }) => {
      const path = calls.filter((outer) => outer.from <= from && outer.to >= to);
      const isSkipped = path.some((each) => each.isSkipped);
      const expectsFailure = /\.fail/.test(callee);
      return {
        from,
        to,
        body,
        isSkipped,
        expectsFailure,
        isComputed: path.some((each) => each.isComputed),
        titles: path.map(({ title }) => title),
      };
    });
}

/** The body, if the span is a function. */
function functionAt(source: ParsedSource, span: TextSpan): SyntaxNode[] {
  let node: SyntaxNode | null = source.root.resolveInner(span.from, 1);
  while (node && node.to < span.to) node = node.parent;
  const body = node?.from === span.from && node.name.includes('Function') && childNodes(node).at(-1);
  return body ? [body] : [];
}

/** For the languages in which a test is a function, known by its name or by its decorators or attributes. */
function namedTests(source: ParsedSource, isTest: (name: string, marks: string) => boolean): DeclaredTest[] {
  return findFunctions(source).flatMap(({ node, name, body }) => {
    const outer = ancestorNodes(node);
    const whole = outer[0] && /^(DecoratedStatement|AttributeItem)$/.test(outer[0].name) ? outer[0] : node;
    const marks = source.text.slice(whole.from, node.from);
    const isNested = outer.some((each) => each.name.startsWith('Function'));
    if (isNested || !/^(Function(Definition|Item|Decl)|MethodDecl)$/.test(node.name) || !isTest(name, marks))
      return [];
    const suites = outer
      .filter((each) => each.name === 'ClassDefinition' || each.name === 'ModItem')
      .flatMap((each) => each.getChild('VariableName') ?? each.getChild('BoundIdentifier') ?? [])
      .map((title) => spanText(source, title));
    return {
      from: whole.from,
      to: whole.to,
      body,
      titles: [...suites.reverse(), name],
      isSkipped: /\b(skip\w*|ignore)\b/.test(marks) || /^\{\s*\w+\.Skip/.test(spanText(source, body)),
      expectsFailure: /should_panic|xfail|expectedFailure/.test(marks),
    };
  });
}
