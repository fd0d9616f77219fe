// Rust keeps tests in the files that they test, so an experiment has to take a file apart.
import type { SyntaxNode } from '@lezer/common';
import { childNodes } from './nodes';
import { applySpanEdits, parseSource, spanText, type ParsedSource, type TextSpan } from './parse-source';

const TEST_ONLY = /#\[\s*((\w+::)*(test|rstest|test_case)\b|cfg\(\s*(all\(([^()]*,\s*)?)?test\b)/;

interface TestItem extends TextSpan {
  /** The heads of the modules and `impl` blocks around it. */
  readonly container: string;
  /** Such as `mod tests`. */
  readonly head: string;
  readonly text: string;
}

interface TestCode {
  readonly items: TestItem[];
  /** Where each container ends. */
  readonly ends: Map<string, number>;
}

/** The code of `code`, with the test modules and tests of `tests` in place of its own. */
export async function withRustTests(code: string, tests: string): Promise<string> {
  const [own, other] = [await findTestCode(code), await findTestCode(tests)];
  const unused = new Set(other.items);
  // Keep an item's place where there is one, since a macro must precede its uses.
  const replaced = own.items.map(({ from, to, container, head }) => {
    const match = [...unused].find((item) => item.container === container && item.head === head);
    if (match) unused.delete(match);
    return { from, to, text: match?.text ?? '' };
  });
  const added = [...unused].flatMap(({ container, text }) => {
    const end = own.ends.get(container);
    return end === undefined ? [] : [{ from: end, to: end, text: `\n${text}\n` }];
  });
  return applySpanEdits(code, [...replaced, ...added]);
}

async function findTestCode(text: string): Promise<TestCode> {
  const found: TestCode = { items: [], ends: new Map([['', text.length]]) };
  const source = await parseSource('tests.rs', text);
  if (source) collect(source, source.root, '', found);
  return found;
}

function collect(source: ParsedSource, parent: SyntaxNode, container: string, found: TestCode): void {
  for (const node of childNodes(parent)) {
    const item =
      node.name === 'AttributeItem' ? childNodes(node).find(({ name }) => name !== 'Attribute') : node;
    if (!item) continue;
    const head = /^[^{(]*/.exec(spanText(source, item))?.[0].replace(/\s+/g, ' ').trim() ?? '';
    const list = item.getChild('DeclarationList');
    if (TEST_ONLY.test(source.text.slice(node.from, item.from))) {
      // Its doc comment goes with it: one that documents nothing does not compile.
      let first = node;
      while (first.prevSibling && source.text.startsWith('///', first.prevSibling.from))
        first = first.prevSibling;
      const span = { from: first.from, to: node.to };
      found.items.push({ ...span, container, head, text: spanText(source, span) });
    } else if (list) {
      found.ends.set(`${container}${head}/`, list.to - 1);
      collect(source, list, `${container}${head}/`, found);
    }
  }
}
