const RAW_DIFF = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g;
const SUBMODULE_MODE = '160000';

export interface GitFile {
  readonly mode: string;
  readonly object: string;
}

export interface GitChange {
  readonly before: GitFile;
  readonly after: GitFile;
}

/** Reads what `diff-tree` and `diff-index` print with `-z --no-renames`. */
export function parseRawDiff(raw: string): [path: string, change: GitChange][] {
  return [...raw.matchAll(RAW_DIFF)].map((match) => {
    const [, oldMode = '', newMode = '', oldObject = '', newObject = '', path = ''] = match;
    const before = { mode: oldMode, object: oldObject };
    return [path, { before, after: { mode: newMode, object: newObject } }];
  });
}

/** Whether this side of a change has nothing at the path. */
export function isAbsent({ mode }: GitFile): boolean {
  return Number(mode) === 0;
}

/** Whether either side of the change is a submodule or a nested repository. */
export function isGitlinkChange({ before, after }: GitChange): boolean {
  return before.mode === SUBMODULE_MODE || after.mode === SUBMODULE_MODE;
}
