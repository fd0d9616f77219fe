import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/** Git replaces or extends one of these whenever it stages a file or moves HEAD. */
const STAMPED_FILES = ['index', 'HEAD', join('logs', 'HEAD')];

/** A string that changes whenever the index or HEAD does. It lets a turn reuse Git's answers without running Git. */
export async function repositoryStamp(folder: string): Promise<string> {
  const gitFolder = await findGitFolder(await realpath(folder).catch(() => folder));
  if (!gitFolder) return '';
  const stamps = STAMPED_FILES.map((name) =>
    stat(join(gitFolder, name), { bigint: true }).then(
      ({ ino, size, ctimeNs }) => `${ino} ${size} ${ctimeNs}`,
      () => '',
    ),
  );
  return [gitFolder, ...(await Promise.all(stamps))].join('\n');
}

async function findGitFolder(folder: string): Promise<string | undefined> {
  const entry = join(folder, '.git');
  const stats = await stat(entry).catch(() => undefined);
  if (!stats) return dirname(folder) === folder ? undefined : findGitFolder(dirname(folder));
  if (!stats.isFile()) return entry;
  const pointer = await readFile(entry, 'utf8').catch(() => '');
  return resolve(folder, pointer.replace('gitdir:', '').trim());
}
