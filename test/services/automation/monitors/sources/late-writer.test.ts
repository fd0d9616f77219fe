import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { mock } from 'node:test';
import { createSource } from '../../../../../src/services/automation/monitors/sources/create-source';
import { bodiesOf, endWatches } from './fixture';
import { compress, createFolder, relink } from './log-folder';

/** A log that was rotated to app.log.1, and whose new file has been read. */
async function followRotated({ content = 'old\n', isWatched = false } = {}) {
  const folder = createFolder();
  const { add, move, context, configOf } = folder;
  add('app.log', content);
  const log = await folder.follow('app.log');
  if (isWatched) await log.watch();
  move('app.log', 'app.log.1');
  add('app.log', 'new\n');
  const { events, cursor } = await log.read();
  assert.deepEqual(bodiesOf(events), ['new']);
  return { ...folder, log, cursor, restart: () => createSource(configOf('app.log'), context) };
}

describe('lines that are added to a rotated file', () => {
  afterEach(endWatches);
  afterEach(() => mock.timers.reset());

  for (const content of ['old\n', '']) {
    it(`come once, in a file that was left at ${content.length} bytes`, async () => {
      const { add, log } = await followRotated({ content });
      for (const round of [1, 2]) {
        add('app.log', `new ${round}\n`);
        add('app.log.1', `late ${round}\n`);
        assert.deepEqual([await log.next(), await log.next()], [[`late ${round}`, `new ${round}`], []]);
      }
    });

    it(`are found after compression, in a file that was left at ${content.length} bytes`, async () => {
      const { at, add, log } = await followRotated({ content });
      add('app.log.1', 'late\n');
      compress(at('app.log.1'));
      add('app.log', 'newer\n');
      assert.deepEqual([await log.next(), await log.next()], [['late', 'newer'], []]);
    });
  }

  it('wake the monitor', async () => {
    const { add, log } = await followRotated({ isWatched: true });
    add('app.log.1', 'late\n');
    assert.deepEqual(bodiesOf(await log.whenWoken()), ['late']);
    add('app.log.1', 'later\n');
    assert.deepEqual(bodiesOf(await log.whenWoken()), ['later']);
  });

  it('wait for their ending, unless the writer stays quiet', async () => {
    const { at, add, log } = await followRotated();
    add('app.log.1', 'la');
    assert.deepEqual(await log.next(), []);
    add('app.log.1', 'te\nlast');
    assert.deepEqual(await log.next(), ['late']);
    mock.timers.enable({ apis: ['Date'], now: fs.statSync(at('app.log.1')).mtimeMs + 61_000 });
    assert.deepEqual(await log.next(), ['last']);
  });

  it('keep their ids through a restart, a second rotation and compression', async () => {
    const { at, add, move, cursor, restart } = await followRotated();
    add('app.log.1', 'same\n');
    add('app.log', 'same\n');
    const ids = async () => (await restart().read(cursor, 9)).events.map(({ id }) => id);
    const first = await ids();
    assert.equal(new Set(first).size, 2);
    move('app.log.1', 'app.log.2');
    compress(at('app.log.2'));
    move('app.log', 'app.log.1');
    assert.deepEqual(await ids(), first);
  });

  it('are not skipped by the cursor of a process that had not seen them', async () => {
    const { add, cursor, restart } = await followRotated();
    add('app.log', 'one\n');
    const sent = await restart().read(cursor, 9);
    add('app.log.1', 'late\n');
    const next = restart();
    await next.read(cursor, 9);
    assert.deepEqual(bodiesOf((await next.read(sent.cursor, 9)).events), ['late']);
  });

  it('hide no file that was rotated after theirs', async () => {
    const { add, move, log } = await followRotated();
    move('app.log', 'app.log.2');
    add('app.log.3', 'between\n');
    add('app.log.2', 'late\n');
    add('app.log', 'newest\n');
    assert.deepEqual(await log.next(), ['late', 'between', 'newest']);
  });

  it('come from a writer that never reopens, while the cursor stays small', async () => {
    const { add, move, log } = await followRotated();
    for (let number = 2; number < 40; number++) {
      move('app.log', `app.log.${number}`);
      add('app.log', `new ${number}\n`);
      add('app.log.1', `late ${number}\n`);
      const { events, cursor } = await log.read();
      assert.deepEqual(bodiesOf(events), [`late ${number}`, `new ${number}`]);
      assert.ok(cursor.length < 3500, `${cursor.length} characters`);
    }
  });

  it('come from a file that was rotated before the monitor began, but from no other log or backup', async () => {
    const { add, follow } = createFolder();
    const names = ['app.log.1', 'app-2.log', 'app.2.log', 'app.log.bak'];
    for (const name of names) add(name, `old in ${name}\n`);
    add('app.log', 'old\n');
    add('app.log.20270131', 'old\n');
    const log = await follow('app.log');
    for (const name of [...names, 'app.log.20270131']) add(name, `late in ${name}\n`);
    assert.deepEqual(await log.next(), ['late in app.log.1']);
  });

  it('come from the earlier files of a name with a star', async () => {
    const { add, follow } = createFolder();
    add('app-2027-01-30.log', 'older\n');
    add('app-2027-01-31.log', 'old\n');
    const log = await follow('app-*.log');
    add('app-2027-02-01.log', 'new\n');
    assert.deepEqual(await log.next(), ['new']);
    add('app-2027-01-30.log', 'very late\n');
    add('app-2027-01-31.log', 'late\n');
    assert.deepEqual(await log.next(), ['very late', 'late']);
  });

  for (const late of ['late\n', ''])
    it(`are ${late ? '' : 'not '}reported as lost when the file gains ${late.length} bytes and becomes .xz`, async () => {
      const { at, add, log } = await followRotated();
      if (late) add('app.log.1', late);
      compress(at('app.log.1'), 'xz');
      assert.equal(/app\.log\.1\.xz before they were read/.test((await log.read()).fault ?? ''), late !== '');
    });

  describe('on a system with links', () => {
    before(function () {
      if (process.platform === 'win32') this.skip();
    });

    it('come from the old target of a link, which is not repeated when the link returns', async () => {
      const { at, add, follow } = createFolder();
      add('blue/out.log', 'old\n');
      relink(at('app.log'), at('blue/out.log'));
      const log = await follow('app.log');
      add('green/out.log', 'new\n');
      relink(at('app.log'), at('green/out.log'));
      assert.deepEqual(await log.next(), ['new']);
      add('blue/out.log', 'late\n');
      assert.deepEqual(await log.next(), ['late']);
      relink(at('app.log'), at('blue/out.log'));
      add('blue/out.log', 'back\n');
      assert.deepEqual(await log.next(), ['back']);
    });

    it('come from a file that compression has deleted, which is closed once it stays quiet', async () => {
      const { at, add, move, log } = await followRotated({ isWatched: true });
      const writer = fs.openSync(at('app.log.1'), 'a');
      add('app.log.1', 'before\n');
      compress(at('app.log.1'));
      for (const lines of [['before', 'one'], ['two']]) {
        fs.writeSync(writer, `${lines.at(-1)}\n`);
        assert.deepEqual(await log.next(), lines);
      }
      fs.closeSync(writer);
      mock.timers.enable({ apis: ['Date'], now: Date.now() + 3_600_000 });
      await log.next();
      if (process.platform === 'linux') assert.ok(!openPaths().includes(`${at('app.log.1')} (deleted)`));
      move('app.log', 'app.log.2');
      add('app.log', 'newer\n');
      assert.deepEqual(await log.next(), ['newer']);
    });
  });
});

function openPaths() {
  const links = fs.readdirSync('/proc/self/fd').map((name) => `/proc/self/fd/${name}`);
  return links
    .filter((link) => fs.lstatSync(link, { throwIfNoEntry: false }))
    .map((link) => fs.readlinkSync(link));
}
