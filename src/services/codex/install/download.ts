import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, rm, stat } from 'node:fs/promises';
import { PackageError } from './errors';
import { chunksOf, unexpected, type Http } from './http';
import type { Job } from './job';
import type { Release } from './release';

/** Downloads the release's archive to `file` and verifies it. Resumes a partial download. */
export async function download(http: Http, release: Release, file: string, job: Job): Promise<void> {
  const kept = (await stat(file).catch(() => undefined))?.size ?? 0;
  if (kept < release.size) await receive(http, release, file, kept, job);
  const fault = await mismatch(file, release, job);
  if (!fault) return;
  await rm(file);
  // The damage may be in the part from the earlier attempt, so download again from the start.
  if (kept > 0) return download(http, release, file, job);
  throw new PackageError(`The download was discarded, because ${fault}. Try again.`);
}

/** Describes how the file's size or SHA-256 differs from the release metadata. Undefined if both match. */
export async function mismatch(file: string, release: Release, job: Job): Promise<string | undefined> {
  job.report({ step: 'verifying' });
  const { size } = await stat(file);
  if (size !== release.size) return `it has ${size} bytes where the release lists ${release.size}`;
  const hash = createHash('sha256');
  const chunks = createReadStream(file, { signal: job.signal, highWaterMark: 1024 ** 2 });
  for await (const chunk of chunks) hash.update(chunk as Buffer);
  return hash.digest('hex') === release.sha256
    ? undefined
    : 'its SHA-256 is not the one that the release lists';
}

async function receive(http: Http, release: Release, file: string, kept: number, job: Job): Promise<void> {
  const { version, size, link } = release;
  const headers = { accept: 'application/octet-stream', ...(kept > 0 && { range: `bytes=${kept}-` }) };
  const answer = await http.get(new URL(link), headers, job.signal);
  if (answer.statusCode === 416 && kept > 0) return receive(http, release, file, 0, job);
  if (answer.statusCode === 404)
    throw new Error(`${answer.url.host} lists Codex ${version}, but its archive is not there.`);
  if (answer.statusCode !== 200 && answer.statusCode !== 206) throw unexpected(answer);

  // A server without range support sends the whole file.
  let bytes = answer.statusCode === 206 ? kept : 0;
  const output = await open(file, bytes > 0 ? 'a' : 'w');
  try {
    for await (const chunk of chunksOf(answer)) {
      await output.appendFile(chunk);
      if ((bytes += chunk.length) > size) break;
      job.report({ step: 'downloading', version, bytes, size });
    }
  } finally {
    await output.close();
  }
}
