// @windows
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join, parse } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { diskHas, skipWithout } from '../../support/disk';
import { tempDir } from '../../support/temp';
import { inOtherProcess, writeTree, waitForClockTick, useSnapshots } from './fixture';

const manyFiles = (count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`d${index % 40}/f${index}`, `file ${index}`]),
  );

describe('taking snapshots', () => {
  const open = useSnapshots();
  const snapshots = open();

  it('notices an edit that keeps size and modification time, however soon it comes', async () => {
    const folder = tempDir();
    // Without change times, only a time within the present tick of the clock gives reason to read the file again.
    const time = (): number => (diskHas('changeTimes') ? 1000 : Math.floor(Date.now() / 1000));
    const write = (text: string): void =>
      fs.utimesSync(join(writeTree({ a: text }, folder), 'a'), time(), time());
    write('00');
    await waitForClockTick();
    for (let round = 10; round < 30; round++) {
      assert.deepEqual((await snapshots.turn(folder, () => write(String(round)))).changed, ['a']);
    }
  });

  it('notices a rename, for which some disks leave the folder’s times alone', async () => {
    const folder = writeTree({ 'notes/a': 'mine' });
    for (const path of ['notes', 'notes/a']) fs.utimesSync(join(folder, path), 1e9, 1e9);
    await waitForClockTick();
    const rename = (): void => fs.renameSync(join(folder, 'notes/a'), join(folder, 'notes/b'));
    assert.deepEqual((await snapshots.turn(folder, rename)).changed, ['notes/a', 'notes/b']);
  });

  it('sees additions, removals and modes beside files that it has cached', async () => {
    const folder = writeTree({ 'a/b/1': 'one', 'a/b/2': 'two', 'a/b/3': 'three', 'c/4': 'four' });
    await waitForClockTick();
    await snapshots.snap(folder);
    fs.rmSync(join(folder, 'a/b/1'));
    fs.chmodSync(join(folder, 'c/4'), 0o444);
    const cached = await snapshots.snap(writeTree({ 'a/b/25': 'new' }, folder));
    assert.deepEqual(cached, await open().snap(folder));
  });

  it('gives equal trees one fingerprint, wherever and whenever they were made', async () => {
    assert.deepEqual(
      await snapshots.snap(writeTree({ a: '1', 'b/c': '2' })),
      await snapshots.snap(writeTree({ 'b/c': '2', a: '1' })),
    );
  });

  it('stores a link without following it, and writes nothing', async function () {
    skipWithout(this, 'links');
    const [folder, outside] = [tempDir(), writeTree({ secret: '', rules: '*' })];
    fs.symlinkSync(outside, join(folder, 'link'));
    fs.symlinkSync(join(outside, 'rules'), join(folder, '.gitignore'));
    const { ctimeMs } = fs.statSync(folder);
    const contents = await snapshots.contents(await snapshots.snap(folder));
    assert.deepEqual(contents, { link: outside, '.gitignore': join(outside, 'rules') });
    assert.equal(fs.statSync(folder).ctimeMs, ctimeMs);
  });

  it('reports a file that crosses the size limit, or changes beyond it, as an omission', async () => {
    const small = open({ fileBytes: 4 });
    const folder = writeTree({ a: '1234' });
    for (const text of ['12345', '123456', '1']) {
      assert.deepEqual(await small.turn(folder, () => writeTree({ a: text }, folder)), {
        changed: [],
        omitted: ['a: tooLarge'],
      });
    }
    writeTree({ a: '12345' }, folder);
    assert.deepEqual(await small.turn(folder, () => writeTree({ b: '' }, folder)), {
      changed: ['b'],
      omitted: [],
    });
  });

  it('reports pipes and names that are not Unicode as omissions', async function () {
    if (process.platform !== 'linux') this.skip();
    skipWithout(this, 'pipes');
    const folder = tempDir();
    const invalid = (start: string): Buffer =>
      Buffer.concat([Buffer.from(join(folder, start)), Buffer.of(0xff)]);
    const turn = await snapshots.turn(folder, () => {
      execFileSync('mkfifo', [join(folder, '.gitignore')]);
      fs.writeFileSync(invalid('a'), '');
      fs.mkdirSync(invalid('b'));
    });
    assert.deepEqual(turn, {
      changed: [],
      omitted: ['.gitignore: special', 'a\uFFFD: special', 'b\uFFFD: special'],
    });
    await snapshots.snap(folder);
  });

  it('reports unreadable paths as omissions, not as deleted', async function () {
    if (process.getuid?.() === 0) this.skip();
    skipWithout(this, 'modes');
    const folder = writeTree({ file: '', 'folder/a': '' });
    const chmod = (mode: number): void =>
      ['file', 'folder'].forEach((name) => fs.chmodSync(join(folder, name), mode));
    const turn = await snapshots.turn(folder, () => chmod(0)).finally(() => chmod(0o700));
    assert.deepEqual(turn, { changed: [], omitted: ['file: unreadable', 'folder: unreadable'] });
  });

  it('refuses a home folder and a root, and fails for a folder that is missing', async () => {
    assert.deepEqual(await snapshots.take(process.env.HOME!), { limit: 'a home folder' });
    assert.deepEqual(await snapshots.take(parse(tempDir()).root), { limit: 'the root of a file system' });
    await assert.rejects(snapshots.take(join(tempDir(), 'missing')), /ENOENT/);
  });

  it('stores nothing of a folder that exceeds a limit, and caches that result', async () => {
    const small = open({ fileCount: 2, folderBytes: 100_000 });
    const size = await small.size();
    const many = writeTree({ a: '', b: '', c: '' });
    assert.deepEqual(await small.take(many), { limit: 'more than 2 files' });
    const noise = () => crypto.getRandomValues(new Uint8Array(60_000));
    assert.deepEqual(await small.take(writeTree({ a: noise(), b: noise() })), {
      limit: 'more than 100,000 bytes',
    });
    assert.equal(await small.size(), size);
    fs.rmSync(join(many, 'c'));
    assert.ok('limit' in (await small.take(many)));
  });

  it('scans again once the cached over-limit result has expired', async () => {
    const small = open({ fileCount: 2, overLimitCacheMs: 0 });
    const folder = writeTree({ a: '', b: '', c: '' });
    assert.ok('limit' in (await small.take(folder)));
    await small.snap(writeTree({ '.gitignore': 'a\nb\n' }, folder));
  });

  it('survives files that vanish and change during the scan', async () => {
    const folder = tempDir();
    let scanning = true;
    const scans = (async () => {
      for (let round = 0; round < 40; round++) await snapshots.snap(folder);
    })().finally(() => (scanning = false));
    for (let round = 0; scanning; round++) {
      try {
        fs.rmSync(join(folder, 'x'), { recursive: true, force: true });
        writeTree(round % 3 ? { 'x/a': 'a'.repeat(round), 'x/y/b': '' } : { x: 'file' }, folder);
      } catch (error) {
        // On Windows and FUSE, a removed file or folder stays in place for as long as the scan has it open.
        assert.match(String(error), /EEXIST|ENOENT|ENOTEMPTY|EPERM|EBUSY/);
      }
      await setImmediate();
    }
    await scans;
    await waitForClockTick();
    assert.deepEqual(await snapshots.snap(folder), await open().snap(folder));
  });

  it('gives the same snapshot across calls, threads and processes that start on one new database', async () => {
    const files = manyFiles(2500);
    const folder = writeTree(files);
    const fresh = open();
    const [output, first, second] = await Promise.all([
      inOtherProcess(fresh.databasePath, 'take', folder),
      fresh.snap(folder),
      fresh.snap(folder),
      fresh.size(),
    ]);
    assert.deepEqual([JSON.parse(output).snapshot, second], [first, first]);
    assert.deepEqual(await fresh.contents(first), files);
  });

  it('replaces a worker that dies, and repeats its call', async () => {
    const started = once(process, 'worker');
    const taken = open().snap(writeTree({ a: '' }));
    const [worker] = (await started) as [Worker];
    await worker.terminate();
    await taken;
  });

  it('finishes the calls under way when disposed, and refuses later ones', async () => {
    const closing = open();
    await Promise.all([closing.snap(writeTree({ a: '' })), closing.dispose()]);
    await assert.rejects(closing.size(), /closed/);
  });
});
