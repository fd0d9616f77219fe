import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';

export type Table = Record<string, unknown>;

/** Throws a `TomlError` on bad syntax. Integers become bigints, because Codex distinguishes 1 from 1.0. */
export function parseTable(bytes: Uint8Array): Table {
  return parse(new TextDecoder().decode(bytes), { integersAsBigInt: true });
}

export function formatTable(table: Table): string {
  return stringify(table, { numbersAsFloat: true });
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function tableOf(value: unknown): Table {
  return isTable(value) ? value : {};
}

/**
 * Applies to `target` what changed from `before` to `after`, key by key. If `before` is undefined,
 * the values that `target` already has are kept.
 */
export function withChanges(target: Table, before: Table | undefined, after: Table): Table {
  const changed = new Map(Object.entries(target));
  for (const key of new Set([...Object.keys(before ?? {}), ...Object.keys(after)])) {
    const [own, old, now] = [target, before ?? {}, after].map((table) => valueOf(table, key));
    if (before && isSame(old, now)) continue;
    if (isTable(own) && isTable(now ?? old)) {
      const inner = withChanges(own, before && tableOf(old), tableOf(now));
      if (now === undefined && Object.keys(inner).length === 0) changed.delete(key);
      else changed.set(key, inner);
    } else if (now === undefined) changed.delete(key);
    else if (before || own === undefined) changed.set(key, now);
  }
  return Object.fromEntries(changed);
}

/** The dotted keys of `wanted` whose value in `actual` is different or missing. */
export function unmetKeys(wanted: Table, actual: Table): string[] {
  return Object.entries(wanted).flatMap(([key, value]) => {
    const present = valueOf(actual, key);
    if (isTable(value) && isTable(present))
      return unmetKeys(value, present).map((inner) => `${key}.${inner}`);
    return isSame(value, present) ? [] : [key];
  });
}

/** Clones first, because parsed tables have no prototype and tables built in code do. */
export function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

function valueOf(table: Table, key: string): unknown {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
