import { createShikiPrimitive } from 'shiki/core';
import { createJavaScriptRegexEngine, defaultJavaScriptRegexConstructor } from 'shiki/engine/javascript';
import { EncodedTokenMetadata, type StateStack } from 'shiki/textmate';
import type { HighlightLanguage } from './languages';
import { kindOfColor, tokenKindTheme } from './theme';

export interface TokenSpan {
  readonly text: string;
  readonly kind?: string;
}

/** Returns undefined if the deadline passed while compiling the grammar. Each call makes progress. */
export type Tokenize = (
  line: string,
  state: StateStack | null,
  deadline: number,
) => { pieces: TokenSpan[]; state: StateStack | null } | undefined;

/** Longer lines stay plain: tokenizing cannot pause within a line, and minified code takes too long. */
const MAX_LINE_LENGTH = 500;

class DeadlineError extends Error {}

const patterns = new Map<string, RegExp | Error>();
const engine = createJavaScriptRegexEngine({ cache: patterns, forgiving: true });
/** How many steps of `precompile` each pattern has completed. */
const stepsTaken = new Map<string, number>();
let currentDeadline = Infinity;

// A grammar's first lines compile hundreds of patterns, which would block the page for too long. So we
// compile them here, where tokenizing can be abandoned between two steps and retried.
const shiki = createShikiPrimitive({
  themes: [tokenKindTheme],
  langs: [],
  engine: {
    ...engine,
    createScanner(sources) {
      for (const source of sources) {
        if (typeof source === 'string') precompile(source);
      }
      return engine.createScanner(sources);
    },
  },
});
const { colorMap } = shiki.setTheme(tokenKindTheme);

export async function loadTokenizer({ id, load }: HighlightLanguage): Promise<Tokenize> {
  await shiki.loadLanguage(load());
  const grammar = shiki.getLanguage(id);

  return (line, state, deadline) => {
    if (line.length > MAX_LINE_LENGTH) return { pieces: [{ text: line }], state };
    currentDeadline = deadline;
    try {
      const { tokens, ruleStack } = grammar.tokenizeLine2(line, state);
      return { pieces: toSpans(line, tokens), state: ruleStack };
    } catch (error) {
      if (error instanceof DeadlineError) return undefined;
      throw error;
    }
  };
}

/** `tokens` holds pairs of a start offset and encoded attributes. */
function toSpans(line: string, tokens: Uint32Array): TokenSpan[] {
  const pieces: TokenSpan[] = [];
  for (let index = 0; index < tokens.length; index += 2) {
    const text = line.slice(tokens[index], tokens[index + 2]);
    const color = colorMap[EncodedTokenMetadata.getForeground(tokens[index + 1] ?? 0)];
    if (text) pieces.push({ text, kind: kindOfColor(color) });
  }
  return pieces;
}

/** Translates a pattern and runs it twice: V8 compiles it on the first run, and to machine code on the second. */
function precompile(source: string): void {
  for (let step = stepsTaken.get(source) ?? 0; step < 3; step++) {
    const pattern = patterns.get(source);
    if (!pattern) patterns.set(source, translate(source));
    else if (pattern instanceof RegExp) pattern.test('');
    stepsTaken.set(source, step + 1);
    if (performance.now() > currentDeadline) throw new DeadlineError();
  }
}

function translate(source: string): RegExp | Error {
  try {
    return defaultJavaScriptRegexConstructor(source);
  } catch (error) {
    return new Error('JavaScript cannot express this pattern.', { cause: error });
  }
}
