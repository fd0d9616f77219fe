import { constants } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import lessThan from 'semver/functions/lt';
import { InputError } from '../../platform/input-error';
import { mismatch } from './download';
import { PackageError } from './errors';
import { MAX_ARCHIVE_BYTES } from '../setup/platform';
import type { Job } from './job';
import { MAX_METADATA_BYTES, readRelease, type Release } from './release';
import { requireVersion, type Shelf } from './shelf';

/** Files supplied by the user. They are only read, and their names do not matter. */
export interface Import {
  readonly archive: string;
  /** A file with the release's JSON from GitHub's API. */
  readonly metadata?: string;
}

/** Resolves with the imported version. Refuses one older than `active`. */
export async function importFile(
  shelf: Shelf,
  { archive, metadata }: Import,
  active: string | undefined,
  job: Job,
): Promise<string> {
  try {
    await requireFile(archive, MAX_ARCHIVE_BYTES);
    const release = metadata === undefined ? undefined : await readMetadata(metadata);
    const fault = release && (await mismatch(archive, release, job));
    if (fault) throw new PackageError(`${archive} does not match the metadata: ${fault}.`);
    return await shelf.addArchive(archive, job, (version) => {
      if (release) requireVersion(version, release);
      if (active && lessThan(version, active))
        throw new PackageError(`This is Codex ${version}, which is older than the installed ${active}.`);
    });
  } catch (error) {
    throw error instanceof PackageError ? new InputError(error.message, { cause: error.cause }) : error;
  }
}

async function readMetadata(file: string): Promise<Release> {
  await requireFile(file, MAX_METADATA_BYTES);
  return readRelease(await readFile(file), file);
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
