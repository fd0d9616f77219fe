import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { findProfiles } from '../../services/gate';
import { isSameFolder } from '../../services/platform/files/paths';

/** Marks a folder that all users share, such as /tmp. */
const STICKY = 0o1000;

/** The nearest folder, from `start` upwards, that has a profile or a run. Without one it is `start`. */
export async function findProject(
  start: string,
  hasRuns: (folder: string) => Promise<boolean>,
): Promise<string> {
  const candidates: string[] = [];
  let withProfile: string | undefined;
  for (const folder of foldersUpFrom(start)) {
    if ((await findProfiles(folder).catch(() => [])).length > 0) {
      withProfile = folder;
      break;
    }
    candidates.push(folder);
  }
  // Asking for runs opens the database, so do it only below something that is known to be a project.
  const top = withProfile ?? candidates.find(isRepositoryRoot) ?? start;
  if (top === start) return start;
  for (const folder of candidates) if (await hasRuns(folder)) return folder;
  return withProfile ?? start;
}

/** Ends at a repository's root, and before the home folder or one in which another user could plant a profile. */
function* foldersUpFrom(start: string): Generator<string> {
  const owners = [statSync(start).uid, process.getuid?.()];
  for (let folder = start; ; folder = dirname(folder)) {
    yield folder;
    const parent = dirname(folder);
    if (isRepositoryRoot(folder) || parent === dirname(parent)) return;
    if ([folder, parent].some((each) => isSameFolder(each, homedir()))) return;
    const { uid, mode } = statSync(parent);
    if (!owners.includes(uid) || mode & STICKY) return;
  }
}

function isRepositoryRoot(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}
