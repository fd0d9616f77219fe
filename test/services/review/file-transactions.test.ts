// @windows
import assert from 'node:assert/strict';
import {
  chmodSync,
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../src/services/platform/database/migrations';
import { Leases } from '../../../src/services/platform/peers/leases';
import { Peers } from '../../../src/services/platform/peers/peers';
import { UserEdits } from '../../../src/services/review/checkpoints/user-edits';
import { ContentStore } from '../../../src/services/review/files/content';
import { readContent } from '../../../src/services/review/files/folder-view';
import { CheckpointStore } from '../../../src/services/review/store/checkpoint-store';
import { UndoStore } from '../../../src/services/review/store/undo-store';
import { FileTransactions } from '../../../src/services/review/write/file-transactions';
import {
  revertRequests,
  undoRequests,
  type WriteRequest,
} from '../../../src/services/review/write/plan-changes';
import { changeCase, diskHas, otherSpelling } from '../../support/disk';
import { poll } from '../../support/poll';
import { homeDir, tempDir } from '../../support/temp';
import { useSnapshots, writeTree } from '../snapshots/fixture';
import { beforeEachWrite } from './before-each-write';
import { dump } from './dump';

/** libuv's flag for opening a file that no other handle may then read. */
const EXCLUSIVE = 0x10000000;
const NO_BUFFERS = { read: async () => undefined, replace: async () => {} };

describe('the writes of an undo', () => {
  const snapshots = useSnapshots()();
  let closing: (() => unknown)[];
  let home: string;
  let root: string;
  let window: ReturnType<typeof openWindow>;
  const at = (path: string) => join(root, path);

  function openWindow(label: string) {
    const database = openDatabase(join(home, 'wheelhouse.db'), MIGRATIONS);
    const peers = new Peers(database, home, label, console);
    const contents = new ContentStore(snapshots);
    const edits = new UserEdits(database, new CheckpointStore(database), contents);
    const [store, leases] = [new UndoStore(database), new Leases(database, peers)];
    closing.push(() => peers.dispose().then(() => database.close()));
    return {
      contents,
      store,
      transactions: new FileTransactions(store, contents, NO_BUFFERS, edits, leases, console),
    };
  }

  /** The requests that undo `edit`. */
  async function turn(edit: () => void): Promise<WriteRequest[]> {
    const start = await snapshots.snap(root);
    edit();
    return undoRequests((await snapshots.compare(start, await snapshots.snap(root, start))).changes);
  }

  const run = (requests: WriteRequest[], folder = root, { transactions } = window) =>
    transactions.run({ folder, requests, commit() {} });

  /** Returns the requests that revert the write. */
  async function write(requests: WriteRequest[]): Promise<WriteRequest[]> {
    const result = await run(requests);
    assert.ok('written' in result, JSON.stringify(result));
    return revertRequests(result.written);
  }

  async function assertUndoesAndRedoes(edit: () => void): Promise<void> {
    const before = dump(root);
    const undo = await turn(edit);
    const after = dump(root);
    const redo = await write(undo);
    assert.deepEqual(dump(root), before);
    await write(redo);
    assert.deepEqual(dump(root), after);
  }

  beforeEach(() => {
    [closing, home, root] = [[], homeDir(), tempDir()];
    window = openWindow('First');
  });
  afterEach(() => Promise.all(closing.map((close) => close())));

  it('replace and restore read-only files', async () => {
    writeTree({ edited: 'old', removed: 'old', locked: 'old' }, root);
    for (const name of ['edited', 'removed']) chmodSync(at(name), 0o444);
    await assertUndoesAndRedoes(() => {
      for (const name of ['edited', 'removed']) rmSync(at(name));
      writeTree({ edited: 'new', added: 'new' }, root);
      for (const name of ['edited', 'added', 'locked']) chmodSync(at(name), 0o444);
    });
  });

  it('can be reverted and rolled back where the disk keeps other permissions than were asked for', async () => {
    const after = await window.contents.store({ kind: 'file', bytes: Buffer.from('new\n'), mode: 0o640 });
    const requests = ['a', 'b'].map((path) => ({ path, after }));
    await write(await write(requests));
    assert.deepEqual(dump(root), {});

    let left = 1;
    beforeEachWrite(window.contents, () => left-- === 0 && assert.fail('Disk full'));
    await assert.rejects(run(requests), /Nothing was changed\. Disk full/);
    assert.deepEqual(dump(root), {});
  });

  it('exclude those of a window that spells the folder otherwise', async () => {
    const undo = await turn(() => writeTree({ a: 'new' }, root));
    const second = openWindow('Second');
    const store = window.contents.store.bind(window.contents);
    let refused = '';
    window.contents.store = async (...args) => {
      await run(undo, otherSpelling(root), second).catch((error: Error) => (refused = error.message));
      return store(...args);
    };
    await write(undo);
    assert.match(refused, /The window “First” is changing these files/);
  });

  describe('after a rename that changed only the case', () => {
    const FILES = { 'src/a.js': 'a\n', 'src/lib/b.js': 'b\n', 'read.me': 'c\n' };
    const IGNORED = { '.gitignore': '*.env\n', 'src/key.env': 'secret', 'src/lib/key.env': 'secret' };
    const renameAll = () => {
      changeCase(at('read.me'), at('READ.ME'));
      changeCase(at('src/lib'), at('src/LIB'));
      changeCase(at('src'), at('Src'));
      writeFileSync(at('Src/a.js'), 'edited\n');
    };

    it('give files and folders their names back', async () => {
      writeTree(FILES, root);
      await assertUndoesAndRedoes(renameAll);
    });

    it('take ignored files along, where the disk ignores case', async function () {
      if (diskHas('caseSensitivity')) this.skip();
      writeTree({ ...FILES, ...IGNORED }, root);
      await assertUndoesAndRedoes(renameAll);
    });

    it('move back an ignored file that was recorded as deleted, and ask if it was edited since', async function () {
      if (diskHas('caseSensitivity')) this.skip();
      const before = dump(writeTree({ ...FILES, ...IGNORED }, root));
      const after = await window.contents.store(await readContent(at('src/key.env'), Infinity));
      const undo = [...(await turn(renameAll)), { path: 'src/key.env', after }];
      writeTree({ 'Src/key.env': 'edited' }, root);
      const conflicts = [{ path: at('src/key.env'), canOverwrite: true }];
      assert.partialDeepStrictEqual(await run(undo), { conflicts });
      writeTree({ 'Src/key.env': 'secret' }, root);
      await write(undo);
      assert.deepEqual(dump(root), before);
    });

    it('roll back from a failure at any step', async () => {
      writeTree({ ...FILES, ...IGNORED }, root);
      const undo = await turn(renameAll);
      const after = dump(root);
      for (let step = 0; step < 8; step++) {
        let left = step;
        beforeEachWrite(window.contents, () => left-- === 0 && assert.fail('Disk full'));
        await assert.rejects(run(undo), /Nothing was changed\. Disk full/);
        assert.deepEqual(dump(root), after);
      }
    });

    describe('and a kill that left a folder between its two names', () => {
      const KEPT = { 'app/Src/key.env': 'secret', 'app/Src/lib/key.env': 'secret' };
      const ALL = { ...KEPT, 'app/Src/a.js': 'a' };

      beforeEach(async () => {
        writeTree(ALL, root);
        const folder = { kind: 'folder', mode: lstatSync(at('app/Src')).mode & 0o777 } as const;
        const file = await window.contents.store(await readContent(at('app/Src/a.js'), Infinity));
        const changes = [
          { path: 'app/Src', before: folder },
          { path: 'app/Src/a.js', before: file },
          { path: 'app/src', after: folder },
          { path: 'app/src/a.js', after: file },
        ];
        window.store.openJournal({ id: 'id', folder: root, changes });
        rmSync(at('app/Src/a.js'));
        renameSync(at('app/Src'), at('app/src.wheelhouse-id'));
      });

      async function assertNextUndoLeaves(files: Record<string, string>): Promise<void> {
        await write([]);
        assert.deepEqual(dump(root), dump(writeTree(files)));
        assert.deepEqual(window.store.journals(), []);
      }

      // Only such a disk needs the two steps.
      before(function () {
        if (diskHas('caseSensitivity')) this.skip();
      });

      it('give it its name back', () => assertNextUndoLeaves(ALL));

      for (const name of ['Src', 'src', 'SRC'])
        it(`merge it with a folder ${name} that was made since`, async () => {
          writeTree({ [`app/${name}/lib/new.js`]: 'mine' }, root);
          await assertNextUndoLeaves({ ...ALL, 'app/Src/lib/new.js': 'mine' });
        });

      it('keep both files where a name is in both folders', async () => {
        const mine = { 'app/Src/key.env': 'mine' };
        writeTree(mine, root);
        await assertNextUndoLeaves({ ...ALL, ...mine, 'app/src.wheelhouse-id/key.env': 'secret' });
      });

      it('name a file that has taken its name, and go on once that is renamed', async () => {
        writeTree({ 'app/src': 'mine' }, root);
        await assert.rejects(run([]), /Rename the file app\/src, and try again/);
        renameSync(at('app/src'), at('mine'));
        await assertNextUndoLeaves({ ...ALL, mine: 'mine' });
      });

      it('put back what they removed, if the folder above is gone', async () => {
        rmSync(at('app'), { recursive: true });
        await assertNextUndoLeaves({ 'app/Src/a.js': 'a' });
      });
    });

    it('do not overwrite what the user has since made under the name in another case', async function () {
      if (diskHas('caseSensitivity')) this.skip();
      writeTree(FILES, root);
      const undo = await turn(() =>
        ['src', 'read.me'].forEach((name) => rmSync(at(name), { recursive: true })),
      );
      const mine = dump(writeTree({ 'SRC/a.js': 'mine', 'Read.me': 'mine' }, root));
      const result = await window.transactions.run({
        folder: root,
        requests: undo,
        overwrite: true,
        commit() {},
      });
      assert.ok('conflicts' in result);
      assert.deepEqual(
        result.conflicts.map(({ reason }) => /takes (\S+) for the same name/.exec(reason)?.[1]),
        ['Read.me', 'SRC'],
      );
      assert.deepEqual(dump(root), mine);
    });
  });

  describe('when another program has a file open', () => {
    let undo: WriteRequest[];
    let before: Record<string, string>;

    beforeEach(async function () {
      if (process.platform !== 'win32') this.skip();
      before = dump(writeTree({ a: 'old', b: 'old' }, root));
      undo = await turn(() => writeTree({ a: 'new', b: 'new' }, root));
    });

    /** Holds `b` open until the write has been refused, which shows as its temporary file. */
    function holdUntilRefused(meanwhile = () => {}): void {
      const file = openSync(at('b'), 'r');
      let left = 1;
      const release = () => (meanwhile(), closeSync(file));
      beforeEachWrite(window.contents, () => left-- === 0 && void tempFileAppears().then(release));
    }

    const tempFileAppears = () =>
      poll('the temporary file', () => readdirSync(root).some((name) => name.endsWith('.tmp')));

    it('wait until it is closed', async () => {
      holdUntilRefused();
      await write(undo);
      assert.deepEqual(dump(root), before);
    });

    it('keep what that program wrote meanwhile', async () => {
      holdUntilRefused(() => writeFileSync(at('b'), 'theirs'));
      await assert.rejects(run(undo), /Nothing was changed\. b was changed by something else/);
      assert.deepEqual(
        ['a', 'b'].map((name) => readFileSync(at(name), 'utf8')),
        ['new', 'theirs'],
      );
    });

    it('wait to read one that is open for nobody else', async () => {
      const file = openSync(at('b'), EXCLUSIVE);
      const store = window.contents.store.bind(window.contents);
      // `a` is stored just before `b` is read.
      window.contents.store = async (...args) => {
        Reflect.deleteProperty(window.contents, 'store');
        const entry = await store(...args);
        setImmediate(() => setImmediate(() => closeSync(file)));
        return entry;
      };
      await write(undo);
      assert.deepEqual(dump(root), before);
    });

    it('name the file and change nothing, if it stays open', async () => {
      const [after, file] = [dump(root), openSync(at('b'), 'r')];
      await assert.rejects(run(undo), /Nothing was changed\. b is in use by another program/);
      closeSync(file);
      assert.deepEqual(dump(root), after);
      await write(undo);
      assert.deepEqual(dump(root), before);
    });
  });
});
