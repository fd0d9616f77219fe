import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import { decodeUtf8 } from './text';

export type TomlTable = Record<string, unknown>;

/** Throws a `TomlError` on bad syntax. Integers become bigints, because Codex distinguishes 1 from 1.0. */
export function parseToml(bytes: Uint8Array): TomlTable {
  return parse(decodeUtf8(bytes), { integersAsBigInt: true });
}

export function formatToml(table: TomlTable): string {
  return stringify(table, { numbersAsFloat: true });
}

export function isTomlTable(value: unknown): value is TomlTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function asTomlTable(value: unknown): TomlTable {
  return isTomlTable(value) ? value : {};
}

/**
 * Applies to `target` what changed from `before` to `after`, key by key. If `before` is undefined,
 * the values that `target` already has are kept.
 */
export function patchToml(target: TomlTable, before: TomlTable | undefined, after: TomlTable): TomlTable {
  const changed = new Map(Object.entries(target));
  for (const key of new Set([...Object.keys(before ?? {}), ...Object.keys(after)])) {
    const [own, old, now] = [target, before ?? {}, after].map((table) => ownValue(table, key));
    if (before && isSameTomlValue(old, now)) continue;
    if (isTomlTable(own) && isTomlTable(now ?? old)) {
      const inner = patchToml(own, before && asTomlTable(old), asTomlTable(now));
      if (now === undefined && Object.keys(inner).length === 0) changed.delete(key);
      else changed.set(key, inner);
    } else if (now === undefined) changed.delete(key);
    else if (before || own === undefined) changed.set(key, now);
  }
  return Object.fromEntries(changed);
}

/** The dotted keys of `wanted` whose value in `actual` is different or missing. */
export function mismatchedTomlKeys(wanted: TomlTable, actual: TomlTable): string[] {
  return Object.entries(wanted).flatMap(([key, value]) => {
    const present = ownValue(actual, key);
    if (isTomlTable(value) && isTomlTable(present))
      return mismatchedTomlKeys(value, present).map((inner) => `${key}.${inner}`);
    return isSameTomlValue(value, present) ? [] : [key];
  });
}

/** Clones first, because parsed tables have no prototype and tables built in code do. */
export function isSameTomlValue(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(structuredClone(a), structuredClone(b));
}

function ownValue(table: TomlTable, key: string): unknown {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
