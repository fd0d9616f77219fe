// Git runs a filter in the checkout, where an agent may have written its script, or a module or configuration that it
// loads. We are outside the sandbox, so filters run in a copy of the main checkout's last commit instead.
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

const FILTER_COMMANDS = ['config', '-z', '--get-regexp', '^filter\\..*\\.(clean|smudge|process)$'];
/** These filters run no file of the checkout, and need the checkout's own Git folder, so they are not redirected. */
const SELF_CONTAINED = /^"?((\/|[a-z]:)[^"$`;&|]*[\\/])?git[- ](lfs|crypt|annex)(\.exe)?"? [\w =%-]*$/i;
/** These Git commands read no file of the checkout and write no index (which would re-read recently changed files). */
const COMMANDS_WITHOUT_FILTERS = new Set([
  'branch',
  'check-ignore',
  'check-ref-format',
  'config',
  'diff-tree',
  'for-each-ref',
  'log',
  'merge-base',
  'mktree',
  'rev-list',
  'rev-parse',
  'symbolic-ref',
  'update-ref',
]);
const COPIES_FOLDER = 'wheelhouse-filters';

/**
 * Makes the copy only when a filter really runs, since most repositories never use a globally configured filter.
 * A filter that ran during the copying would start another copy without end, so it fails instead.
 */
const ENTER_COPY_SCRIPT = `unset GIT_INDEX_FILE GIT_COMMON_DIR
export GIT_DIR="$WHEELHOUSE_FILTER_GIT" GIT_WORK_TREE="$WHEELHOUSE_FILTER_COPY/files"
test -d "$GIT_WORK_TREE" || (
  test -z "$WHEELHOUSE_FILTER_COPYING" || exit
  export WHEELHOUSE_FILTER_COPYING=1 WHEELHOUSE_FILTER_EMPTY=
  new="$WHEELHOUSE_FILTER_COPY/$$"
  mkdir -p "$new/files" && cd "$new/files" || exit
  export GIT_WORK_TREE="$new/files" GIT_INDEX_FILE="$new/index"
  eval "git $WHEELHOUSE_FILTER_OFF read-tree --reset -u --no-recurse-submodules $WHEELHOUSE_FILTER_TREE" &&
    cd "$WHEELHOUSE_FILTER_COPY" && mv "$new/files" . 2>/dev/null
  rm -rf "$new"
) </dev/null >&2
cd "$GIT_WORK_TREE" || exit
`;

/** Runs Git in the checkout. Resolves with undefined if Git fails. */
type Query = (args: readonly string[]) => Promise<string | undefined>;

export interface FilterSettings {
  /** Global Git options, which go before the subcommand. */
  readonly options: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

const UNCHANGED: FilterSettings = { options: [], env: {} };

/** The options and variables that make the Git command `args` run its filters in the copy, not in the checkout. */
export async function redirectFilters(query: Query, args: readonly string[]): Promise<FilterSettings> {
  if (!mayRunFilters(args)) return UNCHANGED;
  const filters = await readFilters(query);
  const redirected = [...filters].filter(([, command]) => command && !SELF_CONTAINED.test(command));
  const common =
    redirected.length > 0 && (await query(['rev-parse', '--path-format=absolute', '--git-common-dir']));
  if (!common) return UNCHANGED;

  // A worktree's submodule is a clone of the main checkout's.
  const gitFolder = common.replace(/\/worktrees\/[^/]+\/modules\//, '/modules/');
  const queryMain: Query = (queryArgs) => query([`--git-dir=${gitFolder}`, ...queryArgs]);
  const tree = await queryMain(['rev-parse', '--verify', 'HEAD^{tree}']);
  const copy = `${common}/${COPIES_FOLDER}/${tree ?? 'empty'}`;
  await deleteOtherCopies(copy);

  const env: NodeJS.ProcessEnv = {
    WHEELHOUSE_FILTER_GIT: tree ? gitFolder : common,
    WHEELHOUSE_FILTER_COPY: copy,
    WHEELHOUSE_FILTER_TREE: tree ?? '--empty',
    WHEELHOUSE_FILTER_OFF: disableFilterOptions([...filters.keys()]),
  };
  const options: string[] = [];
  for (const [index, [key, command]] of redirected.entries()) {
    const variable = `WHEELHOUSE_FILTER_${index}`;
    env[variable] = ENTER_COPY_SCRIPT + (await withPathsInCopy(queryMain, command, dirname(common), copy));
    // Unlike `-c`, `--config-env` allows a `=` in the filter's name.
    options.push(`--config-env=${key}=${variable}`);
  }
  return { options, env };
}

function mayRunFilters(args: readonly string[]): boolean {
  const name = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '-c') ?? '';
  if (name === 'ls-files') return args.some((arg) => /^(--modified|-[a-z]*m[a-z]*)$/.test(arg));
  return !COMMANDS_WITHOUT_FILTERS.has(name);
}

/** The filter commands by config key. If a key is set several times, the last value wins. */
async function readFilters(query: Query): Promise<Map<string, string>> {
  const entries = ((await query(FILTER_COMMANDS)) ?? '').split('\0').filter(Boolean);
  const entryLines = entries.map((entry) => entry.split('\n'));
  return new Map(entryLines.map(([key = '', ...command]) => [key, command.join('\n')]));
}

/** Shell-quoted Git options that disable all filters while the copy is made, since they would need the copy. */
function disableFilterOptions(keys: readonly string[]): string {
  const filters = new Set(keys.map((key) => key.slice(0, key.lastIndexOf('.'))));
  return [...filters]
    .flatMap((filter) => ['clean', 'smudge', 'process', 'required'].map((key) => `${filter}.${key}`))
    .map((key) => `'--config-env=${key.replaceAll("'", "'\\''")}=WHEELHOUSE_FILTER_EMPTY'`)
    .join(' ');
}

/** Rewrites each absolute path to a committed file of the main checkout, so that it points into the copy. */
async function withPathsInCopy(query: Query, command: string, root: string, copy: string): Promise<string> {
  const [start = '', ...rests] = command.split(`${root}/`);
  let result = start;
  for (const rest of rests) {
    const path = /^[^\s'";&|)]*/.exec(rest)?.[0];
    const isCommitted = (await query(['rev-parse', '--verify', `HEAD:${path}`])) !== undefined;
    result += `${isCommitted ? `${copy}/files` : root}/${rest}`;
  }
  return result;
}

async function deleteOtherCopies(copy: string): Promise<void> {
  for (const name of await readdir(dirname(copy)).catch(() => []))
    if (name !== basename(copy)) await rm(join(dirname(copy), name), { recursive: true, force: true });
}
