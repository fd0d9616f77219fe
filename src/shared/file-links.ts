import type { EditorRequest } from './messages';

export type FileLink = Extract<EditorRequest, { type: 'openFile' }>;
export type LinkTarget = FileLink | Extract<EditorRequest, { type: 'openUrl' }>;

/** `:5`, `:5:3`, `:5-9`, `#L5`, `#L5C3`, `#L5-L9`; captures line, column and end line. */
const POSITION = /(?::|#L)(\d{1,9})(?:[:C](\d{1,9}))?(?:[-–]L?(\d{1,9})(?:[:C]\d+)?)?$/;
const DRIVE = /^\/?([a-z]:[\\/])/i;
/** Without this list `command:1` would read as line 1 of a file, as `Makefile:1` does. */
const SCHEME = /^(javascript|vbscript|command|vscode[\w-]*|data|blob|about|tel|sms|localhost):/i;
/** On Windows, any access to a network path sends the user's credentials to its host. */
const NETWORK_PATH = /^(\\|\/[\\/?])/;
const HOST = /^[\w.-]+\.(com|org|net|io|dev)(\/|$)/i;
/** Omits extensions that are also common in code or host names, such as `.log`, `.env` and `.pl`. */
const KNOWN_FILE =
  /(\.([cm]?[jt]sx?|json[cl]?|mdx?|py|rs|go|java|kts?|swift|[ch](pp)?|cc|cs|rb|php|lua|dart|exs?|sh|ps1|sql|s?css|html|vue|svelte|ya?ml|toml|xml|ini|txt|csv|png|svg)|\b(Make|Docker)file)$/;

/** Parses the target of a Markdown link. Returns undefined if the link must not be clickable. */
export function parseLink(target: string): LinkTarget | undefined {
  if (/^(https?:\/\/|mailto:)/i.test(target)) {
    return URL.canParse(target) ? { type: 'openUrl', url: new URL(target).href } : undefined;
  }
  if (SCHEME.test(target)) return undefined;

  // A remote host stays in front of the path as `//host`, which `isLocalPath` rejects.
  const file = splitPosition(target.replace(/^file:(\/\/(localhost)?)?(?=\/)/i, ''));
  const withoutAnchor = file.path.replace(/(^|\.\w+)#[^\\/]*$/, '$1');
  const path = decode(withoutAnchor).replace(DRIVE, '$1');
  return isLocalPath(path) ? { ...file, path } : undefined;
}

/** The file that a piece of inline code names, if it clearly names one. */
export function parseFileReference(text: string): FileLink | undefined {
  const file = splitPosition(text);
  const { path, line } = file;
  if (!isLocalPath(path) || /[*?<>|"'`=,;{}]/.test(path)) return undefined;

  // A space usually means a command, as in `cat src/a.ts`.
  const absolute = path.startsWith('/') || DRIVE.test(path);
  if (/\s/.test(path) && !(absolute && line)) return undefined;

  const inFolder = /[\\/]/.test(path);
  if (KNOWN_FILE.test(path)) return inFolder || line ? file : undefined;
  return inFolder && line && /\.[a-z]\w*$/i.test(path) ? file : undefined;
}

/** Splits prose around its file references. In prose, only a path with a line number counts as one. */
export function findFileReferences(prose: string): (string | { text: string; link: FileLink })[] {
  if (!/(:|#L)\d/.test(prose)) return [prose];
  // Chinese and Japanese have no spaces, so a word also ends where such text meets a Latin name or number.
  const words = prose.split(
    /([^\p{L}\p{M}\w./\\@~:#–+-]+|(?<=[\u3040-\u9fff])(?=[a-z])|(?<=\d)(?=[\u3040-\u9fff]))/iu,
  );
  const parts: ReturnType<typeof findFileReferences> = [];
  let plain = '';
  for (const word of words) {
    const text = word.replace(/[.:–-]{1,3}$/, '');
    const link = parseFileReference(text);
    if (link?.line) {
      parts.push(plain, { text, link });
      plain = word.slice(text.length);
    } else {
      plain += word;
    }
  }
  return [...parts, plain];
}

/** The text of a link's tooltip. */
export function describeLink(link: LinkTarget): string {
  if (link.type === 'openUrl') return link.url;
  const { path, line, column, endLine } = link;
  return [path, line, column].filter(Boolean).join(':') + (endLine ? `-${endLine}` : '');
}

function splitPosition(text: string): FileLink {
  const match = POSITION.exec(text);
  const [line = 0, column = 0, endLine = 0] = match?.slice(1).map(Number) ?? [];
  return {
    type: 'openFile',
    path: text.slice(0, match?.index),
    ...(line > 0 && { line, ...(column > 0 && { column }), ...(endLine > line && { endLine }) }),
  };
}

function isLocalPath(path: string): boolean {
  if (NETWORK_PATH.test(path) || HOST.test(path)) return false;
  return /^\S/.test(path) && !/[:\p{Cc}]/u.test(path.replace(DRIVE, ''));
}

function decode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // A literal percent sign, as in `100%.md`.
    return path;
  }
}

/** The argument that the commands in a file link's context menu receive. */
export interface FileMenuContext {
  readonly wheelhouseFile: string;
  readonly conversationId: string;
}
