import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Peers, type Peer } from '../../../../src/services/platform/peers/peers';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { Leases } from '../../../../src/services/platform/peers/leases';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { poll } from '../../../support/poll';
import { tempDir } from '../../../support/temp';

describe('the database', () => {
  const FIRST = 'CREATE TABLE notes (text TEXT)';
  let path: string;
  beforeEach(() => (path = join(tempDir(), 'test.db')));

  it('keeps its rows through a migration, and through one that fails', () => {
    openDatabase(path, [FIRST]).exec("INSERT INTO notes VALUES ('kept')").close();
    assert.throws(() => openDatabase(path, [FIRST, 'DELETE FROM notes', 'nonsense']), /syntax error/);
    const database = openDatabase(path, [FIRST, 'ALTER TABLE notes ADD extra']);
    assert.deepEqual(database.prepare('SELECT * FROM notes').all(), [{ text: 'kept', extra: null }]);
    database.close();
  });

  it('caches a statement, resets its row shape, and follows a change to its table', () => {
    const [database, other] = [openDatabase(path, [FIRST]), openDatabase(path, [FIRST])];
    const select = () => database.prepare('SELECT * FROM notes');
    database.prepare('INSERT INTO notes VALUES (?)').run('kept');
    assert.equal(select(), select());
    assert.deepEqual(
      [select().pluck().get(), select().get(), select().raw().get(), select().get()],
      ['kept', { text: 'kept' }, ['kept'], { text: 'kept' }],
    );
    other.exec('ALTER TABLE notes ADD extra').close();
    assert.deepEqual(select().get(), { text: 'kept', extra: null });
    database.close();
  });

  it('refuses the format of a newer version', () => {
    openDatabase(path, [FIRST, 'DROP TABLE notes']).close();
    assert.throws(
      () => openDatabase(path, [FIRST]),
      /newer version.*test\.db. It has format 2, and this version reads up to 1/,
    );
  });

  it('returns no row of a write whose commit fails', () => {
    const late =
      'CREATE TABLE a (id PRIMARY KEY); CREATE TABLE b (id REFERENCES a DEFERRABLE INITIALLY DEFERRED)';
    const database = openDatabase(path, [late]);
    assert.throws(() => database.prepare('INSERT INTO b VALUES (1) RETURNING id').get(), /FOREIGN KEY/);
    database.close();
  });

  it('reports a lasting lock, and runs a deferred write once the lock is gone', async () => {
    const [database, other] = [openDatabase(path, [FIRST]), openDatabase(path, [FIRST])];
    const write = () => database.prepare("INSERT INTO notes VALUES ('late')").run();
    database.pragma('busy_timeout = 0');
    other.exec('BEGIN IMMEDIATE');
    assert.throws(write, /Another program keeps .*test\.db locked/);
    database.writeOrDefer(write);
    other.exec('ROLLBACK');
    assert.equal(
      await poll('the write', () => other.prepare('SELECT text FROM notes').pluck().get()),
      'late',
    );
    for (const each of [database, other]) each.close();
  });
});

describe('a lease', () => {
  for (const [place, name] of [
    ['in the data folder', 'run'],
    ['in a folder whose path is too long for a socket', 'r'.repeat(120)],
  ]) {
    it(`goes to one of several contenders, and to another once that one ends, with sockets ${place}`, async () => {
      const folder = tempDir();
      const contenders = ['A', 'B', 'C'].map((label) => {
        const database = openDatabase(join(folder, 'test.db'), MIGRATIONS);
        const peers = new Peers(database, join(folder, name!), label, console);
        return { label, peers, leases: new Leases(database, peers) };
      });
      while (contenders.length > 0) {
        const owners = await Promise.all(
          contenders.map(async ({ leases }) => {
            let other: Peer | undefined;
            await leases.tryAcquire('job', (owner) => (other = owner));
            return other;
          }),
        );
        const [winner] = contenders.splice(owners.indexOf(undefined), 1);
        assert.deepEqual(
          owners.flatMap((owner) => owner?.label ?? []),
          contenders.map(() => winner!.label),
        );
        await winner!.peers.dispose();
      }
    });
  }
});
