import assert from 'node:assert/strict';
import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { archiveOf, fileWith, tinyPackage, type Entry } from '../../../support/codex-packages';
import { tempDir } from '../../../support/temp';
import { bulkyPackage, createMachine, job, type Machine } from './fixture';

describe('installing Codex from a file', () => {
  let m: Machine;
  before(async () => {
    m = await createMachine();
    await m.install('1.0.0');
    m.releases.requests.length = 0;
  });
  after(() => m.close());

  const install = (archive: string, metadata?: string) =>
    m.installer.importFile(job(), { archive, metadata });
  const withEntries = (...extra: Entry[]) => tinyPackage('2.0.0', { extra });
  const link = (path: string, linkpath: string): Entry => ({ path, linkpath, type: 'SymbolicLink' });
  const altered = (change: (bytes: Buffer) => Buffer) =>
    fileWith(change(readFileSync(bulkyPackage('2.0.0'))));
  const outside = join(tempDir(), 'written');

  function oversized() {
    const file = fileWith('');
    truncateSync(file, 2 ** 29 + 1);
    return file;
  }

  const refusals: [string, () => string, RegExp][] = [
    ['an older version', () => tinyPackage('0.200.0'), /older than the installed 1\.0\.0/],
    ['a version that is too old', () => tinyPackage('0.100.0'), /too old/],
    [
      'another platform',
      () => tinyPackage('2.0.0', { manifest: { target: 'riscv' } }),
      /is for riscv\. This machine needs/,
    ],
    [
      'a later layout',
      () => tinyPackage('2.0.0', { manifest: { layoutVersion: 2 } }),
      /needs a newer Wheelhouse/,
    ],
    ['a version that is a path', () => tinyPackage('../2.0.0'), /no valid codex-package\.json/],
    ['the program alone', () => archiveOf([{ path: 'codex', content: 'x' }]), /not a complete Codex package/],
    ['no program', () => tinyPackage('2.0.0', { program: false }), /has no bin\/codex/],
    ['a program that fails', () => tinyPackage('2.0.0', { program: 'exit 1' }), /does not run here/],
    [
      'a program of another version',
      () => tinyPackage('2.0.0', { program: 'echo codex-cli 3.0.0' }),
      /its program is 3\.0\.0/,
    ],
    ['half an archive', () => altered((bytes) => bytes.subarray(0, 150_000)), /cannot be unpacked/],
    ['an archive without its end', () => altered((bytes) => bytes.subarray(0, -4)), /cannot be unpacked/],
    ['changed bytes', () => altered((bytes) => bytes.fill(0, 150_000, 150_010)), /cannot be unpacked/],
    ['a web page', () => fileWith('<html>'), /cannot be unpacked/],
    ['an empty file', () => fileWith(''), /cannot be unpacked/],
    ['compressed text', () => fileWith(gzipSync('text '.repeat(500))), /cannot be unpacked/],
    ['a path that climbs out', () => withEntries({ path: 'bin/../../x' }), /leads outside/],
    ['a path that climbs out on Windows', () => withEntries({ path: '..\\x' }), /leads outside/],
    ['an absolute path', () => withEntries({ path: outside }), /leads outside/],
    ['a drive letter', () => withEntries({ path: 'C:x' }), /leads outside/],
    ['a link to an absolute path', () => withEntries(link('out', outside)), /does not stay inside/],
    ['a link that climbs out', () => withEntries(link('bin/out', '../..')), /does not stay inside/],
    [
      'links that climb out together',
      () => withEntries(link('out', 'here/..'), link('here', '.')),
      /does not stay inside/,
    ],
    [
      'a file written through a link',
      () => withEntries(link('in', 'bin'), { path: 'in/x' }),
      /cannot be unpacked/,
    ],
    [
      'a hard link to the outside',
      () => withEntries({ path: 'x', type: 'Link', linkpath: '../x' }),
      /does not stay inside/,
    ],
    ['a device', () => withEntries({ path: 'x', type: 'CharacterDevice' }), /not a file or a folder/],
    ['too much content', () => withEntries({ path: 'x', size: 2 ** 31 }), /more than 2 GiB/],
    ['too large a file', oversized, /larger than the limit of 512 MiB/],
    ['a folder', () => tempDir(), /is not a file/],
    ['a missing file', () => outside, /does not exist/],
  ];
  for (const [name, make, message] of refusals)
    it(`refuses ${name}`, async () => {
      await assert.rejects(install(make()), { name: 'InputError', message });
      assert.deepEqual(m.namesIn('versions'), ['1.0.0']);
      assert.deepEqual(m.namesIn('staging'), []);
      assert.equal(m.record()?.active, '1.0.0');
      assert.ok(!existsSync(outside));
    });

  it('refuses metadata that does not match', async () => {
    const archive = tinyPackage('2.0.0');
    const metadata = (version: string) => fileWith(JSON.stringify(m.releases.metadata(version)));
    await assert.rejects(install(archive, metadata('1.0.0')), /does not match the metadata/);
    await m.releases.publish('2.1.0', archive);
    await assert.rejects(
      install(archive, metadata('2.1.0')),
      /holds Codex 2\.0\.0, but the release is 2\.1\.0/,
    );
    await assert.rejects(install(archive, archive), /is not the JSON/);
  });

  it('installs by content, offline, and leaves the original alone', async () => {
    const archive = withEntries(link('tools/codex', '../bin/codex'));
    const before = readFileSync(archive);
    await m.releases.publish('2.0.0', archive);
    const saved = `\ufeff${JSON.stringify(m.releases.metadata('2.0.0'), undefined, 2).replaceAll('\n', '\r\n')}`;
    for (const metadata of [undefined, fileWith(saved)])
      assert.equal(await install(archive, metadata), '2.0.0');
    assert.equal(await m.start(), '2.0.0');
    assert.deepEqual(readFileSync(archive), before);
    assert.deepEqual(m.releases.requests, []);
  });
});
