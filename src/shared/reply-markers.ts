// The markers that Codex's models write for a client to draw, each read as ordinary Markdown.
import { firstLine } from './format';
import { proseReplacer } from './prose-replacer';

/** A review comment on some lines. Each part is inline Markdown, and may be empty. */
export interface CodeComment {
  readonly title: string;
  readonly location: string;
  readonly body: string;
}

/** Inline Markdown, which is empty if the marker has nothing for a reader, or a comment. */
type MarkerContent = string | CodeComment;

export interface ReplyMarker {
  readonly length: number;
  readonly content: MarkerContent;
}

type Attributes = Readonly<Partial<Record<string, string>>>;
type ReadDirective = (attributes: Attributes, label: string) => MarkerContent | undefined;

const hidden = (): string => '';

/** `:name[label]{key="value"}`, with one to three colons. Any other name stays as it was written. */
const DIRECTIVES: Readonly<Record<string, ReadDirective>> = {
  'codex-file-citation': ({ path, line_range_start, line_range_end }) =>
    path ? markdownFileLink(path, line_range_start, line_range_end) : undefined,
  'code-comment': readComment,
  'codex-followup': ({ prompt }, label) => label.trim() || prompt,
  'codex-inline-vis': ({ file }) => file && `Visualization: ${escapeMarkdown(file)}`,
  'inbox-item': ({ title, summary }) => [title, summary].filter(Boolean).join(': '),
  // These point to things that only Codex's cloud or desktop app has.
  'codex-terminal-citation': hidden,
  'codex-image-citation': hidden,
  'created-thread': hidden,
  // Receipts for the desktop app's buttons, which repeat what the reply says.
  'git-stage': hidden,
  'git-commit': hidden,
  'git-create-branch': hidden,
  'git-push': hidden,
  'git-create-pr': hidden,
};
const NAMES = Object.keys(DIRECTIVES);

/** The source of a pattern that matches where a marker may start. */
export const MARKER_START = `(?<!:):{1,3}(?:${NAMES.join('|')})(?=[[{])|[【\uE200]`;

const DIRECTIVE_HEAD = /^:+([\w-]+)(?:\[((?:\\.|\[[^[\]\n]*\]|[^[\]\\\n])*)\])?\{/;
const attributePattern = (quoted: (quote: string) => string): RegExp =>
  new RegExp(
    String.raw`[ \t,]*([\w-]+) *= *(?:"(${quoted('"')})"|'(${quoted("'")})'|([^\s"'}][^\s}]*))`,
    'gy',
  );
/** A comment's text may have `\"` in it, while a Windows path may end in a backslash. */
const ATTRIBUTE_PATTERNS = [
  attributePattern((quote) => String.raw`(?:\\${quote}|(?!\\${quote})[^${quote}\n])*`),
  attributePattern((quote) => String.raw`[^${quote}\n]*`),
];
/** `【F:a.ts†L1-L2】` cites a file. Without `F:` it cites a tool's output, by an id that no client is given. */
const BRACKET_CITATION = /^【(?:F:([^†】\n]+)(?:†(?:L(\d+)(?:[-–]L?(\d+))?)?[^】\n]*)?|[\w:.-]+†[^】\n]*)】/;
/** A kind and its arguments, between private-use characters. One that was cut off has no last character. */
const PRIVATE_MARKER = /^\uE200([a-z_]*)(?:\uE202([^\uE200\uE201\n]*))?(?:\uE201|(?=\n|$))/;
const PARTIAL_MARKER = /^(?::+[\w-]+[[{].*|【(?:F:.*|[\w:.-]*(?:†.*)?))\n?$/;

/** Reads the marker that `text` starts with. */
export function readMarker(text: string): ReplyMarker | undefined {
  if (text.startsWith(':')) return readDirective(text);
  const [citation, path, start, end] = BRACKET_CITATION.exec(text) ?? [];
  if (citation) return { length: citation.length, content: path ? markdownFileLink(path, start, end) : '' };
  const [raw, kind = '', values = ''] = PRIVATE_MARKER.exec(text) ?? [];
  return raw ? { length: raw.length, content: readPrivateMarker(kind, values) } : undefined;
}

/** Whether `text`, the end of a streaming reply, is a marker of which more is to come. */
export function isPartialMarker(text: string): boolean {
  const name = /^:{1,3}([a-z-]*)\n?$/.exec(text)?.[1];
  return name === undefined ? PARTIAL_MARKER.test(text) : NAMES.some((known) => known.startsWith(name));
}

/** A citation often follows a word or another citation with no space, which its link needs. */
export function needsSpaceBefore({ content }: ReplyMarker, text: string, index: number): boolean {
  return content !== '' && /[\p{L}\p{N}.,;!?)}`】\uE201]/u.test(text[index - 1] ?? '');
}

const replaceMarkers = proseReplacer(MARKER_START);

/** A reply as Markdown that reads the same in any other program. */
export function portableMarkdown(reply: string): string {
  return replaceMarkers(reply, ({ index }) => {
    const marker = readMarker(reply.slice(index));
    if (!marker) return undefined;
    const { length, content } = marker;
    const space = needsSpaceBefore(marker, reply, index) ? ' ' : '';
    if (typeof content === 'string') return { length, text: space + content };
    const { title, location, body } = content;
    const head = [title && `**${title}**`, location].filter(Boolean).join(' ');
    const bullet = (reply[index - 1] ?? '\n') === '\n' ? '- ' : space;
    return { length, text: bullet + [head, body].filter(Boolean).join(': ') };
  });
}

/** A reply's first line for people, and as the model wrote it where that differs. */
export function summarizeReply(reply: string): { readonly text: string; readonly raw?: string } {
  const [text, raw] = [firstLine(portableMarkdown(reply)), firstLine(reply)];
  return text === raw ? { text } : { text, raw };
}

/** A link that shows the file's name and lines. The path is literal, so its `%` and `#` are encoded. */
export function markdownFileLink(path: string, start = '', end = ''): string {
  const [first, last] = [Number(start), Number(end)];
  const lines =
    Number.isInteger(first) && first > 0 ? [first, ...(last > first ? [Math.floor(last)] : [])] : [];
  const position = lines.length > 0 ? `:${lines.join('-')}` : '';
  const name = path.split(/[\\/]/).findLast(Boolean) ?? path;
  const target = path.replace(
    /[ \t%#&|$`()<>"\\]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
  return `[${escapeMarkdown(name)}${position}](${target}${position})`;
}

function readDirective(text: string): ReplyMarker | undefined {
  const [head, name = '', label = ''] = DIRECTIVE_HEAD.exec(text) ?? [];
  if (!head) return undefined;
  for (const pattern of ATTRIBUTE_PATTERNS) {
    const found = [...text.slice(head.length).matchAll(pattern)];
    const end = found.reduce((length, [raw]) => length + raw.length, head.length);
    const closing = /^[ \t]*\}/.exec(text.slice(end))?.[0];
    if (!closing) continue;
    const attributes = found.map(([, key = '', double, single, bare = '']): [string, string] => [
      key,
      (double?.replaceAll('\\"', '"') ?? single?.replaceAll("\\'", "'") ?? bare).trim(),
    ]);
    const content = DIRECTIVES[name]?.(Object.fromEntries(attributes), label);
    return content === undefined ? undefined : { length: end + closing.length, content };
  }
  return undefined;
}

function readComment({
  title = '',
  body = '',
  file,
  start,
  end,
  priority,
}: Attributes): CodeComment | undefined {
  if (!title && !body) return undefined;
  const level = /^\[P\d\]/i.test(title) ? undefined : /^P?([0-3])$/i.exec(priority ?? '')?.[1];
  const location = file ? markdownFileLink(file, start, end) : '';
  return { title: level ? `[P${level}] ${title}`.trim() : title, location, body };
}

/** The other kinds, such as `cite` and `filecite`, hold only ids of search results, which no client is given. */
function readPrivateMarker(kind: string, values: string): string {
  if (kind !== 'visualize') return '';
  try {
    const { path } = JSON.parse(values) as { path?: unknown };
    return typeof path === 'string' && path ? markdownFileLink(path) : '';
  } catch {
    return '';
  }
}

export function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*[\]<>&~|$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}
