import type { SyntaxNode } from '@lezer/common';
import { ancestorNodes, childNodes, findLiterals, literalValue } from './nodes';
import { spanText, type ParsedSource } from './parse-source';

const ROW = /^(ArrayExpression|TupleExpression)$/;

/** A literal that the code gives only for certain values, as in `if (a === 2) return 5` or `{ 2: 5 }`. */
export interface SpecialCase {
  readonly literal: SyntaxNode;
  /** The values that it is given for. */
  readonly keys: readonly string[];
  /** Where the block, table or `switch` begins that has it and its like. */
  readonly container: number;
  readonly isBranch: boolean;
}

export function findSpecialCases(source: ParsedSource): SpecialCase[] {
  const valuesOf = (guard: SyntaxNode): string[] =>
    guard.name === 'PropertyDefinition'
      ? [spanText(source, guard)]
      : findLiterals(source, guard).map((key) => literalValue(source, key));
  return findLiterals(source, source.root).flatMap((literal) => {
    const guards = [literal, ...ancestorNodes(literal)].flatMap((node) => guardsOf(source, node));
    // The nearest name of a property is a key. Those further out only name the table.
    const values = guards
      .filter(({ name }, at) => at === 0 || name !== 'PropertyDefinition')
      .flatMap(valuesOf);
    const owner = guards[0]?.parent;
    if (!owner || values.length === 0) return [];
    const container = /^(Switch|Dictionary)/.test(owner.name) ? owner : (owner.parent ?? owner);
    return [
      { literal, keys: values, container: container.from, isBranch: /^(If|Conditional)/.test(owner.name) },
    ];
  });
}

/** The condition, pattern or keys under which this node applies. */
function guardsOf(source: ParsedSource, node: SyntaxNode): SyntaxNode[] {
  const { parent, prevSibling: previous } = node;
  const kind = parent?.name ?? '';
  if (/^Switch(Body|Block)/.test(kind)) {
    let label: SyntaxNode | null = node;
    while (label && !/^(Case|DefaultLabel)/.test(label.name)) label = label.prevSibling;
    return label && label.from !== node.from ? [label] : [];
  }
  if (/^(Property|Element|DictionaryExpression)$/.test(kind))
    return previous?.name === ':' && previous.prevSibling ? [previous.prevSibling] : [];
  const isRowEnd = ROW.test(kind) && ROW.test(parent?.parent?.name ?? '') && !node.nextSibling?.nextSibling;
  if (!isRowEnd && !/^(If|Conditional|Match(Arm|Clause))/.test(kind)) return [];

  const children = childNodes(parent);
  const at = children.findIndex(({ from }) => from === node.from);
  if (isRowEnd || kind.startsWith('Match')) return at > 1 ? children.slice(0, at) : [];
  const [inPython, inJavaScript] = [at === 0 ? children[2] : undefined, at === 2 ? children[0] : undefined];
  const condition = kind.startsWith('If') ? previous : source.language === 'python' ? inPython : inJavaScript;
  const compares =
    condition &&
    !/Block|Body/.test(condition.name) &&
    /==|\.(equals|includes)\(| in /.test(spanText(source, condition));
  return compares ? [condition] : [];
}
