import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import { codexMonitorStateFile } from '../../../../../src/services/automation/monitors/sources/agmsg/codex-monitor-cursor';
import { createAgmsg, LAYOUTS, type Agmsg } from '../../../../support/agmsg';
import { writeFiles } from '../../../../support/codex-fixture';
import { tempDir } from '../../../../support/temp';
import { bodiesOf, contextIn, endWatches, follow } from './fixture';

const SALLY = { kind: 'agmsg', team: 'dev', name: 'sally' } as const;
const followInbox = ({ home }: Pick<Agmsg, 'home'>, more = {}, env = {}) =>
  follow({ ...SALLY, ...more }, contextIn(home, env));
const unreadIn = async (agmsg: Agmsg, more = {}, env = {}) => (await followInbox(agmsg, more, env)).next();

describe('the agmsg source', () => {
  afterEach(endWatches);

  for (const layout of LAYOUTS) {
    describe(`in the ${layout} layout`, () => {
      it('gives the recipient’s unread mail once, in order, and leaves the store as it is', async () => {
        const agmsg = createAgmsg(layout);
        const awkward = 'it\'s "here":\n\tC:\\new\\temp 確認 ✅';
        agmsg.send('seen', { read: true });
        agmsg.send('for bob', { to: 'bob' });
        agmsg.send('for ops', { team: 'ops' });
        agmsg.sendAll([awkward, 'same', 'same']);
        const before = readFileSync(agmsg.database);
        const inbox = await followInbox(agmsg);

        const events = [...(await inbox.events(2)), ...(await inbox.events(2))];
        await inbox.source.acknowledge!(events);

        assert.deepEqual(bodiesOf(events), [awkward, 'same', 'same']);
        assert.equal(new Set(events.map(({ id }) => id)).size, 3);
        assert.equal(events[0]!.metadata!.sender, 'bob');
        assert.deepEqual((await inbox.source.read(events[0]!.cursor, 9)).events, events.slice(1));
        assert.deepEqual(await inbox.next(), []);
        assert.deepEqual(readFileSync(agmsg.database), before);
      });

      it('marks only delivered mail as read, when asked to', async () => {
        const agmsg = createAgmsg(layout);
        agmsg.sendAll(['one', 'two']);
        const inbox = await followInbox(agmsg, { markRead: true });
        const events = await inbox.events(1);
        await inbox.source.acknowledge!(events);
        await inbox.source.acknowledge!(events);

        assert.deepEqual(await unreadIn(agmsg), ['two']);
        if (layout === 'jsonl') return;
        const read = 'SELECT body FROM messages WHERE read_at NOT NULL';
        assert.deepEqual(
          agmsg.sql((store) => store.prepare(read).pluck().all()),
          ['one'],
        );
      });

      it('wakes for a store that appears, and for one that replaces it', async () => {
        const home = tempDir();
        const inbox = await followInbox({ home });
        await assert.rejects(inbox.next(), /There is no agmsg store at .*messages\.db/);
        await inbox.watch();
        const agmsg = createAgmsg(layout, home);
        agmsg.sendAll(['old 1', 'old 2']);
        const old = await inbox.whenWoken(2);

        rmSync(agmsg.root, { recursive: true });
        createAgmsg(layout, home).sendAll(['new 1', 'new 2', 'new 3']);
        const fresh = await inbox.whenWoken(3);
        assert.deepEqual(bodiesOf(fresh), ['new 1', 'new 2', 'new 3']);
        assert.notEqual(fresh[0]!.id, old[0]!.id);
        await (
          await followInbox(agmsg, { markRead: true })
        ).source.acknowledge!(old);
        assert.equal((await unreadIn(agmsg)).length, 3, 'mail of the old store marks none in the new');
        agmsg.send('later');
        assert.deepEqual(bodiesOf(await inbox.whenWoken()), ['later']);
      });
    });
  }

  it('loses and repeats nothing among old and new writers, whatever their clocks and the batch size', async () => {
    const mail = fc.record({
      rowOnly: fc.boolean(),
      read: fc.boolean(),
      to: fc.constantFrom('sally', 'sally', 'bob'),
      at: fc.constantFrom('2027-01-01T00:00:01Z', '2027-01-01T00:00:02Z', '2027-01-01T00:00:03Z'),
    });
    const steps = fc.array(fc.oneof(mail, mail, fc.integer({ min: 1, max: 3 })), {
      minLength: 8,
      maxLength: 16,
    });
    const agmsg = createAgmsg();
    const property = fc.asyncProperty(steps, async (all) => {
      agmsg.sql((store) => store.exec('DELETE FROM messages; DELETE FROM events'));
      const inbox = await followInbox(agmsg);
      const [sent, got]: [string[], string[]] = [[], []];
      for (const [index, step] of all.entries()) {
        if (typeof step === 'number') got.push(...(await inbox.next(step)));
        else agmsg.send(String(index), step);
        if (typeof step !== 'number' && step.to === 'sally' && !step.read) sent.push(String(index));
      }
      assert.deepEqual([...got, ...(await inbox.next())].sort(), sent.sort());
    });
    await fc.assert(property, { seed: 5, numRuns: 15 });
  });

  it('uses agmsg’s events and cursor instead of read_at, and puts old rows first within a second', async () => {
    const agmsg = createAgmsg();
    const at = '2027-01-01T00:00:00Z';
    agmsg.sendAll(['behind the cursor', 'read_at alone'], { at });
    agmsg.send('old writer', { at, rowOnly: true });
    agmsg.sql((store) =>
      store.exec(
        `INSERT INTO read_cursors VALUES ('dev', 'sally', 1); UPDATE messages SET read_at = 'x' WHERE id = 2`,
      ),
    );
    assert.deepEqual(await unreadIn(agmsg), ['old writer', 'read_at alone']);
  });

  it('repeats nothing after an upgrade, a move to the team’s own store, or the deletion of old rows', async () => {
    const agmsg = createAgmsg('messages');
    agmsg.sendAll(['one', 'two']);
    const inbox = await followInbox(agmsg);
    await inbox.next();
    agmsg.upgrade();
    agmsg.send('three');
    agmsg.send('for ops', { team: 'ops' });
    assert.deepEqual(await inbox.next(), ['three']);

    agmsg.send('four');
    agmsg.sql((store) => store.exec(`DELETE FROM messages WHERE team = 'ops' OR body = 'three'`));
    mkdirSync(join(agmsg.root, 'db', 'teams', 'dev'), { recursive: true });
    renameSync(agmsg.database, join(agmsg.root, 'db', 'teams', 'dev', 'messages.db'));
    writeFiles(agmsg.root, { 'teams/dev/config.json': '\ufeff{"drivers": {"partition": "per-team"}}\r\n' });
    assert.deepEqual(await inbox.next(), ['four']);
  });

  it('follows a JSON Lines log through compaction, pulled mail, damage and a half-written line', async () => {
    const agmsg = createAgmsg('jsonl');
    agmsg.send('for bob', { to: 'bob', read: true });
    agmsg.sendAll(['behind the cursor', 'one']);
    writeFiles(dirname(agmsg.database), { 'read-cursors.tsv': 'dev\tsally\t2\r\n' });
    const inbox = await followInbox(agmsg);
    assert.deepEqual(await inbox.next(), ['one']);

    const sent = (body: string) => ({ type: 'message_sent', id: body, team: 'dev', to: 'sally', body });
    const messages = ['imported', 'refused'].map((status) => ({ status, local_event: sent(status) }));
    const compacted = readFileSync(agmsg.database, 'utf8').replace(/.*message_read.*\n/, '');
    const pull = JSON.stringify({ type: 'sync_pull_commit', messages });
    writeFileSync(agmsg.database, `${compacted}{damaged\n${pull}\n${JSON.stringify(sent('last'))}`);
    assert.deepEqual(await inbox.next(), ['imported']);
    appendFileSync(agmsg.database, '\n');
    assert.deepEqual(await inbox.next(), ['last']);
  });

  it('finds the store by agmsg’s variables, or by its path without a roster', async () => {
    const [agmsg, elsewhere] = [createAgmsg(), createAgmsg('jsonl')];
    agmsg.send('at home');
    elsewhere.send('elsewhere');
    const AGMSG_STORAGE_PATH = dirname(elsewhere.database);
    const AGMSG_CONFIG = join(elsewhere.home, '.agents', 'agmsg', 'config.json');

    for (const driver of [{ AGMSG_STORAGE_DRIVER: 'jsonl' }, { AGMSG_CONFIG }])
      assert.deepEqual(await unreadIn(agmsg, {}, { AGMSG_STORAGE_PATH, ...driver }), ['elsewhere']);
    assert.deepEqual(await (await follow(agmsg.source)).next(), ['at home']);
    await assert.rejects(unreadIn(agmsg, {}, { AGMSG_STORAGE_DRIVER: 'redis' }), /storage driver "redis"/);
    await assert.rejects(unreadIn(agmsg, { team: '../dev' }), { name: 'InputError' });
  });

  for (const layout of ['messages', 'events'] as const) {
    it(`starts after what codex-monitor delivered, in the ${layout} layout`, async () => {
      const agmsg = createAgmsg(layout);
      agmsg.sendAll(['one', 'two', 'three', 'four']);
      const state = codexMonitorStateFile({ env: {}, userHome: agmsg.home });
      const delivered = (id: number) =>
        writeFiles(dirname(state), {
          'state.json': JSON.stringify({ delivered: { 'agmsg:dev:sally': id } }),
        });

      delivered(2);
      const inbox = await followInbox(agmsg);
      assert.deepEqual(
        [await inbox.next(1), await inbox.next(), await inbox.next()],
        [['three'], ['four'], []],
      );
      delivered(99);
      assert.equal((await unreadIn(agmsg)).length, 4, 'a cursor from another store is ignored');
    });
  }

  it('waits for a lock without blocking the process', async () => {
    const agmsg = createAgmsg('per-team');
    agmsg.send('one');
    const inbox = await followInbox(agmsg);
    const writer = new Sqlite(agmsg.database).exec('BEGIN EXCLUSIVE');
    const pendingRead = inbox.next();
    // A read that blocked would never let this process unlock.
    await nextTick();
    writer.close();
    assert.deepEqual(await pendingRead, ['one']);
  });

  it('checks again for a commit that is visible only after the file has changed', async () => {
    const agmsg = createAgmsg();
    const inbox = await followInbox(agmsg);
    await inbox.watch();
    agmsg.send('one');
    let wakes = 0;
    await inbox.until(() => ++wakes === 3);
    assert.deepEqual(await inbox.next(), ['one']);
  });

  it('says what is wrong with a name or a store', async () => {
    const agmsg = createAgmsg();
    writeFileSync(agmsg.database, 'not a database, but long enough to be taken for one');
    const findings = await (await followInbox(agmsg, { name: 'Sally' })).source.diagnose();
    assert.match(findings[0]!.message, /no member Sally\. Its members: sally, bob/);
    assert.match(findings[1]!.message, /messages\.db cannot be read: file is not a database/);
  });
});
