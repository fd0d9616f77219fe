import valid from 'semver/functions/valid';
import * as z from 'zod';
import { decodeUtf8 } from '../../platform/files/text';
import { InputError } from '../../platform/input-error';
import { archiveName, MAX_ARCHIVE_BYTES, OFFICIAL_API, type ConfiguredValue } from '../setup';
import { readChunks, resolveLink, statusError, type HttpClient } from './http-client';
import { PackageError } from './install-errors';

/** A release lists about 2 KB for each of its assets. */
export const MAX_METADATA_BYTES = 16 * 1024 ** 2;
const API_HEADERS = { accept: 'application/vnd.github+json', 'x-github-api-version': '2022-11-28' };

const METADATA = z.object({
  tag_name: z.string(),
  assets: z.array(
    z.object({
      name: z.string(),
      size: z.int().nonnegative(),
      state: z.string().default('uploaded'),
      digest: z.string().nullish(),
      browser_download_url: z.string().default(''),
    }),
  ),
});

/** This platform's archive in one release. */
export interface Release {
  readonly version: string;
  readonly size: number;
  readonly sha256: string;
  readonly link: string;
}

/** A mirror URL is either the root of GitHub's API or the releases endpoint itself. */
export function releasesUrl(mirror: ConfiguredValue | undefined): string {
  if (!mirror) return OFFICIAL_API;
  const url = URL.parse(mirror.value);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const shape = 'an address such as https://mirror.example.com/github, with no password or query';
    throw new InputError(`The mirror must be ${shape}. Correct ${mirror.origin}.`);
  }
  const base = url.origin + url.pathname.replace(/(\/latest)?\/*$/, '');
  return base.endsWith('/releases') ? base : base + new URL(OFFICIAL_API).pathname;
}

/** Accepts `0.177.3`, `v0.177.3` or the tag `rust-v0.177.3`. */
export function parseVersion(text: string): string | undefined {
  return valid(text.trim().replace(/^(rust-)?v/i, '')) ?? undefined;
}

/** Without a version, fetches the latest release, which is never a draft or a pre-release. */
export async function fetchRelease(
  http: HttpClient,
  releases: string,
  version: string | undefined,
  signal: AbortSignal,
): Promise<Release> {
  const url = new URL(version ? `${releases}/tags/rust-v${version}` : `${releases}/latest`);
  const response = await http.get(url, API_HEADERS, signal);
  if (response.statusCode === 404)
    throw new Error(`${url.host} has no release of Codex${version ? ` ${version}` : ''}.`);
  if (response.statusCode !== 200) throw statusError(response);

  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readChunks(response)) {
    chunks.push(chunk);
    if ((size += chunk.length) > MAX_METADATA_BYTES) break;
  }
  const release = parseRelease(Buffer.concat(chunks), `The answer of ${url.host}`);
  if (version && release.version !== version)
    throw new Error(`${url.host} offers Codex ${release.version} when asked for ${version}.`);
  return { ...release, link: resolveLink(response.url, release.link).href };
}

/** Parses a release's JSON from GitHub's API. `subject` names the source at the start of error messages. */
export function parseRelease(bytes: Uint8Array, subject: string): Release {
  const { tag_name: tag, assets } = parseMetadata(bytes, subject);
  const version = parseVersion(tag);
  if (!version) throw new PackageError(`${subject} describes “${tag}”, which is not a release of Codex.`);
  const name = archiveName();
  const asset = assets.find((each) => each.name === name && each.state === 'uploaded');
  if (!asset) {
    const advice =
      'A new release gets its files over some minutes, so try again later or name another version.';
    throw new PackageError(`Codex ${version} has no ${name}. ${advice}`);
  }
  const sha256 = /^sha256:([\da-f]{64})$/.exec(asset.digest?.toLowerCase() ?? '')?.[1];
  if (!sha256) throw new PackageError(`${subject} gives no SHA-256 for ${name}, so it cannot be checked.`);
  if (asset.size > MAX_ARCHIVE_BYTES) throw new PackageError(`${name} is larger than the limit of 512 MiB.`);
  return { version, sha256, size: asset.size, link: asset.browser_download_url };
}

function parseMetadata(bytes: Uint8Array, subject: string): z.infer<typeof METADATA> {
  try {
    return METADATA.parse(JSON.parse(decodeUtf8(bytes)));
  } catch (error) {
    const message = `${subject} is not the JSON, in UTF-8, that GitHub’s API gives for a release.`;
    throw new PackageError(message, { cause: error });
  }
}
