// @windows
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from '../../../../scripts/tooling/paths';
import { Storage } from '../../../../src/services/platform/database/storage';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { UnreviewedStore } from '../../../../src/services/review/store/unreviewed-store';
import { otherSpelling, skipWithout } from '../../../support/disk';
import { homeDir } from '../../../support/temp';

const APPROVALS = ['approval_rules', 'approved_setups'];
/** Runs and approvals were always stored by their real path. Attachments and a checkpoint's reflog are only read. */
const UNCHANGED_TABLES = [...APPROVALS, 'runs', 'run_parts', 'outbox', 'peers', 'leases'];

describe('paths that were stored in another spelling', () => {
  let home: string;
  let alias: string;
  let data: DataFolder;
  let storage: Storage;

  beforeEach(() => {
    home = homeDir();
    alias = otherSpelling(home);
    data = new DataFolder({}, home);
  });
  afterEach(() => storage.dispose());

  /** Restores a fixture as if its home folder had been spelled `alias`, and opens it. */
  function open(format: number, extra = '', spelled: (path: string) => string = () => alias): void {
    const dump = readFileSync(join(ROOT, 'test', 'formats', String(format), 'wheelhouse.sql'), 'utf8');
    const sql = (dump + extra).replace(/(["']?)\{\{home\}\}([\w./-]*)/g, (_, quote: string, rest: string) => {
      const path = spelled(rest) + rest.replaceAll('/', sep);
      return quote + (quote === "'" ? path : JSON.stringify(path).slice(1, -1));
    });
    new Sqlite(data.database).exec(`BEGIN; ${sql} COMMIT`).close();
    const log = { info() {}, warn() {}, error() {} };
    storage = new Storage(data, { path: data.snapshots, migrations: [] }, log);
  }

  function columnsWithAlias(): string[] {
    const column = (sql: string) => storage.database.prepare<[], string>(sql).pluck().all();
    const tables = column("SELECT name FROM sqlite_schema WHERE type = 'table'");
    const escaped = JSON.stringify(alias).slice(1, -1);
    return tables
      .filter((table) => !UNCHANGED_TABLES.includes(table))
      .flatMap((table) =>
        column(`SELECT name FROM pragma_table_info('${table}')`)
          .filter((name) =>
            column(`SELECT '' || "${name}" FROM ${table}`).some(
              (text) => text?.includes(alias) || text?.includes(escaped),
            ),
          )
          .map((name) => `${table}.${name}`),
      );
  }

  it('get the canonical one when the released format is upgraded', () => {
    open(1);
    assert.deepEqual(columnsWithAlias(), ['conversations.attachments', 'checkpoints.body']);
    const store = new UnreviewedStore(storage.database);
    const path = join(home, 'notes', 'a.txt');
    const record = store.get(path)!;
    assert.equal(record.folder, join(home, 'notes'));
    assert.equal(store.fileReviews(path).length, 1);
    assert.ok(store.replace(record, undefined));
  });

  it('leave one record for a file that had one in each spelling, the later', () => {
    const body = JSON.stringify({ folder: join(home, 'notes'), path: 'a.txt', conversationId: 'later' });
    open(1, `INSERT INTO unreviewed VALUES ('${join(home, 'notes', 'a.txt')}', '${body}');`);
    const records = new UnreviewedStore(storage.database).all().filter(({ path }) => path === 'a.txt');
    assert.deepEqual(
      records.map(({ conversationId }) => conversationId),
      ['later'],
    );
  });

  it('follow a data folder that was moved', () => {
    open(2);
    assert.ok(
      !columnsWithAlias().some((name) => /\.(home|folder|path)$/.test(name) && !name.startsWith('undecided')),
    );
  });

  it('follow a project that was moved, once an editor opens it', () => {
    open(2, '', (path) => (path.startsWith('/notes') ? alias : home));
    assert.ok(columnsWithAlias().includes('conversations.folder'));
    storage.followMovedFolders([join(alias, 'notes')]);
    assert.deepEqual(columnsWithAlias(), ['attempt_groups.body', 'checkpoints.body']);
  });

  it('follow no link but those in the path that was opened', function () {
    skipWithout(this, 'links');
    open(2, '', () => home);
    const other = homeDir();
    const link = (name: string, target: string): string => {
      symlinkSync(target, join(home, name), 'junction');
      return join(home, name);
    };
    const [replaced, moved] = [link('notes', other), link('code', homeDir())];
    const folders = () => storage.database.prepare('SELECT DISTINCT folder FROM conversations').pluck().all();
    storage.database
      .prepare('UPDATE conversations SET folder = ? WHERE rowid = (SELECT min(rowid) FROM conversations)')
      .run(join(moved, 'sibling'));

    storage.followMovedFolders([join(moved, 'app')]);
    assert.ok(folders().includes(join(realpathSync.native(moved), 'sibling')));
    assert.ok(folders().includes(replaced) && !folders().includes(other));
  });

  it('pass no approval to the project that a link in its place leads to', () => {
    open(2, '', (path) => (path.startsWith('/notes') ? alias : home));
    const approvals = () =>
      APPROVALS.map((table) => storage.database.prepare(`SELECT * FROM ${table}`).all());
    const before = approvals();
    assert.equal(before.flat().length, 2);
    storage.followMovedFolders([join(alias, 'notes')]);
    assert.deepEqual(approvals(), before);
  });
});
