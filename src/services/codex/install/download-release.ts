import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, rm, stat } from 'node:fs/promises';
import type { Release } from './codex-release';
import { readChunks, statusError, type HttpClient } from './http-client';
import { PackageError } from './install-errors';
import type { InstallJob } from './install-job';

/** Downloads the release's archive to `file` and verifies it. Resumes a partial download. */
export async function downloadRelease(
  http: HttpClient,
  release: Release,
  file: string,
  job: InstallJob,
): Promise<void> {
  const offset = (await stat(file).catch(() => undefined))?.size ?? 0;
  if (offset < release.size) await receive(http, release, file, offset, job);
  const mismatch = await findMismatch(file, release, job);
  if (!mismatch) return;
  await rm(file);
  // The damage may be in the part from the earlier attempt, so download again from the start.
  if (offset > 0) return downloadRelease(http, release, file, job);
  throw new PackageError(`The download was discarded, because ${mismatch}. Try again.`);
}

/** Describes how the file's size or SHA-256 differs from the release metadata. Undefined if both match. */
export async function findMismatch(
  file: string,
  release: Release,
  job: InstallJob,
): Promise<string | undefined> {
  job.report({ step: 'verifying' });
  const { size } = await stat(file);
  if (size !== release.size) return `it has ${size} bytes where the release lists ${release.size}`;
  const hash = createHash('sha256');
  const chunks = createReadStream(file, { signal: job.signal, highWaterMark: 1024 ** 2 });
  for await (const chunk of chunks) hash.update(chunk as Buffer);
  const matches = hash.digest('hex') === release.sha256;
  return matches ? undefined : 'its SHA-256 is not the one that the release lists';
}

async function receive(
  http: HttpClient,
  release: Release,
  file: string,
  offset: number,
  job: InstallJob,
): Promise<void> {
  const { version, size, link } = release;
  const headers = { accept: 'application/octet-stream', ...(offset > 0 && { range: `bytes=${offset}-` }) };
  const response = await http.get(new URL(link), headers, job.signal);
  if (response.statusCode === 416 && offset > 0) return receive(http, release, file, 0, job);
  if (response.statusCode === 404)
    throw new Error(`${response.url.host} lists Codex ${version}, but its archive is not there.`);
  if (response.statusCode !== 200 && response.statusCode !== 206) throw statusError(response);

  // A server without range support sends the whole file.
  let bytes = response.statusCode === 206 ? offset : 0;
  const output = await open(file, bytes > 0 ? 'a' : 'w');
  try {
    for await (const chunk of readChunks(response)) {
      await output.appendFile(chunk);
      if ((bytes += chunk.length) > size) break;
      job.report({ step: 'downloading', version, bytes, size });
    }
  } finally {
    await output.close();
  }
}
