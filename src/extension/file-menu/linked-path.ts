import nodePath from 'node:path';

/**
 * Resolves `path` against `folder`. Refuses a path on any host but the folder's own: on Windows, merely accessing
 * a UNC path sends the user's credentials to the host that it names.
 */
export function resolveLinkedPath(path: string, folder: string, system = nodePath): string {
  const resolved = system.resolve(folder, path);
  const own = hostOf(folder);
  if ([hostOf(path), hostOf(resolved)].some((host) => host !== undefined && host !== own)) {
    throw new Error(`${path} is on another machine.`);
  }
  return resolved;
}

function hostOf(path: string): string | undefined {
  return /^[\\/]{2}([^\\/]+)/.exec(path)?.[1]?.toLowerCase();
}
