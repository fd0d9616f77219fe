// What a model provider said of a failure, as one line of plain text without any key.
import { firstLine } from '../../../../shared/format';
import { redact, REDACTED } from '../../../../shared/redact';

const MAX_CHARS = 600;
/** Local servers are given stand-ins such as "ollama", which are no secret and also occur as words. */
const MIN_KEY_CHARS = 8;
/** Where providers and gateways put their words. OpenRouter has those of the provider behind it in `metadata.raw`. */
const FIELDS = ['error', 'errors', 'message', 'detail', 'msg', 'error_description', 'metadata', 'raw'];
const JSON_START = /^\s*(\[\s*)?\{\s*["}]/;
const PAGE_START = /^\s*<(!|\?xml|(html|head|body|title|h1|div|p)\b)/i;
const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', nbsp: ' ' };
/** A word with a digit soon after "key" or "token". This finds the key of an account that is not in use. */
const QUOTED_KEY =
  /\b((?:key|token)\b[a-z ]{0,20}[: ] ?["']?)(?=[\w.*-]*\d)(?=[\w.*-]*[a-z])[\w.*-]{11,}\w/gi;

/** Every key that this process has given to Codex or read from its configuration. */
const knownKeys = new Set<string>();

/** Providers quote the keys that they refuse, and Codex keeps that in history. */
export function hideKeyInFailures(key: string): void {
  if (key.length >= MIN_KEY_CHARS) knownKeys.add(key);
}

/** `body` is JSON, a web page or plain text. */
export function providerWords(body: string): string {
  let words = unwrap(body).replace(/\s+/g, ' ');
  for (const key of knownKeys) words = words.replaceAll(key, REDACTED);
  return firstLine(redact(words).replace(QUOTED_KEY, `$1${REDACTED}`), MAX_CHARS);
}

export function isResponseBody(text: string): boolean {
  return JSON_START.test(text) || PAGE_START.test(text);
}

function unwrap(body: string): string {
  if (PAGE_START.test(body)) return pageText(body);
  if (!JSON_START.test(body)) return body;
  try {
    const json: unknown = JSON.parse(body);
    return [...new Set(messagesIn(json))].join(': ') || (Object.keys(json as object).length > 0 ? body : '');
  } catch {
    // Codex cuts a long body short.
    return /"message"\s*:\s*"((?:[^"\\]|\\.)+)/.exec(body)?.[1] ?? body;
  }
}

function messagesIn(value: unknown): string[] {
  if (typeof value === 'string') return value.trim() ? [unwrap(value)] : [];
  if (Array.isArray(value)) return value.flatMap(messagesIn);
  if (typeof value !== 'object' || value === null) return [];
  return FIELDS.flatMap((field) => messagesIn((value as Record<string, unknown>)[field]));
}

/** Error pages repeat their title as a heading, so each text is kept once. The page may be cut short. */
function pageText(html: string): string {
  const texts = html
    .replace(/<(script|style)\b[^]*?(<\/\1>|$)|<!--[^]*?(-->|$)/gi, '')
    .replace(/<\/?(a|b|code|em|i|span|strong)\b[^<>]*>/gi, '')
    .split(/<[^<>]*(?:>|$)/)
    .map((text) => text.replace(/&(\w+|#\d{2,4});/g, decodeEntity).trim());
  return [...new Set(texts.filter(Boolean))].join(' · ');
}

function decodeEntity(entity: string, name: string): string {
  if (name.startsWith('#')) return String.fromCodePoint(Number(name.slice(1)));
  return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? '') : entity;
}
