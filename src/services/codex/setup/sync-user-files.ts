import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import { replaceFile } from '../../platform/files/atomic-write';
import { resolvePrivateLink } from '../../platform/files/private-files';

const MANIFEST = '.copied-files.json';
/** Data format 1 wrote this marker, and then copied the user's files once. */
const FORMAT_1_MARKER = '.personal-files-answered';
const FORMAT_1_COPY_MS = 60_000;

/** A file or folder that is copied as a whole, so that two versions of a skill are never mixed. */
export interface SyncedEntry {
  /** Relative to the two homes. */
  readonly from: string;
  readonly to: string;
  /** The Plugins view can remove or upgrade the copy, and syncing does not undo that. */
  readonly isManaged?: boolean;
}

interface CopyRecord {
  readonly digest: string;
  /** The `statHash` of source and copy when they last matched, which saves reading them again. */
  readonly stamp?: string;
}

/** Syncs the home's copies with the source, never overwriting an edit. Resolves with the problems found. */
export async function syncUserFiles(
  source: string,
  home: string,
  entries: readonly SyncedEntry[],
): Promise<string[]> {
  const before = await readFile(join(home, MANIFEST), 'utf8').catch(() => '[]');
  const copies = new Map(JSON.parse(before) as [string, CopyRecord][]);
  const problems: string[] = [];

  for (const entry of entries) {
    const [from, to] = [join(source, entry.from), join(home, entry.to)];
    try {
      const known = copies.get(entry.to);
      if (known?.stamp === (await statHash(from, to))) continue;
      const [wanted, present] = await Promise.all([contentHash(from), contentHash(to)]);
      const isEdited = present !== known?.digest && present !== wanted;
      if (entry.isManaged && isEdited && wanted === known?.digest) continue;
      if (isEdited && present !== undefined && !(await isFormat1Copy(home, to))) {
        problems.push(`${from} differs from ${to}, which is used. Delete that copy to use yours.`);
        continue;
      }
      if (present !== wanted) await copyWhole(from, to, home);
      copies.set(entry.to, { digest: wanted ?? '', stamp: await statHash(from, to) });
      // Data format 1 kept its copy under the source's name.
      const old = join(home, entry.from);
      if (old !== to && (await isFormat1Copy(home, old))) await rm(old);
    } catch (error) {
      problems.push(`${from} could not be copied: ${messageOf(error)}`);
    }
  }

  for (const [name, { digest }] of copies) {
    if (entries.some(({ to }) => to === name)) continue;
    const path = resolvePrivateLink(join(home, name));
    if ((await contentHash(path)) === digest) await rm(path, { recursive: true, force: true });
    copies.delete(name);
  }
  const after = JSON.stringify([...copies]);
  if (after !== before) replaceFile(join(home, MANIFEST), after);
  return problems;
}

async function isFormat1Copy(home: string, path: string): Promise<boolean> {
  const mark = await stat(join(home, FORMAT_1_MARKER)).catch(() => undefined);
  if (!mark || !existsSync(path)) return false;
  const times = await Promise.all((await listFiles(path)).map((name) => stat(join(path, name))));
  return times.every(({ mtimeMs }) => mtimeMs >= mark.mtimeMs && mtimeMs < mark.mtimeMs + FORMAT_1_COPY_MS);
}

async function copyWhole(from: string, to: string, home: string): Promise<void> {
  // The target may be a symlink, which `replaceFile` preserves.
  if ((await stat(from)).isFile()) return replaceFile(to, await readFile(from), (await stat(from)).mode);
  const staging = await mkdtemp(join(home, '.import-'));
  const copy = join(staging, 'copy');
  try {
    // Dereference links, so that Codex cannot write to the original through the copy.
    await cp(from, copy, { recursive: true, dereference: true, filter: (path) => existsSync(path) });
    await mkdir(dirname(to), { recursive: true });
    await rm(to, { recursive: true, force: true });
    await rename(copy, to).catch(async (error: unknown) => {
      // Another window may have been quicker.
      if ((await contentHash(to)) !== (await contentHash(copy))) throw error;
    });
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function statHash(...paths: readonly string[]): Promise<string> {
  const hash = createHash('sha256');
  for (const path of paths.filter(existsSync)) {
    for (const name of await listFiles(path)) {
      const { size, ctimeMs } = await stat(join(path, name));
      hash.update(JSON.stringify([path, name, size, ctimeMs]));
    }
  }
  return hash.digest('hex');
}

async function contentHash(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const hash = createHash('sha256');
  for (const name of await listFiles(path)) hash.update(`${name}\0`).update(await readFile(join(path, name)));
  return hash.digest('hex');
}

/** Sorted relative paths, or [''] for a file. Skips `__pycache__`, so that running a script is not an edit. */
async function listFiles(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [''];
  const files: string[] = [];
  for (const name of (await readdir(path)).sort()) {
    // Codex also skips a dangling link.
    if (name === '__pycache__' || !existsSync(join(path, name))) continue;
    for (const inner of await listFiles(join(path, name))) files.push(join(name, inner));
  }
  return files;
}
