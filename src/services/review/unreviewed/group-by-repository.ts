import { join, posix } from 'node:path';
import { lstatIfExists } from '../../platform/files/if-exists';
import { ancestorPaths } from '../../platform/files/paths';
import type { UnreviewedRecord } from '../store/unreviewed-store';

/** Groups files by the nested repository that contains them, or else by their own `folder`. */
export function groupByRepository<T extends Pick<UnreviewedRecord, 'folder' | 'path'>>(
  files: readonly T[],
): Map<string, T[]> {
  const known = new Map<string, string>();
  return Map.groupBy(files, ({ folder, path }) => {
    const parent = `${folder}/${posix.dirname(path)}`;
    const isRoot = (ancestor: string): boolean => lstatIfExists(join(folder, ancestor, '.git')) !== undefined;
    const root = known.get(parent) ?? join(folder, ancestorPaths(path).findLast(isRoot) ?? '');
    known.set(parent, root);
    return root;
  });
}
