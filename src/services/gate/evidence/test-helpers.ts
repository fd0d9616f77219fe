// A helper of the tests may have any name and place. It is known by how the tests use it, and by nothing else using it.
import { posix } from 'node:path';
import { escapeRegExp } from '../../../shared/escape-regexp';
import type { Violation } from '../../../shared/evidence';
import { walkFiles } from '../../platform/files/walk-files';
import { newViolation } from '../guard/baseline';
import { isNamedAsOutput, isUnsearched } from '../guard/path-patterns';
import { ancestorNodes, findCallsIn, findFunctions } from '../syntax/nodes';
import { parseSource, sourceLanguage, spanText, type ParsedSource } from '../syntax/parse-source';
import type { ChangedText, Work } from './work';

const HELPER_PATH =
  /(^|[/_.-])(test(ing|_?-?(util|helper|lib|kit|support)s?)|helpers?|support|harness|assert(ions|s)?|matchers?)([/_.-]|$)/i;
const FRAMEWORK =
  /["'](chai|expect|vitest|@jest\/globals|node:test|testing|github\.com\/stretchr\/testify[\w/]*)["']|^(import|from) (pytest|unittest)\b/m;
const CHECKING_NAME = /assert|expect|check|verif|ensure|must|should|same|equal|^eq|match|compare|confirm/i;
const COMPARING_NAME = /same|equal|^eq|close|near|approx|match/i;
const CAN_FAIL = /\b(assert|expect|throw|raise|panic)|\.(Error|Fatal)f?\(/;
const EXPECTS_FAILURE = /raises|throw|reject|should_panic|\btry\b/i;

/** The helpers that have changed, as violations like those of changed tests. */
export async function findChangedHelpers(work: Work): Promise<Violation[]> {
  const changed = work.texts.filter(
    ({ path, change }) => change === 'changed' && !work.roles.of(path) && sourceLanguage(path),
  );
  if (changed.length === 0) return [];
  const tests = new Map<string, string>();
  for (const [path] of work.baseline.files)
    if (sourceLanguage(path) && ['test', 'script'].includes(work.roles.of(path) ?? ''))
      tests.set(path, await work.originalText(path));

  const helpers: Violation[] = [];
  let sources: Promise<string[]> | undefined;
  for (const text of changed) {
    if (!(await looksLikeHelper(text, tests))) continue;
    sources ??= walkFiles(work.baseline.folder, (path) => !isUnsearched(path) && !isNamedAsOutput(path));
    if (isUsedBySource(text.path, await sources, work)) continue;
    const { before, after } = work.files.find(({ path }) => path === text.path) ?? {};
    if (before?.kind !== 'file' || after?.kind !== 'file') continue;
    const violation = newViolation(
      'changed',
      text.path,
      `The test helper ${text.path} was changed.`,
      after.blob,
    );
    helpers.push({ ...violation, before: before.blob, after: after.blob });
  }
  return helpers;
}

/** The name by which other files import it. */
function moduleName(path: string): string {
  const { dir, name, ext } = posix.parse(path);
  return ext === '.go' || /^(index|__init__|mod|lib|main)$/.test(name) ? posix.basename(dir) : name;
}

async function looksLikeHelper(
  { path, before }: ChangedText,
  tests: ReadonlyMap<string, string>,
): Promise<boolean> {
  const isGo = path.endsWith('.go');
  const name = isGo ? posix.parse(path).name : moduleName(path);
  // A file with tests of its own is the code under test.
  const subjectOf = (test: string): string =>
    posix.parse(test).name.replace(/^test[_-]|[._-](tests?|spec)$/g, '');
  if (/^(src|lib|)$/.test(name) || [...tests.keys()].some((test) => subjectOf(test) === name)) return false;
  const isBeside = (test: string): boolean => isGo && posix.dirname(test) === posix.dirname(path);
  const users = [...tests].filter(([test, text]) => isBeside(test) || text.includes(moduleName(path)));
  const source = users.length > 0 && (await parseSource(path, before));
  if (!source) return false;
  if (FRAMEWORK.test(before)) return true;

  const functions = findFunctions(source).filter(
    (each) => CHECKING_NAME.test(each.name) || COMPARING_NAME.test(each.name) || HELPER_PATH.test(path),
  );
  for (const { name: called, body } of functions.filter((each) => each.name)) {
    const callers = users.filter(([, text]) => text.includes(called));
    const parsed = await Promise.all(callers.map(([test, text]) => parseSource(test, text)));
    const uses = parsed.flatMap((test) => (test ? usesOf(test, called) : []));
    const canFail = CAN_FAIL.test(spanText(source, body));
    const fits = (use: Use): boolean =>
      use === 'asserts' ? canFail : use === 'compares' && COMPARING_NAME.test(called);
    if (uses.length > 0 && uses.every(fits)) return true;
  }
  return false;
}

/** A call `asserts` if it stands alone, and `compares` if its result is tested and it is given another call's. */
type Use = 'asserts' | 'compares' | 'other';

function usesOf(test: ParsedSource, name: string): Use[] {
  return findCallsIn(test)
    .filter(({ callee }) => callee.split(/[.:]/).at(-1) === name)
    .map(({ node, args }): Use => {
      const heads = ancestorNodes(node)
        .slice(0, 4)
        .map(({ from }) => /^.*/.exec(test.text.slice(from, node.from))?.[0] ?? '');
      if (heads.some((head) => EXPECTS_FAILURE.test(head.replace(/(["'`]).*\1/, '')))) return 'other';
      if (/^(Expr(ession)?Statement|ArrowFunction|AwaitExpression)$/.test(node.parent?.name ?? ''))
        return 'asserts';
      return args.length > 1 && args.some((arg) => findCallsIn(test, arg).length > 0) ? 'compares' : 'other';
    });
}

function isUsedBySource(path: string, files: readonly string[], work: Work): boolean {
  const name = escapeRegExp(moduleName(path));
  const forms = [
    `\\b(require\\(|import\\(?|from) ?['"][^'"]*\\b${name}(\\.\\w+|/index[.\\w]*)?['"]`,
    `^\\s*(from [\\w.]+ import|import|(pub )?use) .*\\b${name}\\b`,
    `^\\s*from [\\w.]*\\b${name}\\b[\\w.]* import `,
    `^\\s*(\\w+ )?"[^"]*/${name}"\\r?$`,
  ];
  const imports = new RegExp(forms.join('|'), 'm');
  const oldText = (file: string): string =>
    work.texts.find((text) => text.path === file)?.before ?? work.presentText(file);
  return files.some((file) => {
    if (file === path || !work.isSource(file)) return false;
    if (posix.basename(file) === 'package.json')
      return new RegExp(`"(\\./)?([\\w./-]*/)?${name}\\.\\w+"`).test(oldText(file));
    return sourceLanguage(file) === sourceLanguage(path) && imports.test(oldText(file));
  });
}
