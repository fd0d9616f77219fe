import { CJK_LETTERS, CJK_PUNCTUATION } from './cjk';
import { lazyPattern } from './lazy-pattern';
import type { EditorRequest } from './messages';

export type FileLink = Extract<EditorRequest, { type: 'openFile' }>;
export type LinkTarget = FileLink | Extract<EditorRequest, { type: 'openUrl' }>;

/** `:5`, `:5:3`, `:5-9`, `#L5`, `#L5C3`, `#L5-L9`; captures line, column and end line. */
const POSITION = /(?::|#L)(\d{1,9})(?:[:C](\d{1,9}))?(?:[-–]L?(\d{1,9})(?:[:C]\d+)?)?$/;
const DRIVE = /^(?:\/|\\\\\?\\)?([a-z]:[\\/])/i;
/** `\\host\share\a`. The extension opens one only on the host that the conversation's folder is on. */
const SHARED_PATH = /^(?:\\\\|\/\/)\w[\w.$-]*[\\/][^\\/]+[\\/]/;
const FILE_URL = /^file:(\/\/(localhost)?(?=\/)|(?=\/))/i;
/** Without this list `command:1` would read as line 1 of a file, as `Makefile:1` does. */
const SCHEME = /^(javascript|vbscript|command|vscode[\w-]*|data|blob|about|tel|sms|localhost):/i;
/** Devices, and other ways to name a host. On Windows, any access to one sends it the user's credentials. */
const NETWORK_PATH = /^(\\|\/[\\/?])/;
const HOST = /^[\w.-]+\.(com|org|net|io|dev)(\/|$)/i;
/** Omits extensions that are also common in code or host names, such as `.log`, `.env` and `.pl`. */
const KNOWN_FILE =
  /(\.([cm]?[jt]sx?|json[cl]?|mdx?|py|rs|go|java|kts?|swift|[ch](pp)?|cc|cs|rb|php|lua|dart|exs?|sh|ps1|sql|s?css|html|vue|svelte|ya?ml|toml|xml|ini|txt|csv|png|svg)|\b(Make|Docker)file)$/;

const NAME = String.raw`(?:[\p{L}\p{M}\p{N}_.@~+$%&#-]|\[[\w.]+\]|\(\w+\))`;
/** A folder's name goes on after one space, as in `my project`, or several, as in `Program Files (x86)`. */
const FOLDER = String.raw`${NAME}+(?:(?<!\.\w{0,4})(?: ${NAME}+|(?: (?!\p{Ll})${NAME}+){2,4}))?[\\/]`;
const DRIVE_ROOT = String.raw`(?<![A-Za-z\d\\/])(?:\/|\\\\\?\\)?[A-Za-z]:(?:\/(?!\/)|\\(?![\\([]))`;
const SHARE_ROOT = String.raw`(?<![\w\\])\\\\\w[\w.$-]*\\(?!\\)`;
const WINDOWS_FOLDERS = `(?:${DRIVE_ROOT}|${SHARE_ROOT})(?:${FOLDER})*`;
/** The source of a pattern for an absolute Windows path in prose. */
export const WINDOWS_PATH = `${WINDOWS_FOLDERS}${NAME}*`;
const FILE_NAME = String.raw`${NAME}*?\.[A-Za-z]\w*(?![\w-]|\.\w)(?:(?::|#L)\d+(?:[:C]\d+)?(?:[-–]L?\d+)?)?`;
/** Has one capture group, so that `split` keeps the files. */
const absoluteFile = lazyPattern(
  String.raw`((?:file:\/\/(?:[^\s<>"${CJK_PUNCTUATION}]*\/)?|${WINDOWS_FOLDERS})${FILE_NAME})`,
  'u',
);
/** Where there are no spaces, a word also ends where a Latin name or a root folder starts, and after a line number. */
const wordEnd = lazyPattern(
  [
    String.raw`((?:[^\p{L}\p{M}\w./\\@~:#–+$()[\]-]|(?<![\\/][([]*)[([]|(?<![\\/][([]+[\w.]+\]?)[)\]])+`,
    String.raw`(?<=[${CJK_LETTERS}])(?=[a-z]|\.{1,2}\/|~\/|\/(?:home|Users|root|mnt|opt|tmp|usr|var|work\w*)\/)(?<![\\/][\p{L}\w.-]{0,60})`,
    String.raw`(?=[${CJK_LETTERS}])(?<=(?::|#L)\d[\dLC:-]*))`,
  ].join('|'),
  'iu',
);

type ProsePart = string | { text: string; link: FileLink };

/** Parses the target of a Markdown link. Returns undefined if the link must not be clickable. */
export function parseLink(target: string): LinkTarget | undefined {
  if (/^(https?:\/\/|mailto:)/i.test(target)) {
    return URL.canParse(target) ? { type: 'openUrl', url: new URL(target).href } : undefined;
  }
  if (SCHEME.test(target)) return undefined;

  // A remote host stays in front of the path as `//host`.
  const file = splitPosition(target.replace(FILE_URL, ''));
  const withoutAnchor = file.path.replace(/(^|\.\w+)#[^\\/]*$/, '$1');
  const path = decode(withoutAnchor).replace(DRIVE, '$1');
  return isFilePath(path) ? { ...file, path } : undefined;
}

/** The file that a piece of inline code names, if it clearly names one. */
export function parseFileReference(text: string): FileLink | undefined {
  if (FILE_URL.test(text)) return /\s/.test(text) ? undefined : (parseLink(text) as FileLink | undefined);
  const position = splitPosition(text);
  const file = { ...position, path: position.path.replace(DRIVE, '$1') };
  const { path, line } = file;
  if (!isFilePath(path) || /[*?<>|"'`=,;{}]/.test(path)) return undefined;

  // A space usually means a command, as in `cat src/a.ts` or `C:\bin\run.exe a.ts`.
  const isWindows = DRIVE.test(path) || (SHARED_PATH.test(path) && path.startsWith('\\'));
  if (isWindows && !/\.\w+ | -\S| [./]/.test(path)) return file;
  if (/\s/.test(path) && !((isWindows || path.startsWith('/')) && line)) return undefined;

  const inFolder = /[\\/]/.test(path);
  if (KNOWN_FILE.test(path)) return inFolder || line ? file : undefined;
  return inFolder && line && /\.[a-z]\w*$/i.test(path) ? file : undefined;
}

/** Splits prose around its file references: paths with a line number, absolute Windows paths and `file:` URLs. */
export function findFileReferences(prose: string): ProsePart[] {
  if (!/[:#\\]/.test(prose)) return [prose];
  if (!/:[\\/]|\\\\/.test(prose)) return findLineReferences(prose);
  return prose.split(absoluteFile()).flatMap((text, index) => {
    if (index % 2 === 0) return findLineReferences(text);
    const link = parseFileReference(text);
    return link ? { text, link } : text;
  });
}

function findLineReferences(prose: string): ProsePart[] {
  if (!/(:|#L)\d/.test(prose)) return [prose];
  const parts: ProsePart[] = [];
  let plain = '';
  for (const word of prose.split(wordEnd())) {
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

function isFilePath(path: string): boolean {
  if (NETWORK_PATH.test(path) && !SHARED_PATH.test(path)) return false;
  if (HOST.test(path.replace(/^\/\//, ''))) return false;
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
