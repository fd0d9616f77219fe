import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { walkFiles } from '../../platform/files/walk-files';
import type { ProjectCopy } from '../copies/project-copy';

const SOURCE_FILE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|c|cc|cpp|h|rb|sh|css|md|txt|json|ya?ml|toml)$/;
/** Folders of dependencies, caches and build output, in which a check may rewrite what it likes. */
const GENERATED = /(^|\/)(\.[^/]+|node_modules|venv|target|build|dist|out|coverage|[^/]+\.egg-info)$/;

export function isGeneratedFolder(path: string): boolean {
  return GENERATED.test(path);
}

/** The project's source files that are changed or gone in the copy. */
export async function findRewrittenFiles({ folder, source }: ProjectCopy): Promise<string[]> {
  const rewritten: string[] = [];
  for (const path of await walkFiles(source.folder, (each) => !isGeneratedFolder(each))) {
    if (!SOURCE_FILE.test(path)) continue;
    const read = (root: string): Promise<Buffer | undefined> =>
      readFile(join(root, path)).catch(() => undefined);
    const [before, after] = await Promise.all([read(source.folder), read(folder)]);
    if (before && !after?.equals(before)) rewritten.push(path);
  }
  return rewritten;
}
