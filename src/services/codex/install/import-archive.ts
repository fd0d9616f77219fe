import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import lessThan from 'semver/functions/lt';
import { InputError } from '../../platform/input-error';
import { MAX_ARCHIVE_BYTES } from '../setup';
import { MAX_METADATA_BYTES, parseRelease, type Release } from './codex-release';
import { findMismatch } from './download-release';
import { PackageError } from './install-errors';
import type { InstallJob } from './install-job';
import { requireReleaseVersion, type VersionInstaller } from './version-installer';

/** Files supplied by the user. They are only read, and their names do not matter. */
export interface ImportFiles {
  readonly archive: string;
  /** A file with the release's JSON from GitHub's API. */
  readonly metadata?: string;
}

/** Resolves with the imported version. Refuses one older than `active`. */
export async function importArchive(
  versionInstaller: VersionInstaller,
  { archive, metadata }: ImportFiles,
  active: string | undefined,
  job: InstallJob,
): Promise<string> {
  try {
    await requireFile(archive, MAX_ARCHIVE_BYTES);
    const release = metadata === undefined ? undefined : await readMetadata(metadata);
    const mismatch = release && (await findMismatch(archive, release, job));
    if (mismatch) throw new PackageError(`${archive} does not match the metadata: ${mismatch}.`);
    return await versionInstaller.addArchive(archive, job, (version) => {
      if (release) requireReleaseVersion(version, release);
      if (active && lessThan(version, active))
        throw new PackageError(`This is Codex ${version}, which is older than the installed ${active}.`);
    });
  } catch (error) {
    throw error instanceof PackageError ? new InputError(error.message, { cause: error.cause }) : error;
  }
}

async function readMetadata(file: string): Promise<Release> {
  await requireFile(file, MAX_METADATA_BYTES);
  return parseRelease(await readFile(file), file);
}

async function requireFile(file: string, maxBytes: number): Promise<void> {
  await access(file, constants.R_OK).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(`${file} ${code === 'ENOENT' ? 'does not exist' : 'cannot be read'}.`);
  });
  const stats = await stat(file);
  if (!stats.isFile()) throw new InputError(`${file} is not a file.`);
  if (stats.size > maxBytes)
    throw new InputError(`${file} is larger than the limit of ${maxBytes / 1024 ** 2} MiB.`);
}
