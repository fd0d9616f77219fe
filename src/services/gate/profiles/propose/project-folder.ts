import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathWithin } from '../../../platform/files/paths';
import { decodeUtf8 } from '../../../platform/files/text';
import type { Check, SandboxGrants } from '../profile-types';

/** A check in the JSON form of a profile file. */
export interface ProposedCheck {
  readonly id: string;
  readonly title: string;
  readonly workdir?: string;
  readonly command: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly problem_matcher?: string;
  readonly report?: Check['report'];
  readonly sandbox?: Partial<SandboxGrants> | false;
  /** The shell commands that it runs, as far as they are known. Not part of the profile. */
  readonly script?: string;
  /** The scripts whose own checks run the hooks that this one skips. Not part of the profile. */
  readonly hooksRunBy?: readonly string[];
}

export interface ProjectFolder {
  readonly path: string;
  readonly names: readonly string[];
  /** Empty for a file that is not there. */
  read(name: string): Promise<string>;
}

export async function openProject(path: string): Promise<ProjectFolder> {
  return {
    path,
    names: (await readdir(path).catch(() => [])).sort(),
    read: async (name) => decodeUtf8(await readFile(join(path, name)).catch(() => undefined)),
  };
}

/** Turns a check of `child` into one of `root`. */
export function inSubfolder(root: ProjectFolder, child: ProjectFolder, check: ProposedCheck): ProposedCheck {
  const { id, title, workdir: inner, ...rest } = check;
  const path = pathWithin(root.path, child.path) ?? '.';
  const workdir = inner ? `${path}/${inner}` : path;
  return { id: `${path.replaceAll('/', '-')}-${id}`, title: `${title} in ${path}`, workdir, ...rest };
}
