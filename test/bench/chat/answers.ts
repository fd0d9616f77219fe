// Generated answers. A longer answer of a shape extends the shorter one, so their costs can be compared.
import { toChunks } from '../../webview/markdown-samples';

const WORDS = (
  'the cache keeps each entry until its owner asks for a newer one and then every reader sees that change ' +
  'before another request can start which makes retries safe when two workers share state'
).split(' ');

const CHUNK_CHARACTERS = 80;

function words(seed: number, count: number): string {
  return Array.from({ length: count }, (_, at) => WORDS[(seed * 7 + at * at) % WORDS.length]).join(' ');
}

export function sentence(seed: number): string {
  const marked = [`**${words(seed, 2)}**`, `\`read${seed}()\``, `[notes](https://example.com/${seed})`, 'so'];
  return `Here ${words(seed, 7)} ${marked[seed % marked.length]} ${words(seed + 1, 6)}.`;
}

function code(seed: number): string {
  return [
    `export async function read${seed}(key: string): Promise<number> {`,
    `  // ${words(seed, 6)}`,
    `  const entry = await cache.get(\`item-\${key}\`, { retries: ${seed % 9} });`,
    `  return entry?.size ?? ${seed};`,
    '}\n',
  ].join('\n');
}

const TABLE_HEAD = '| Name | Size | Meaning |\n| --- | ---: | --- |\n';
const tableRow = (seed: number) => `| \`read${seed}\` | ${(seed * 37) % 1000} | ${words(seed, 6)} |\n`;

/** One part of an ordinary answer, about 1.5 kB. */
function section(seed: number, language: string): string {
  const several = (count: number, part: (seed: number) => string) =>
    Array.from({ length: count }, (_, at) => part(seed * 5 + at));
  return [
    `## Step ${seed + 1}\n`,
    `${several(4, sentence).join(' ')}\n`,
    several(3, (item) => `- ${sentence(item)}\n`).join(''),
    `\`\`\`${language}\n${code(seed)}\`\`\`\n`,
    `${several(3, sentence).join(' ')}\n`,
    seed % 2 === 0 ? `${TABLE_HEAD}${several(4, tableRow).join('')}\n` : `> ${sentence(seed)}\n\n`,
  ].join('\n');
}

interface Shape {
  readonly start?: (language: string) => string;
  readonly part: (seed: number, language: string) => string;
  readonly end?: string;
}

export const SHAPES = {
  prose: { part: section },
  'one code fence': { start: (language) => `\`\`\`${language}\n`, part: code, end: '```\n' },
  'one table': { start: () => TABLE_HEAD, part: tableRow },
  'one list': { part: (seed) => `${seed + 1}. ${sentence(seed)}\n` },
  'one nested list': { start: () => '- All of it\n', part: (seed) => `  - ${sentence(seed)}\n` },
  'one quote': { part: (seed) => `> ${sentence(seed)}\n${seed % 4 === 3 ? '>\n' : ''}` },
  'one paragraph': { part: (seed) => `${sentence(seed)} ` },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;

/** Cut to the same length whatever the shape. Code in the default language is not highlighted. */
export function answer(name: ShapeName, kilobytes: number, language = 'text'): string {
  const { start, part, end = '' }: Shape = SHAPES[name];
  const length = kilobytes * 1000 - end.length - 1;
  let text = start?.(language) ?? '';
  for (let seed = 0; text.length < length; seed++) text += part(seed, language);
  return `${text.slice(0, length)}\n${end}`;
}

export function chunksOf(text: string): string[] {
  return toChunks(text, [CHUNK_CHARACTERS]);
}
