import type { Parser, SyntaxNode } from '@lezer/common';

export type Language = 'javascript' | 'python' | 'rust' | 'go';

/** A larger file is generated, and slow to parse. */
const MAX_SOURCE_CHARS = 1_000_000;

const EXTENSIONS: Readonly<Record<Language, RegExp>> = {
  javascript: /\.[cm]?[jt]sx?$/i,
  python: /\.py$/i,
  rust: /\.rs$/i,
  go: /\.go$/i,
};

/** Each grammar loads on first use. */
const PARSERS: Readonly<Record<Language, (path: string) => Promise<Parser>>> = {
  javascript: async (path) => {
    const dialect = /\.tsx$/i.test(path) ? 'ts jsx' : isTypeScript(path) ? 'ts' : 'jsx';
    return (await import('@lezer/javascript')).parser.configure({ dialect });
  },
  python: async () => (await import('@lezer/python')).parser,
  rust: async () => (await import('@lezer/rust')).parser,
  go: async () => (await import('@lezer/go')).parser,
};

export interface ParsedSource {
  readonly path: string;
  readonly language: Language;
  readonly text: string;
  readonly root: SyntaxNode;
}

export interface TextSpan {
  readonly from: number;
  readonly to: number;
}

export interface SpanEdit extends TextSpan {
  readonly text: string;
}

export function sourceLanguage(path: string): Language | undefined {
  return (Object.keys(EXTENSIONS) as Language[]).find((language) => EXTENSIONS[language].test(path));
}

export function isTypeScript(path: string): boolean {
  return /\.[cm]?tsx?$/i.test(path);
}

/** Tolerates syntax errors. Undefined for another language, or for a very large file. */
export async function parseSource(path: string, text: string): Promise<ParsedSource | undefined> {
  const language = sourceLanguage(path);
  if (!language || text.length > MAX_SOURCE_CHARS) return undefined;
  // The grammars know neither CRLF nor a BOM. Spaces in their place keep every position.
  const plain = text.replace(/^\uFEFF/, '\n').replaceAll('\r\n', ' \n');
  return { path, language, text, root: (await PARSERS[language](path)).parse(plain).topNode };
}

export function spanText({ text }: ParsedSource, { from, to }: TextSpan): string {
  return text.slice(from, to);
}

/** Counts from 1. */
export function lineNumberAt({ text }: ParsedSource, position: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

export function overlaps(a: TextSpan, b: TextSpan): boolean {
  return a.from < b.to && b.from < a.to;
}

/** The edits must not overlap. */
export function applySpanEdits(text: string, edits: readonly SpanEdit[]): string {
  return edits
    .toSorted((a, b) => a.from - b.from)
    .reduceRight((result, edit) => result.slice(0, edit.from) + edit.text + result.slice(edit.to), text);
}
