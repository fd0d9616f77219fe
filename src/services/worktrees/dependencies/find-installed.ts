import { existsSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { ancestorPaths, realPathOrSelf } from '../../platform/files/paths';
import type { Git } from '../../platform/git/git';

/** These count only where Git ignores them, and so do the ignored folders directly in them. */
const VENDOR_FOLDERS = ['vendor', '.yarn', 'bower_components', 'Pods'];
const INSTALLED_FILES =
  /(^|\/)(\.pnp\.(c?js|loader\.mjs|data\.json)|\.yarn\/install-state\.gz|vendor\/autoload\.php)$/;
/** Without its ignored lock file, a package manager would choose other versions than those that are installed. */
const LOCK_FILES =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|Cargo|composer|Gemfile|Podfile)\.lock)$/;

export interface InstalledEntry {
  /** From the checkout's root. */
  readonly path: string;
  readonly kind: 'folder' | 'file' | 'lockFile';
}

export function isVirtualEnvironment(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg'));
}

/** Goes by where a link leads, since an agent can make one that is named `node_modules` and leads to secrets. */
export function holdsPackages(path: string): boolean {
  const real = realPathOrSelf(path);
  if (isVirtualEnvironment(real)) return true;
  return basename(real) === 'node_modules' && existsSync(real) && statSync(real).isDirectory();
}

/** What package managers have put into a checkout, and Git does not track. */
export async function findInstalled(git: Git, root: string): Promise<InstalledEntry[]> {
  const others = ['ls-files', '-z', '--others', '--directory'];
  const [untracked, ignored] = await Promise.all([
    git.list(root, others),
    git.list(root, [...others, '--ignored', '--exclude-standard']),
  ]);
  const isIgnored = new Set(ignored);
  const found = new Map<string, InstalledEntry>();
  for (const entry of [...untracked, ...ignored].sort()) {
    const path = entry.replace(/\/$/, '');
    if (ancestorPaths(path).some((folder) => found.has(folder))) continue;
    const kind = holdsPackages(join(root, path)) ? 'folder' : isIgnored.has(entry) && kindOfIgnored(entry);
    if (kind) found.set(path, { path, kind });
  }
  return [...found.values()];
}

function kindOfIgnored(entry: string): InstalledEntry['kind'] | undefined {
  if (INSTALLED_FILES.test(entry)) return 'file';
  if (LOCK_FILES.test(entry)) return 'lockFile';
  const [name, parent] = [posix.basename(entry), posix.basename(posix.dirname(entry))];
  const isVendored =
    VENDOR_FOLDERS.includes(name) || (VENDOR_FOLDERS.includes(parent) && !/^[._]/.test(name));
  return entry.endsWith('/') && isVendored ? 'folder' : undefined;
}
