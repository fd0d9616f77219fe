// A loopback stand-in for GitHub's release API and for the host that its downloads redirect to.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { archiveName } from '../../src/services/codex/setup/release-platform';

export type ReleaseServer = Awaited<ReturnType<typeof startReleaseServer>>;
type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

const API = '/repos/openai/codex/releases';

export async function startReleaseServer(tls?: { cert: string; key: string }) {
  const releases = new Map<string, { file: string; asset: object }>();
  const overrides: { part: string; handler: Handler }[] = [];
  /** Each is a path, followed by the range if there was one. */
  const requests: string[] = [];
  let latest = '';

  const metadata = (version: string, origin = url) => ({
    tag_name: `rust-v${version}`,
    assets: [
      { name: 'codex-package-other.tar.gz', size: 1, state: 'uploaded', digest: null },
      {
        ...{ name: archiveName(), state: 'uploaded', browser_download_url: `${origin}/download/${version}` },
        ...releases.get(version)!.asset,
      },
    ],
  });

  const answer: Handler = (request, response) => {
    const { url: path = '', headers } = request;
    requests.push([path, headers.range].filter(Boolean).join(' '));
    const index = overrides.findIndex(({ part }) => path.includes(part));
    if (index >= 0) return overrides.splice(index, 1)[0]!.handler(request, response);
    if (!headers['user-agent']) return response.writeHead(403).end();

    const version = path === `${API}/latest` ? latest : path.replace(/^.*\/(rust-v)?/, '');
    const release = releases.get(version);
    if (!release) return response.writeHead(404).end('{"message":"Not Found"}');
    if (path.startsWith(API))
      return response.end(JSON.stringify(metadata(version, `${scheme}://${headers.host}`)));
    if (path.startsWith('/download/'))
      return response.writeHead(302, { location: `/storage/${version}` }).end();

    const { size } = statSync(release.file);
    const start = Number(/^bytes=(\d+)-$/.exec(headers.range ?? '')?.[1] ?? 0);
    const range = start > 0 && { 'content-range': `bytes ${start}-${size - 1}/${size}` };
    response.writeHead(range ? 206 : 200, { 'content-length': size - start, ...range });
    return pipeline(createReadStream(release.file, { start, highWaterMark: 1 << 20 }), response).catch(
      () => {},
    );
  };
  const server = tls ? createTlsServer(tls, answer) : createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const scheme = tls ? 'https' : 'http';
  const url: string = `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Answers the next request whose path has `part` in it. */
  const onNext = (part: string, handler: Handler) => void overrides.push({ part, handler });

  return {
    url,
    requests,
    metadata,
    onNext,
    /** Makes it the latest release. `asset` replaces fields of what the API says about the archive. */
    async publish(version: string, file: string, asset: object = {}): Promise<void> {
      const hash = createHash('sha256');
      for await (const chunk of createReadStream(file, { highWaterMark: 1 << 20 })) hash.update(chunk);
      const measured = { size: statSync(file).size, digest: `sha256:${hash.digest('hex')}` };
      releases.set(version, { file, asset: { ...measured, ...asset } });
      latest = version;
    },
    /** The next download of the latest release gets this many bytes, and then nothing until `cut` ends it. */
    stallAfter(bytes: number) {
      const { file } = releases.get(latest)!;
      let stalled: ServerResponse | undefined;
      onNext('/storage/', (_request, response) => {
        stalled = response.writeHead(200, { 'content-length': statSync(file).size });
        createReadStream(file, { end: bytes - 1 }).pipe(response, { end: false });
      });
      return { cut: () => stalled?.destroy() };
    },
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
