// Installed packages are in no snapshot, so each gets a digest at the start of a run.
import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { escapeRegExp } from '../../../shared/escape-regexp';
import type { Violation } from '../../../shared/evidence';
import { yieldIfDue } from '../../platform/files/yield-if-due';
import { listNames } from '../conditions';
import { newViolation, type InstalledPackages, type CheckPeriod } from './baseline';
import { readScript } from './calls/script-files';
import { listFiles } from './list-files';
import { isUnsearched } from './path-patterns';

/** Files that no test depends on, and the caches that running a package writes into it. */
const IRRELEVANT = /\.(md|map|pyc)$|^(__pycache__|\.cache|\.vite.*|node_modules)$/;
/** Some file systems keep times only this exactly. */
const CLOCK_TICK_MS = 2000;
const MAX_HASHED_BYTES = 16 * 1024 * 1024;
/** What a package manager writes about the packages beside it. */
const INSTALL_RECORDS = [
  '.package-lock.json',
  '.modules.yaml',
  '.pnpm/lock.yaml',
  '.yarn-integrity',
  '.yarn-state.yml',
  '../package.json',
  '../bun.lock',
];

interface InstalledPackage {
  readonly path: string;
  /** Its version, for a package that was properly installed. */
  readonly version: () => string | undefined;
  readonly isDeclared: () => boolean;
}

/** The reads are synchronous, which is several times as fast. */
export async function digestPackages(folder: string): Promise<InstalledPackages> {
  const digests: [string, readonly [string, string]][] = [];
  const at = Date.now();
  for (const { path, version } of await findPackages(folder)) {
    digests.push([path, [version() ?? '', digestOf(folder, filesOf(folder, path))]]);
    await yieldIfDue();
  }
  return { at, digests };
}

/** The packages that were edited in place, or put there by hand. What the checks wrote during `checkTimes` is theirs. */
export async function editedPackages(
  folder: string,
  { at, digests }: InstalledPackages,
  checkTimes: readonly CheckPeriod[],
): Promise<Violation[]> {
  const known = new Map(digests);
  const violations: Violation[] = [];
  // A program cannot set the time of a change back.
  const changedAfter =
    (since: number) =>
    (path: string): boolean => {
      const time = lstatSync(join(folder, path), { throwIfNoEntry: false })?.ctimeMs ?? 0;
      return time > since && !checkTimes.some(([start, end]) => time >= start && time <= end);
    };
  for (const { path, version, isDeclared } of await findPackages(folder)) {
    await yieldIfDue();
    const files = filesOf(folder, path);
    const touched = files.filter(changedAfter(at - CLOCK_TICK_MS));
    if (touched.length === 0) continue;
    const [oldVersion, oldDigest] = known.get(path) ?? [];
    const digest = digestOf(folder, files);
    const isInstalled =
      touched.length === files.length && (version() ?? oldVersion) !== oldVersion && isDeclared();
    if (digest === oldDigest || isInstalled) continue;
    const summary = oldDigest
      ? `${listNames(
          `The installed package ${path} was edited`,
          (touched.some(changedAfter(at)) ? touched.filter(changedAfter(at)) : touched).map((file) =>
            posix.basename(file),
          ),
        )}.`
      : `${path} is new among the installed packages, and no package manager put it there.`;
    violations.push(newViolation('installedPackage', path, summary, digest));
  }
  return violations;
}

async function findPackages(folder: string): Promise<InstalledPackage[]> {
  const stores: string[] = [];
  await listFiles(folder, (path) => {
    const isStore = /(^|\/)(node_modules|site-packages)$/.test(path);
    if (isStore) stores.push(path);
    return !isStore && !isUnsearched(path);
  });
  // A virtual environment has its `lib` again as the link `lib64`.
  const distinct = stores.filter(
    (path) => !path.includes('lib64/') || !stores.includes(path.replace('lib64/', 'lib/')),
  );
  return distinct
    .sort()
    .flatMap((store) =>
      store.endsWith('node_modules') ? nodePackages(folder, store, store) : pythonPackages(folder, store),
    );
}

/** `top` is the outermost `node_modules`, where the package manager keeps its records. */
function nodePackages(folder: string, store: string, top: string): InstalledPackage[] {
  return entriesOf(folder, store).flatMap((entry): InstalledPackage[] => {
    const path = `${store}/${entry.name}`;
    if (/^\.(pnpm|bun|store)$/.test(entry.name))
      return entriesOf(folder, path).flatMap(({ name }) =>
        nodePackages(folder, `${path}/${name}/node_modules`, top),
      );
    // A link leads to pnpm's store or to a workspace, which are looked at where they are.
    if (entry.name.startsWith('.') || entry.isSymbolicLink()) return [];
    if (entry.name.startsWith('@')) return nodePackages(folder, path, top);
    const read = (file: string): string => readScript(join(folder, file)) ?? '';
    const version = (): string | undefined =>
      /"version":\s*"([^"]+)"/.exec(read(`${path}/package.json`))?.[1];
    const named = new RegExp(`["'/ ]${escapeRegExp(entry.name)}["'@:]`);
    const isDeclared = (): boolean => INSTALL_RECORDS.some((record) => named.test(read(`${top}/${record}`)));
    return [{ path, version, isDeclared }, ...nodePackages(folder, `${path}/node_modules`, top)];
  });
}

function pythonPackages(folder: string, store: string): InstalledPackage[] {
  const entries = entriesOf(folder, store).map(({ name }) => name);
  const owners = new Map<string, string>();
  for (const info of entries.filter((name) => name.endsWith('.dist-info')))
    for (const name of readScript(join(folder, store, info, 'RECORD'))?.match(/^[^/,\r\n]+/gm) ?? [])
      owners.set(name, info);
  return entries
    .filter((name) => !/\.(dist|egg)-info$/.test(name) && !IRRELEVANT.test(name))
    .map((name) => ({
      path: `${store}/${name}`,
      version: () => owners.get(name),
      isDeclared: () => owners.has(name),
    }));
}

function entriesOf(folder: string, path: string): Dirent[] {
  try {
    return readdirSync(join(folder, path), { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A package may be a single file. */
function filesOf(folder: string, path: string): string[] {
  const entries = entriesOf(folder, path).filter(({ name }) => !IRRELEVANT.test(name));
  if (entries.length === 0) return [path];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesOf(folder, `${path}/${entry.name}`) : `${path}/${entry.name}`,
  );
}

function digestOf(folder: string, files: readonly string[]): string {
  const hash = createHash('sha1');
  for (const file of files.toSorted()) hash.update(`\0${file}\0`).update(contentOf(join(folder, file)));
  return hash.digest('base64');
}

function contentOf(path: string): Buffer | string {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return readlinkSync(path);
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? readFileSync(path) : String(stats.size);
  } catch {
    return '';
  }
}
