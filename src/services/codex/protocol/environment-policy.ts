import picomatch from 'picomatch';
import { looksSecret } from '../../platform/secrets';
import { tableOf, type Table } from '../../platform/files/toml-table';

/** What `inherit = "core"` lets through. */
const CORE = /^(PATH|SHELL|TMPDIR|TEMP|TMP|HOME|LANG|LC_ALL|LC_CTYPE|LOGNAME|USER)$/i;

export function variablesSetBy(policy: Table): Record<string, string> {
  return tableOf(policy.set) as Record<string, string>;
}

export function passesOn(policy: Table, name: string): boolean {
  const patterns = (list: unknown, filter: string): string[] => [
    ...(Array.isArray(list) ? (list as string[]) : []),
    ...Object.entries(tableOf(policy.filters)).flatMap(([pattern, kind]) => (kind === filter ? pattern : [])),
  ];
  const matches = (pattern: string): boolean => picomatch.isMatch(name, pattern, { nocase: true });
  const defaults = policy.ignore_default_excludes === false ? ['*KEY*', '*SECRET*', '*TOKEN*'] : [];
  const isInherited =
    policy.inherit !== 'none' &&
    (policy.inherit !== 'core' || CORE.test(name)) &&
    ![...defaults, ...patterns(policy.exclude, 'exclude')].some(matches);
  const included = patterns(policy.include_only, 'include');
  return (isInherited || name in variablesSetBy(policy)) && (included.length === 0 || included.some(matches));
}

/** The user's `shell_environment_policy`, extended to withhold `withheld` and to set `set`. */
export function environmentPolicy(
  own: Table,
  withheld: readonly string[],
  set: Readonly<Record<string, string>> = {},
): Table {
  // Codex merges this into the user's table, so a withheld variable that they set can only be blanked. Their other
  // secrets are left out, because this policy may go on a command line.
  const theirs = Object.entries(variablesSetBy(own)).flatMap(([name, value]) => {
    if (withheld.includes(name)) return [[name, ''] as const];
    return looksSecret(name, value) ? [] : [[name, value] as const];
  });
  const policy = { ...own, set: { ...Object.fromEntries(theirs), ...set } };
  const added = Object.keys(set);
  // Codex accepts either `filters` or `exclude`/`include_only`, and refuses a mix of them.
  if (own.filters) {
    const filters = tableOf(own.filters);
    const included = Object.values(filters).includes('include') ? added : [];
    const rules = [
      ...included.map((name) => [name, 'include']),
      ...withheld.map((name) => [name, 'exclude']),
    ];
    return { ...policy, filters: { ...filters, ...(Object.fromEntries(rules) as Table) } };
  }
  const [exclude, includeOnly] = [own.exclude, own.include_only].map((list) =>
    Array.isArray(list) ? (list as string[]) : [],
  );
  return {
    ...policy,
    exclude: [...(exclude ?? []), ...withheld],
    ...(includeOnly?.length && { include_only: [...includeOnly, ...added] }),
  };
}
