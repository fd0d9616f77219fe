import { createReadStream } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join, posix, win32 } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { ReadEntry } from 'tar';
import { isInside } from '../../platform/files/paths';
import { MAX_UNPACKED_BYTES } from '../setup';
import { PackageError } from './install-errors';

const MAX_ENTRIES = 20_000;
/** Each chunk is written synchronously, so it must be small enough not to block the editor. */
const CHUNK_BYTES = 256 * 1024;
const PLAIN_TYPES = ['File', 'OldFile', 'Directory'];

/** Unpacks a .tar.gz into an empty folder. Stops at the first entry that is unsafe or exceeds a limit. */
export async function unpackArchive(archive: string, folder: string, signal: AbortSignal): Promise<void> {
  const { UnpackSync } = await import('tar');
  const entries = new EntryValidator();
  let failure: Error | undefined;
  // `UnpackSync` has no write in flight when it stops, so the folder can be removed at once.
  const tar = new UnpackSync({
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (_path, entry) => !(failure ??= entries.validate(entry as ReadEntry)),
  });
  tar.on('error', (error: Error) => (failure ??= error));

  async function feed(chunks: AsyncIterable<Buffer>): Promise<void> {
    let bytes = 0;
    for await (const chunk of chunks) {
      tar.write(chunk);
      if ((bytes += chunk.length) > MAX_UNPACKED_BYTES) failure ??= tooLarge();
      if (failure) return;
    }
  }
  await pipeline(createReadStream(archive), createGunzip({ chunkSize: CHUNK_BYTES }), feed, { signal }).catch(
    (error: Error) => (failure ??= error),
  );
  tar.end();
  if (failure) throw isContentError(failure) ? damaged(failure) : failure;

  // A chain of links can lead outside even though each link looks harmless.
  const root = await realpath(folder);
  for (const link of entries.links) {
    const target = await realpath(join(root, link)).catch(() => undefined);
    if (!target || !isInside(root, target)) throw outsideLink(link);
  }
}

class EntryValidator {
  readonly links: string[] = [];
  private count = 0;
  private bytes = 0;

  validate({ path, type, size, linkpath = '' }: ReadEntry): PackageError | undefined {
    if ((this.bytes += size) > MAX_UNPACKED_BYTES) return tooLarge();
    if (++this.count > MAX_ENTRIES) return refused(`it has more than ${MAX_ENTRIES} entries`);
    if (escapes('.', path)) return refused(`the path “${path}” leads outside the package`);
    if (PLAIN_TYPES.includes(type)) return undefined;
    if (type !== 'SymbolicLink' && type !== 'Link') return refused(`“${path}” is not a file or a folder`);
    this.links.push(path);
    return escapes(type === 'Link' ? '.' : posix.dirname(path), linkpath) ? outsideLink(path) : undefined;
  }
}

/** Applies both the Windows and the POSIX path rules, on any platform. */
function escapes(from: string, path: string): boolean {
  const isRooted = win32.parse(path).root !== '';
  return isRooted || posix.join(from, path.replaceAll('\\', '/')).split('/')[0] === '..';
}

/** True for a damaged archive. False for our own refusals, and for a full, locked or unwritable disk. */
function isContentError({ code = '' }: NodeJS.ErrnoException): boolean {
  return /^(Z_|TAR_|EEXIST|EISDIR|ENOTDIR|ENOENT|ENAMETOOLONG)/.test(code);
}

function damaged(cause: Error): PackageError {
  const message =
    'The archive cannot be unpacked: it is damaged, incomplete or not a .tar.gz. Download it again, and keep the browser from unpacking it.';
  return new PackageError(message, { cause });
}

const refused = (reason: string): PackageError =>
  new PackageError(`The archive is refused, because ${reason}.`);
const tooLarge = (): PackageError => refused('it unpacks to more than 2 GiB');
const outsideLink = (path: string): PackageError =>
  refused(`the link “${path}” does not stay inside the package`);
