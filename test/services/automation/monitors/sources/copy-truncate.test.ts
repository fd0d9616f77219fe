import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { mock } from 'node:test';
import { createSource } from '../../../../../src/services/automation/monitors/sources/create-source';
import { LogFile } from '../../../../../src/services/automation/monitors/sources/file/log-file';
import { bodiesOf } from './fixture';
import { compress, createFolder } from './log-folder';

function createLog(start: string) {
  const folder = createFolder();
  const { at, add, touch } = folder;
  add('app.log', start);
  return {
    ...folder,
    write: (line: string) => add('app.log', `${line}\n`),
    copy: (to = 'app.log.1') => add(to, fs.readFileSync(at('app.log'), 'utf8')),
    truncate(next = '') {
      fs.writeFileSync(at('app.log'), next);
      touch('app.log');
    },
    /** Sets the times as if the log's last line were written in the clock tick in which the copy ended. */
    shareTick() {
      const { atime, mtime } = fs.statSync(at('app.log'));
      fs.utimesSync(at('app.log.1'), atime, mtime);
    },
  };
}

/** Calls `act` each time before the reader takes a checkpoint in a file. */
function beforeEachCheckpoint(act: (count: number) => void) {
  const checkpointAt = Reflect.get(LogFile.prototype, 'checkpointAt');
  let count = 0;
  mock.method(
    LogFile.prototype,
    'checkpointAt',
    function (this: LogFile, ...args: Parameters<typeof checkpointAt>) {
      act(count++);
      return checkpointAt.apply(this, args);
    },
  );
}

describe('a log file that is copied and truncated', () => {
  afterEach(() => mock.restoreAll());

  it('gives each line once, at whichever moment of a read that happens', async () => {
    for (let moment = 0; ; moment++) {
      const { write, copy, truncate, follow } = createLog('old\n');
      const log = await follow('app.log');
      write('one');
      assert.deepEqual(await log.next(), ['one']);
      write('two');
      let isRotated = false;
      beforeEachCheckpoint((count) => {
        if (count !== moment) return;
        copy();
        truncate('three\n');
        isRotated = true;
      });
      const lines = await log.next();
      mock.restoreAll();
      if (!isRotated) return assert.ok(moment > 1);
      assert.deepEqual([...lines, ...(await log.next())], ['two', 'three'], `at moment ${moment}`);
    }
  });

  it('finishes a read when it is rewritten all the time', async () => {
    const { truncate, follow } = createLog('old\n');
    const log = await follow('app.log');
    beforeEachCheckpoint((count) => {
      assert.ok(count < 200, 'The read does not end.');
      truncate(`${count}\n`);
    });
    await log.next();
    mock.restoreAll();
    truncate('last\n');
    assert.deepEqual(await log.next(), ['last']);
  });

  describe('with a line that is written after the copy in the same tick', () => {
    for (const kilobytes of [0, 300])
      for (const isCompressed of [false, true])
        it(`repeats nothing of a ${isCompressed ? 'compressed' : 'plain'} copy with ${kilobytes} KB of old lines`, async () => {
          const { at, write, copy, truncate, shareTick, configOf, context } = createLog(
            `${'#'.repeat(1023)}\n`.repeat(kilobytes),
          );
          // A new source for each read, so that only the cursor can know the copy.
          const open = () => createSource(configOf('app.log'), context);
          let cursor = await open().firstCursor();
          async function next() {
            const page = await open().read(cursor, 1000);
            cursor = page.cursor;
            return bodiesOf(page.events);
          }
          write('one');
          assert.deepEqual(await next(), ['one']);
          copy();
          write('two');
          shareTick();
          assert.deepEqual(await next(), ['two']);
          truncate('three\n');
          if (isCompressed) compress(at('app.log.1'));
          assert.deepEqual([await next(), await next()], [['three'], []]);
        });

    it('still gives a shorter file that begins alike', async () => {
      const { write, copy, truncate, shareTick, follow } = createLog('header\n');
      const log = await follow('app.log');
      copy();
      write('a long line');
      shareTick();
      assert.deepEqual(await log.next(), ['a long line']);
      truncate('header\ntwo\n');
      copy('app.log.2');
      truncate();
      assert.deepEqual(await log.next(), ['header', 'two']);
    });

    it('still gives the lines of the copy that were not reached', async () => {
      const { write, copy, truncate, shareTick, configOf, context } = createLog('');
      const open = () => createSource(configOf('app.log'), context);
      write('old');
      const start = await open().firstCursor();
      write('one');
      write('two');
      copy();
      write('in neither file');
      shareTick();
      const { cursor } = await open().read(start, 1);
      truncate('old\none\nthree\n');
      assert.deepEqual(bodiesOf((await open().read(cursor, 9)).events), ['two', 'old', 'one', 'three']);
    });
  });
});
