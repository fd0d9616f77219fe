import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { parse, stringify } from 'smol-toml';

type Table = Record<string, unknown>;

/** These would tie the two homes together, or pin the model list to a file. */
const LEFT_BEHIND = [
  'cli_auth_credentials_store',
  'history',
  'sqlite_home',
  'experimental_thread_store',
  'experimental_thread_store_endpoint',
  'log_dir',
  'rollout_trace',
  'debug',
  'model_catalog_json',
];

/** Codex resolves these against the folder of the file that holds them. `*` is any key or index. */
const PATHS = [
  'model_instructions_file',
  'experimental_instructions_file',
  'experimental_compact_prompt_file',
  'js_repl_node_path',
  'js_repl_node_module_dirs.*',
  'zsh_path',
  'agents.*.config_file',
  'skills.config.*.path',
  'sandbox_workspace_write.writable_roots.*',
  'model_providers.*.auth.cwd',
  'otel.*.*.tls.*',
].map((path) => path.split('.'));

/** Turns the text of `from`'s config.toml into one for the home `to`. Throws a `TomlError` on bad syntax. */
export function importPreferences(toml: string, from: string, to: string): string {
  // Codex tells 1 from 1.0, and so must the round trip.
  const { profile, profiles, ...top } = parse(toml.replace(/^\uFEFF/, ''), { integersAsBigInt: true });
  const named = isTable(profiles) ? profiles : {};
  // Codex no longer starts with `profile` set, so the chosen profile becomes the top level.
  const chosen = typeof profile === 'string' ? named[profile] : undefined;
  const config = portable(merge(top, chosen), from);
  if (isTable(profiles)) config.profiles = mapValues(named, (table) => portable(table, from));
  return stringify(withCopiedSkills(config, from, to), { numbersAsFloat: true });
}

function portable(table: unknown, from: string): Table {
  const kept = Object.entries(isTable(table) ? table : {}).filter(([key]) => !LEFT_BEHIND.includes(key));
  const anchor = (path: string): string =>
    isAbsolute(path) || /^~($|[/\\])/.test(path) ? path : resolve(from, path);
  return PATHS.reduce<unknown>(
    (value, keys) => rewrite(value, keys, anchor),
    Object.fromEntries(kept),
  ) as Table;
}

/** A skill is turned off by its path, and has to stay off once it is copied. */
function withCopiedSkills(config: Table, from: string, to: string): unknown {
  return rewrite(config, ['skills', 'config', '*', 'path'], (path) => {
    const inside = relative(from, path);
    return isAbsolute(path) && inside.startsWith(`skills${sep}`) ? join(to, inside) : path;
  });
}

function rewrite(
  value: unknown,
  [key, ...rest]: readonly string[],
  change: (path: string) => string,
): unknown {
  if (key === undefined) return typeof value === 'string' ? change(value) : value;
  if (Array.isArray(value)) return key === '*' ? value.map((item) => rewrite(item, rest, change)) : value;
  if (!isTable(value)) return value;
  return mapValues(value, (item, name) => (key === '*' || key === name ? rewrite(item, rest, change) : item));
}

function merge(base: unknown, over: unknown): unknown {
  if (!isTable(base) || !isTable(over)) return over ?? base;
  return { ...base, ...mapValues(over, (value, key) => merge(base[key], value)) };
}

function mapValues(table: Table, change: (value: unknown, key: string) => unknown): Table {
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value, key)]));
}

function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}
