import { findProfiles } from '../profiles/gate-files';
import { loadProfile } from '../profiles/profile';
import { reportPaths } from './project-paths';

/** The relative paths of the test reports that a folder's profiles name. An invalid profile is skipped. */
export async function findReports(folder: string): Promise<string[]> {
  const files = await findProfiles(folder).catch(() => []);
  const profiles = await Promise.all(files.map((file) => loadProfile(file).catch(() => undefined)));
  return profiles.flatMap((profile) => (profile ? reportPaths(folder, profile) : []));
}
