// A test that calls what only its own attempt has invented says nothing about another attempt.
import { posix } from 'node:path';
import type { ChangedText } from './work';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const NAME = `(${WORD.source})`;
const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|async|pub(?:\([^)]*\))?)\s+)*`;
/** The forms in which JavaScript, Python, Rust and Go declare what a test can reach. A local variable is none. */
const DECLARATIONS = [
  String.raw`^[ \t]*${MODIFIERS}(?:function\*?|class|def|fn|func(?:\s*\([^)]*\))?|struct|enum|trait|interface|mod)\s+${NAME}`,
  String.raw`^${MODIFIERS}(?:const|let|var|static|type)\s+${NAME}`,
  String.raw`\b(?:exports|prototype|this|self)\.${NAME}\s*=(?!=)`,
  String.raw`^${NAME}\s*(?::[^=\n]+)?=(?!=)`,
  String.raw`^[ \t]+(?:(?:static|async|get|set|public|private)\s+)*(?!(?:if|for|while|switch|catch|with|function|match)\b)${NAME}\s*\([^()\n]*\)[^{;=\n]*\{`,
].map((form) => new RegExp(form, 'gmu'));
const EXPORT_LIST = /\b(?:module\.exports\s*=|export)\s*\{([^{}]*)\}/g;
const MISSING =
  /is not (a function|a constructor|defined)|not provide an export|no exported member|cannot (find|import)|has no attribute|no module named|undefined: |unresolved import|is private/i;

const COMMENT_OR_STRING = /(["'`])(?:\\.|(?!\1)[^\\\n])*\1|\/\/.*|\/\*[^]*?\*\/|(?<=^|\s)#(?![[!]).*/gm;
/** A variable that a test sets, unless to a module. */
const LOCAL = new RegExp(
  String.raw`(?<![.\p{L}\p{N}_$])${NAME}\s*:?=(?![=>]|\s*(?:require|await import)\b)`,
  'gu',
);
const OPTION_KEY = new RegExp(String.raw`(?<=[{,]\s*)${NAME}\s*:(?!:)`, 'gu');

type Source = Pick<ChangedText, 'path' | 'change' | 'before' | 'after'>;

/** The names that one attempt's source introduces, and that the objective does not ask for. */
export class PrivateNames {
  private readonly invented: readonly string[];
  private readonly lacking: readonly string[];

  /** `author` and `subject` are the changed source of the attempt that wrote the tests, and of the one under test. */
  constructor(author: readonly Source[], subject: readonly Source[], objective: string) {
    const asked = wordsIn(objective.toLowerCase());
    const old = new Set(author.flatMap(({ before }) => declaredNames(before)));
    const has = new Set(subject.flatMap(namesIn));
    this.invented = [...new Set(author.flatMap(namesIn))].filter(
      (name) => !old.has(name) && !isAskedFor(name, asked, objective),
    );
    this.lacking = this.invented.filter((name) => !has.has(name));
  }

  /** Whether a test with this code failed, with this message, for want of such a name. */
  explains(code: string, message: string): boolean {
    const used = namesUsedIn(code);
    const missed = wordsIn(
      message
        .split('\n')
        .filter((line) => MISSING.test(line))
        .join('\n'),
    );
    return this.lacking.some((name) => used.has(name)) || this.invented.some((name) => missed.has(name));
  }
}

/** An objective names a module by its file. The bare word may be meant for a function, which can be in any file. */
function isAskedFor(name: string, asked: ReadonlySet<string>, objective: string): boolean {
  return name.startsWith('/')
    ? wordsIn(objective.replace(/[\w-]+\.\w/g, '/$&')).has(name)
    : asked.has(name.toLowerCase());
}

/** A module's name starts with a slash, which keeps it apart from a function of that name. */
function namesIn({ path, change, after }: Source): string[] {
  const { dir, name } = posix.parse(path);
  const module = /^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
  return [...declaredNames(after), ...(change === 'added' ? [`/${module}`] : [])];
}

function declaredNames(text: string): string[] {
  return [
    ...DECLARATIONS.flatMap((form) => [...text.matchAll(form)].flatMap(([, name]) => name ?? [])),
    ...[...text.matchAll(EXPORT_LIST)].flatMap(([, list = '']) => list.match(WORD) ?? []),
  ];
}

/** What a test takes from elsewhere. A word in its title, a comment or a variable of its own is none of that. */
function namesUsedIn(test: string): Set<string> {
  const paths: string[] = [];
  const code = test.replace(COMMENT_OR_STRING, (text, quote?: string) => {
    if (quote) paths.push(...(text.match(/\/[\p{L}\p{N}_-]+/gu) ?? []));
    return ' ';
  });
  const locals = new Set([...code.matchAll(LOCAL)].map(([, name]) => name));
  const isMember = (name: string): boolean => code.includes(`.${name}`);
  const words = [...wordsIn(code.replace(OPTION_KEY, ''))];
  return new Set([...words.filter((name) => !locals.has(name) || isMember(name)), ...paths]);
}

/** The words of a text, and the modules that it names in a path or in one of Python's imports. */
function wordsIn(text: string): Set<string> {
  const inPaths = text.match(/\/[\p{L}\p{N}_-]+/gu) ?? [];
  const imported = [...text.matchAll(/(?:^\s*(?:from|import) |module named ')([\w.]+)/gm)].flatMap(
    ([, dotted = '']) => dotted.split('.').map((part) => `/${part}`),
  );
  return new Set([...(text.match(WORD) ?? []), ...inPaths, ...imported]);
}
