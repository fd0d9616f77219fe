import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { explainFileError } from '../../../../src/services/codex/install/install-errors';
import { resolveLink, HttpClient } from '../../../../src/services/codex/install/http-client';
import { targetTriple } from '../../../../src/services/codex/setup/release-platform';
import { releasesUrl } from '../../../../src/services/codex/install/codex-release';
import { fileWith, tinyPackage } from '../../../support/codex-packages';
import { createLoopbackCertificate } from '../../../support/loopback-certificate';
import { startProxy } from '../../../support/loopback-proxy';
import { startReleaseServer } from '../../../support/release-server';
import { bulkyPackage, createMachine, job, type Machine } from './fixture';

const LATEST = '/repos/openai/codex/releases/latest';

describe('downloading Codex', () => {
  let m: Machine;
  let archive: string;
  beforeEach(async () => {
    m = await createMachine();
    await m.releases.publish('1.0.0', (archive = bulkyPackage('1.0.0')));
  });
  afterEach(() => m.close());

  const install = () => m.installer.install(job());
  const partFile = () => join(m.root, 'downloads', m.namesIn('downloads')[0]!);

  async function cancelHalfway() {
    m.releases.stallAfter(100_000);
    const stop = new AbortController();
    const cancelling = job(
      (now) => now.step === 'downloading' && now.bytes === 100_000 && stop.abort(),
      stop.signal,
    );
    await assert.rejects(m.installer.install(cancelling), { name: 'AbortError' });
    assert.equal(statSync(partFile()).size, 100_000);
  }

  it('follows redirects, publishes the package and leaves nothing else', async () => {
    m.releases.onNext(LATEST, (_, response) =>
      response.writeHead(301, { location: '/repos/openai/codex/releases/tags/rust-v1.0.0' }).end(),
    );
    const steps = new Set<string>();
    assert.equal(await m.installer.install(job(({ step }) => steps.add(step))), '1.0.0');
    assert.equal(
      [...steps].join(' '),
      'finding downloading verifying unpacking proving publishing recording pruning',
    );
    assert.deepEqual(m.namesIn('versions/1.0.0'), ['bin', 'bulk', 'codex-package.json']);
    assert.deepEqual([...m.namesIn('downloads'), ...m.namesIn('staging')], []);
    assert.equal(await m.start(), '1.0.0');
  });

  it('takes a version by its tag, and does not download an installed one', async () => {
    await m.releases.publish('1.1.0', tinyPackage('1.1.0'));
    assert.equal(await m.installer.install(job(), 'rust-v1.0.0'), '1.0.0');
    m.releases.requests.length = 0;
    await m.installer.install(job(), 'v1.0.0');
    assert.deepEqual(m.releases.requests, ['/repos/openai/codex/releases/tags/rust-v1.0.0']);
    await assert.rejects(m.installer.install(job(), '9.9.9'), /has no release of Codex 9\.9\.9/);
    await assert.rejects(m.installer.install(job(), '../x'), { name: 'InputError' });
  });

  it('resumes after a cancel', async () => {
    await cancelHalfway();
    await install();
    assert.equal(m.releases.requests.at(-1), '/storage/1.0.0 bytes=100000-');
  });

  it('resumes after the connection broke', async () => {
    const { cut } = m.releases.stallAfter(100_000);
    const cutting = job((now) => now.step === 'downloading' && now.bytes === 100_000 && cut());
    await assert.rejects(m.installer.install(cutting), /was interrupted/);
    await install();
    assert.equal(m.releases.requests.at(-1), '/storage/1.0.0 bytes=100000-');
  });

  it('starts over if the server does not support ranges', async () => {
    await cancelHalfway();
    m.releases.onNext('/storage/', (_, response) => response.end(readFileSync(archive)));
    await install();
    assert.equal(m.releases.requests.at(-1), '/storage/1.0.0 bytes=100000-');
  });

  it('starts over when the partial download is damaged', async () => {
    await cancelHalfway();
    writeFileSync(partFile(), Buffer.alloc(100_000));
    await install();
    assert.equal(m.releases.requests.at(-1), '/storage/1.0.0');
  });

  const faults: [string, object, RegExp][] = [
    ['another SHA-256', { digest: `sha256:${'0'.repeat(64)}` }, /discarded, because its SHA-256/],
    ['more bytes than listed', { size: 10 }, /where the release lists 10\b/],
    ['fewer bytes than listed', { size: 1e6 }, /where the release lists 1000000/],
    ['no digest', { digest: null }, /gives no SHA-256/],
    ['a size past the limit', { size: 2 ** 29 + 1 }, /larger than the limit of 512 MiB/],
    ['no archive for this platform', { name: 'other' }, /1\.0\.0 has no codex-package-.*try again later/],
    ['an unfinished upload', { state: 'open' }, /1\.0\.0 has no codex-package-/],
    ['a dead link', { browser_download_url: '/gone' }, /its archive is not there/],
  ];
  for (const [name, asset, message] of faults)
    it(`refuses a release with ${name}`, async () => {
      await m.releases.publish('1.0.0', archive, asset);
      await assert.rejects(install(), message);
      assert.deepEqual([...m.namesIn('downloads'), ...m.namesIn('versions')], []);
    });

  it('refuses an archive that holds another version than its release', async () => {
    await m.releases.publish('2.0.0', archive);
    await assert.rejects(install(), /holds Codex 1\.0\.0, but the release is 2\.0\.0/);
  });

  it('distinguishes a rate limit, with its reset time, from other HTTP errors', async () => {
    async function waitAfter(status: number, headers: Record<string, string>, body = '') {
      m.releases.onNext(LATEST, (_, response) => response.writeHead(status, headers).end(body));
      const error = await install().catch((thrown) => thrown);
      assert.match(error.message, /is rate-limiting requests\. Try again after/);
      return Math.round((error.until - Date.now()) / 60_000);
    }
    const reset = {
      'x-ratelimit-remaining': '0',
      'x-ratelimit-reset': String(Math.round(Date.now() / 1000) + 1800),
    };
    assert.equal(await waitAfter(403, reset), 30);
    assert.equal(await waitAfter(429, { ...reset, 'retry-after': '300' }), 5);
    assert.equal(await waitAfter(403, {}, '{"message":"secondary rate limit"}'), 1);
    assert.equal(m.releases.requests.length, 3);

    m.releases.onNext(LATEST, (_, response) => response.writeHead(403).end());
    await assert.rejects(install(), /HTTP 403\. Check the mirror and the proxy/);
    m.releases.onNext(LATEST, (_, response) => response.end('<html>Sign in to the Wi-Fi'));
    await assert.rejects(install(), /is not the JSON, in UTF-8, that GitHub’s API gives/);
  });

  it('gives up on endless redirects', async () => {
    for (let i = 0; i < 11; i++)
      m.releases.onNext(LATEST, (_, response) => response.writeHead(307, { location: LATEST }).end());
    await assert.rejects(install(), /redirects more than 10 times/);
  });

  it('goes through the editor’s proxy, and keeps its password out of the log', async () => {
    const proxy = await startProxy({ 'mirror.test': m.releases.url });
    try {
      m.settings.proxy = proxy.url.replace('//', '//me:hunter2@');
      m.settings.mirror = 'https://mirror.test';
      await assert.rejects(install(), /mirror\.test cannot be reached/);
      assert.match(m.logged.join('\n'), /Cause: .*403/);
      m.settings.mirror = 'http://mirror.test';
      await install();
      assert.deepEqual(proxy.requests, [
        'CONNECT mirror.test:443',
        ...[LATEST, '/download/1.0.0', '/storage/1.0.0'].map((path) => `GET http://mirror.test${path}`),
      ]);
      assert.doesNotMatch(m.logged.join('\n'), /hunter2/);
    } finally {
      proxy.close();
    }
  });

  it('trusts a private CA only when CODEX_CA_CERTIFICATE names it', async () => {
    const { authority, ...tls } = createLoopbackCertificate();
    const secure = await startReleaseServer(tls);
    try {
      await secure.publish('1.0.0', archive);
      m.settings.mirror = secure.url;
      await assert.rejects(install(), /cannot be reached/);
      assert.match(m.logged.join('\n'), /Cause: .*certificate/);
      m.env.CODEX_CA_CERTIFICATE = fileWith(authority);
      assert.equal(await install(), '1.0.0');
    } finally {
      secure.close();
    }
  });

  it('tunnels HTTPS through a proxy that wants a password', async () => {
    const { authority, ...tls } = createLoopbackCertificate();
    const secure = await startReleaseServer(tls);
    await secure.publish('1.0.0', archive);
    const logins: unknown[] = [];
    const proxy = createServer().on('connect', ({ headers }, socket) => {
      logins.push(headers['proxy-authorization']);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(new URL(secure.url).port), '127.0.0.1'), socket, () => {});
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    // Use the HTTP client directly, since the installer never uses a proxy for loopback.
    const https_proxy = `me:hunter2@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const http = await HttpClient.open({ https_proxy, CODEX_CA_CERTIFICATE: fileWith(authority) }, 'test');
    try {
      const { body } = await http.get(new URL('/download/1.0.0', secure.url), {}, job().signal);
      assert.deepEqual(Buffer.from(await body.arrayBuffer()), readFileSync(archive));
      assert.equal(logins[0], `Basic ${btoa('me:hunter2')}`);
    } finally {
      await http.close();
      proxy.close();
      secure.close();
    }
  });

  it('says that the disk is full, and logs the cause', async function () {
    if (process.platform !== 'linux') this.skip();
    const { digest } = m.releases.metadata('1.0.0').assets[1]!;
    mkdirSync(join(m.root, 'downloads'), { recursive: true });
    symlinkSync('/dev/full', join(m.root, 'downloads', `${String(digest).slice(7)}.part`));
    await assert.rejects(install(), /The disk that holds .* is full/);
    assert.match(m.logged.join('\n'), /Cause: ENOSPC/);
  });
});

describe('download URLs, platforms and errors', () => {
  it('asks GitHub unless a mirror is named', () => {
    const via = (value: string) => releasesUrl({ value, origin: 'the setting' });
    assert.equal(releasesUrl(undefined), 'https://api.github.com/repos/openai/codex/releases');
    assert.equal(via('https://m.test/gh/'), 'https://m.test/gh/repos/openai/codex/releases');
    assert.equal(via('HTTPS://M.test/codex/releases/latest'), 'https://m.test/codex/releases');
    for (const bad of ['m.test', 'file:///tmp', 'https://me:secret@m.test', 'https://m.test/?key=1'])
      assert.throws(() => via(bad), /^(?!.*secret).*Correct the setting/);
  });

  it('never goes from HTTPS to anything else', () => {
    const from = new URL('https://a.test/x');
    assert.equal(resolveLink(from, '//b.test/y').href, 'https://b.test/y');
    for (const bad of ['http://a.test/x', 'file:///x'])
      assert.throws(() => resolveLink(from, bad), /not HTTPS/);
  });

  it('names platforms as the releases do', () => {
    assert.equal(targetTriple('win32', 'x64'), 'x86_64-pc-windows-msvc');
    assert.equal(targetTriple('darwin', 'arm64'), 'aarch64-apple-darwin');
    assert.throws(() => targetTriple('linux', 'arm'), /not built for linux on arm/);
  });

  it('distinguishes a permission error from a locked file', () => {
    const words = (code: string, platform: NodeJS.Platform) =>
      String(
        explainFileError(Object.assign(new Error(code), { code, syscall: 'rename' }), '/data', platform),
      );
    assert.match(words('EACCES', 'linux'), /no permission to write to \/data/);
    assert.match(words('EPERM', 'linux'), /no permission/);
    assert.match(words('EPERM', 'win32'), /has locked a file in \/data/);
    assert.match(words('EBUSY', 'win32'), /has locked a file/);
  });
});
