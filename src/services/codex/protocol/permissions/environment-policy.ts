import picomatch from 'picomatch';
import { asTomlTable, type TomlTable } from '../../../platform/files/toml-table';
import { looksSecret } from '../../../platform/secret-masker';

/** What `inherit = "core"` lets through. */
const CORE = /^(PATH|SHELL|TMPDIR|TEMP|TMP|HOME|LANG|LC_ALL|LC_CTYPE|LOGNAME|USER)$/i;

export function variablesSetBy(policy: TomlTable): Record<string, string> {
  return asTomlTable(policy.set) as Record<string, string>;
}

export function passesVariable(policy: TomlTable, name: string): boolean {
  const patterns = (list: unknown, filter: string): string[] => [
    ...(Array.isArray(list) ? (list as string[]) : []),
    ...Object.entries(asTomlTable(policy.filters)).flatMap(([pattern, kind]) =>
      kind === filter ? pattern : [],
    ),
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
  userPolicy: TomlTable,
  withheld: readonly string[],
  set: Readonly<Record<string, string>> = {},
): TomlTable {
  // Codex merges this into the user's table, so a withheld variable that they set can only be blanked. Their other
  // secrets are left out, because this policy may go on a command line.
  const userVariables = Object.entries(variablesSetBy(userPolicy)).flatMap(([name, value]) => {
    if (withheld.includes(name)) return [[name, ''] as const];
    return looksSecret(name, value) ? [] : [[name, value] as const];
  });
  const policy = { ...userPolicy, set: { ...Object.fromEntries(userVariables), ...set } };
  const added = Object.keys(set);
  // Codex accepts either `filters` or `exclude`/`include_only`, and refuses a mix of them.
  if (userPolicy.filters) {
    const filters = asTomlTable(userPolicy.filters);
    const included = Object.values(filters).includes('include') ? added : [];
    const rules = [
      ...included.map((name) => [name, 'include']),
      ...withheld.map((name) => [name, 'exclude']),
    ];
    return { ...policy, filters: { ...filters, ...(Object.fromEntries(rules) as TomlTable) } };
  }
  const [exclude, includeOnly] = [userPolicy.exclude, userPolicy.include_only].map((list) =>
    Array.isArray(list) ? (list as string[]) : [],
  );
  return {
    ...policy,
    exclude: [...(exclude ?? []), ...withheld],
    ...(includeOnly?.length && { include_only: [...includeOnly, ...added] }),
  };
}
