import { readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** The files below a folder, relative to it with `/` and sorted. Follows no link, and skips `.git`. */
export async function walkFiles(folder: string, canEnter: (path: string) => boolean): Promise<string[]> {
  async function walk(prefix: string): Promise<string[]> {
    const entries = await readdir(join(folder, prefix), { withFileTypes: true }).catch(() => []);
    const found = entries.map(async (entry) => {
      const path = prefix + entry.name;
      if (!entry.isDirectory()) return entry.isFile() ? [path] : [];
      return entry.name !== '.git' && canEnter(path) ? walk(`${path}/`) : [];
    });
    return (await Promise.all(found)).flat();
  }
  return (await walk('')).sort();
}
