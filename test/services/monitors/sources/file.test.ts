import fc from 'fast-check';
import assert from 'node:assert/strict';
import { appendFileSync, copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { MAX_LINE_BYTES } from '../../../../src/services/monitors/sources/line-events';
import { linesOf } from '../../../../src/services/monitors/sources/lines';
import { bodiesOf, contextIn, endWatches, follow } from './fixture';

async function followLog(content?: string | Buffer, more = {}) {
  const context = contextIn();
  const path = join(context.folder, 'logs', 'app.log');
  if (content !== undefined) mkdirSync(dirname(path));
  if (content !== undefined) writeFileSync(path, content);
  const log = await follow({ kind: 'file', path: 'logs/app.log', format: 'lines', ...more }, context);
  return { ...log, path, add: (text: string | Buffer, file = path) => appendFileSync(file, text) };
}

describe('the file source', () => {
  afterEach(endWatches);

  it('begins at the end, and holds a line back until it is whole', async () => {
    const log = await followLog('old\nbeg');
    const bytes = Buffer.from('un\n確認\n');
    log.add(bytes.subarray(0, 5));
    assert.deepEqual(await log.next(), ['begun']);
    log.add(bytes.subarray(5));
    assert.deepEqual(await log.next(), ['確認']);
    assert.deepEqual(await log.next(), []);
  });

  it('wakes for a file whose folder is made later, and reads it whole, with a BOM and CRLF', async () => {
    const log = await followLog();
    await log.watch();
    assert.equal((await log.source.diagnose())[0]!.status, 'warn');
    mkdirSync(dirname(log.path));
    log.add('\ufeffone\r\n\r\n');
    assert.deepEqual(bodiesOf(await log.whenWoken()), ['one']);
    log.add('two\r\n');
    assert.deepEqual(bodiesOf(await log.whenWoken()), ['two']);
  });

  it('filters in any letter case and through colours, and gives equal lines ids of their own', async () => {
    const log = await followLog('', { filter: '^error' });
    log.add('fine\n\x1b[31mERROR\x1b[0m x\nERROR x\nno error\n');
    const events = await log.events();
    assert.deepEqual(bodiesOf(events), ['ERROR x', 'ERROR x']);
    assert.notEqual(events[0]!.id, events[1]!.id);
    assert.deepEqual((await log.source.read(events[0]!.cursor, 9)).events, events.slice(1));
  });

  it('takes titles from JSON Lines, and keeps a line that is not JSON', async () => {
    const log = await followLog('', { format: 'jsonl' });
    log.add('{"level":50,"msg":"Disk full"}\n[1]\n{oops\n');
    const events = await log.events();
    assert.deepEqual(bodiesOf(events), ['{"level":50,"msg":"Disk full"}', '[1]', '{oops']);
    assert.deepEqual(
      events.map(({ title }) => title),
      ['Disk full', '[1]', 'A line that is not JSON'],
    );
  });

  it('cuts a huge line, says so, and goes on behind it', async () => {
    const log = await followLog('');
    log.add(`${'x'.repeat(5_000_000)}\nnext\n`);
    assert.deepEqual(await log.next(), [`${'x'.repeat(MAX_LINE_BYTES)}… (the line was cut here)`, 'next']);
  });

  for (const [content, limit] of [
    ['old\n', 1],
    ['old\n', 9],
    ['', 9],
  ] as const) {
    it(`finishes the files that were rotated meanwhile, from ${content.length} bytes and ${limit} at a time`, async () => {
      const log = await followLog(content);
      log.add('one\ntwo');
      renameSync(log.path, `${log.path}.2`);
      log.add('three\n', `${log.path}.1`);
      log.add('another log\n', join(dirname(log.path), 'app-errors.log'));
      log.add('four\n');
      const got = [];
      for (let reads = 0; reads < 6; reads++) got.push(...(await log.next(limit)));
      assert.deepEqual(got, ['one', 'two', 'three', 'four']);
    });
  }

  it('tells a new file from the old one when both begin alike', async () => {
    const log = await followLog('header\n');
    log.add('one\n');
    renameSync(log.path, `${log.path}.1`);
    log.add('header\ntwo\n');
    assert.deepEqual(await log.next(), ['one', 'header', 'two']);
  });

  it('stays with a rotated file until its writer has moved on', async () => {
    const log = await followLog('old\n');
    const rotated = join(dirname(log.path), 'app-2027-01-31.log');
    renameSync(log.path, rotated);
    log.add('');
    assert.deepEqual(await log.next(), []);
    log.add('late\n', rotated);
    log.add('new\n');
    assert.deepEqual(await log.next(), ['late', 'new']);
  });

  it('finds the rest in the copy when the file is copied and truncated', async () => {
    const log = await followLog('old\n');
    log.add('one\n');
    copyFileSync(log.path, `${log.path}.1`);
    writeFileSync(log.path, 'two, and longer than before\n');
    assert.deepEqual(await log.next(), ['one', 'two, and longer than before']);
  });

  it('starts over after truncation or deletion, but not when an editor saves the file', async () => {
    const log = await followLog('');
    log.add('same\n');
    const [first] = await log.events();
    writeFileSync(log.path, '');
    await log.next();
    log.add('same\n');
    const [second] = await log.events();
    assert.notEqual(second!.id, first!.id);

    writeFileSync(`${log.path}~`, 'same\nsaved\n');
    renameSync(`${log.path}~`, log.path);
    assert.deepEqual(await log.next(), ['saved']);
    rmSync(log.path);
    assert.deepEqual(await log.next(), []);
    log.add('anew\n');
    assert.deepEqual(await log.next(), ['anew']);
  });

  it('names the cause for UTF-16, a folder, and a filter that is wrong or endless', async () => {
    await assert.rejects(
      followLog(Buffer.from('\ufeffhi\n', 'utf16le')),
      /app\.log cannot be read: it is UTF-16/,
    );
    await assert.rejects(followLog('', { path: 'logs' }), /not a regular file/);
    await assert.rejects(followLog('', { filter: '(' }), {
      name: 'InputError',
      message: /Unterminated group/,
    });
    const log = await followLog('', { filter: '^(a+)+$' });
    log.add(`${'a'.repeat(60)}!\n`);
    await assert.rejects(log.next(), /takes too long/);
  });

  it('splits into the same lines wherever the chunks end', async () => {
    const line = fc.string({ unit: fc.constantFrom('a', ' ', 'é', '確', '✅', '😀') });
    const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (texts, size) => {
      const bytes = Buffer.from(texts.map((text) => `${text}\r\n`).join(''));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
      const lines = (await Readable.from(linesOf(Readable.from(chunks), {})).toArray()).flat();
      assert.deepEqual(
        lines.map(({ text }) => text),
        texts,
      );
      assert.equal(lines.at(-1)?.end ?? 0, bytes.length);
    });
    await fc.assert(property, { seed: 5, numRuns: 50 });
  });
});
