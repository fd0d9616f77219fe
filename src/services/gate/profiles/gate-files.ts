import { readdir, stat } from 'node:fs/promises';
import { join, parse, resolve } from 'node:path';
import { InputError } from '../../platform/input-error';

export type GateFileKind = 'profile' | 'template';

const OR_CREATE_PROFILE =
  ', or create one with "wheelhouse init" or with “Wheelhouse: Create Verification Profile” in the editor';

export function gateFolder(folder: string, kind: GateFileKind): string {
  return join(folder, '.codex', 'wheelhouse', `${kind}s`);
}

export function profileFile(folder: string, name = 'default'): string {
  return join(gateFolder(folder, 'profile'), `${name}.json`);
}

/** Absolute paths: `default.json` first, then by name. */
export function findProfiles(folder: string): Promise<string[]> {
  return findGateFiles(folder, 'profile');
}

export function findTemplates(folder: string): Promise<string[]> {
  return findGateFiles(folder, 'template');
}

/** `given` is a path or the name of one of the folder's files. It defaults to `default.json`, or the only file. */
export async function resolveGateFile(folder: string, kind: GateFileKind, given?: string): Promise<string> {
  const path = given ? resolve(folder, given.replaceAll('\\', '/')) : undefined;
  if (path && (await isFile(path))) return path;

  const files = await findGateFiles(folder, kind);
  const found = files.find((file) => isNamed(file, given || 'default'));
  if (found) return found;
  if (!given && files.length === 1 && files[0]) return files[0];

  const choices = `Choose one of: ${files.map((file) => parse(file).name).join(', ')}.`;
  if (path) throw new InputError(`There is no ${kind} at ${path}.${files.length > 0 ? ` ${choices}` : ''}`);
  if (files.length > 0) throw new InputError(`There are several ${kind}s, and no default.json. ${choices}`);
  const advice = kind === 'profile' ? OR_CREATE_PROFILE : '';
  throw new InputError(`There is no ${kind} in ${gateFolder(folder, kind)}. Give the path of one${advice}.`);
}

async function findGateFiles(folder: string, kind: GateFileKind): Promise<string[]> {
  const parent = gateFolder(folder, kind);
  const names = await readdir(parent).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return [];
    throw new InputError(error.message);
  });
  return names
    .filter((name) => /^[^.].*\.json$/i.test(name))
    .sort()
    .map((name) => join(parent, name))
    .sort((a, b) => Number(isNamed(b, 'default')) - Number(isNamed(a, 'default')));
}

function isNamed(file: string, wanted: string): boolean {
  const { name, base } = parse(file.toLowerCase());
  return [name, base].includes(wanted.toLowerCase());
}

async function isFile(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  return stats !== undefined && !stats.isDirectory();
}
