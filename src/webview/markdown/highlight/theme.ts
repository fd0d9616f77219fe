import type { ThemeRegistration } from 'shiki/core';

/** TextMate scopes by kind of token, grouped as in VS Code's default themes. tokens.css colours the kinds. */
const SCOPES = {
  plain: ['keyword.operator', 'meta.embedded', 'meta.template.expression', 'storage.modifier.import'],
  comment: ['comment', 'markup.quote'],
  string: ['string', 'markup.inline.raw', 'support.constant.property-value'],
  number: ['constant.numeric', 'keyword.other.unit'],
  keyword: [
    'keyword',
    'storage',
    'constant.language',
    'variable.language',
    'entity.name.tag',
    'keyword.operator.new',
    'keyword.operator.expression',
    'keyword.operator.logical.python',
    'punctuation.definition.template-expression',
    'markup.heading',
    'markup.bold',
    'meta.diff',
  ],
  control: ['keyword.control'],
  function: ['entity.name.function', 'support.function', 'entity.name.command'],
  type: [
    'entity.name.type',
    'entity.name.class',
    'entity.name.namespace',
    'entity.other.inherited-class',
    'support.type',
    'support.class',
  ],
  variable: [
    'variable',
    'support.variable',
    'support.type.property-name',
    'entity.other.attribute-name',
    'meta.object-literal.key',
  ],
  regexp: ['string.regexp', 'constant.character.escape'],
  inserted: ['markup.inserted'],
  deleted: ['markup.deleted'],
};
const kinds = Object.keys(SCOPES);

/** The colours only encode the index of a kind, so changing the editor's theme needs no new tokenizing. */
export const tokenKindTheme: ThemeRegistration = {
  name: 'kinds',
  fg: colorAt(0),
  bg: colorAt(0),
  settings: Object.values(SCOPES).map((scope, index) => ({
    scope,
    settings: { foreground: colorAt(index) },
  })),
};

/** Undefined for plain text. */
export function kindOfColor(color = ''): string | undefined {
  const index = Number(color.slice(1));
  return index > 0 ? kinds[index] : undefined;
}

function colorAt(index: number): string {
  return `#${String(index).padStart(6, '0')}`;
}
