// @slow
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { nextEvent } from '../../../support/codex-fixture';
import { damageTable, scribble } from '../../../support/damage';
import { writeGatedProject } from '../../../support/gated-project';
import { assertStopped, QUICK } from '../../gate/runs-fixture';
import { createReviewFixture } from '../../review/fixture';

describe('a damaged database', () => {
  let fixture: ChatFixture;
  let path: string;
  let id: string;

  beforeEach(async () => {
    fixture = await createChatFixture();
    path = join(fixture.dataDir, 'wheelhouse.db');
    const window = fixture.openWindow();
    const conversation = window.conversations.create(fixture.workspace);
    conversation.composer.setDraft('Half a thought');
    id = conversation.id;
    await window.close();
  });
  afterEach(() => fixture.close());

  /** Restarts, which must give a working database. Returns all quarantined databases. */
  async function restart() {
    const window = fixture.openWindow();
    window.conversations.create(fixture.workspace).configure({ access: 'workspace' });
    window.storage.checkIntegrity();
    await window.close();
    return window.storage.listQuarantined();
  }

  for (const [how, damage] of Object.entries({
    'another kind of file': () => writeFileSync(path, 'Not a database at all'),
    'cut short': () => truncateSync(path, 6000),
    'without its schema': () => scribble(path, 100, 3000),
  })) {
    it(`is moved to damaged/ unchanged when it is ${how}, each time into a new folder`, async () => {
      const contents: Buffer[] = [];
      for (let time = 0; time < 2; time++) {
        damage();
        contents.push(readFileSync(path));
        await restart();
      }
      const kept = (await restart()).map((each) => readFileSync(each.path));
      assert.deepEqual(kept.sort(Buffer.compare), contents.sort(Buffer.compare));
    });
  }

  it('keeps its write-ahead log when the main file is empty', async () => {
    truncateSync(path);
    writeFileSync(`${path}-wal`, 'The last writes');
    const [quarantined] = await restart();
    assert.equal(readFileSync(`${quarantined!.path}-wal`, 'utf8'), 'The last writes');
  });

  it('stops every window when one finds it, and is moved only once all have closed it', async function () {
    const [finder, other] = [fixture.openWindow(), fixture.openWindow('Other')];
    const notified = Promise.all([finder, other].map(({ storage }) => nextEvent(storage.onDamage)));
    damageTable(path, 'schedules');
    await assert.rejects(finder.schedules.list(), /wheelhouse\.db is damaged.*reload the window/);
    await notified;
    await finder.close();
    assert.throws(() => finder.conversations.get(id), /is damaged/);
    assert.throws(() => fixture.openWindow(), /cannot be moved while in use. Close the other/);

    await other.close();
    const [quarantined] = await restart();
    assert.match(quarantined!.message, /moved to .*wheelhouse\.db\. Your files and conversations are safe/);
    const kept = new Sqlite(quarantined!.path, { readonly: true });
    assert.equal(kept.prepare('SELECT draft FROM conversations').pluck().get(), 'Half a thought');
    kept.close();
  });

  it('stays where it is if a good copy has replaced it', async () => {
    copyFileSync(path, `${path}.copy`);
    damageTable(path, 'schedules');
    const window = fixture.openWindow();
    assert.throws(() => window.storage.checkIntegrity(), /is damaged/);
    await window.close();
    copyFileSync(`${path}.copy`, path);
    assert.deepEqual(await restart(), []);
    assert.equal(fixture.openWindow().conversations.get(id)?.composer.draft, 'Half a thought');
  });

  for (const name of ['wheelhouse.db', 'snapshots.db']) {
    it(`is not confused with a newer version’s ${name}, which is refused and left unchanged`, () => {
      const file = join(fixture.dataDir, name);
      new Sqlite(file).exec('PRAGMA user_version = 999').close();
      const before = readFileSync(file);
      assert.throws(() => fixture.openWindow(), new RegExp(`newer version.*${name}.*Update Wheelhouse`));
      assert.deepEqual(readFileSync(file), before);
    });
  }
});

describe('a damaged snapshot store', () => {
  it('keeps an open run from passing, and says to start another', async () => {
    const fixture = await createChatFixture();
    try {
      const first = fixture.openWindow();
      const { id } = await first.runs.create(writeGatedProject(fixture.workspace, QUICK).request());
      await first.close();
      scribble(join(fixture.dataDir, 'snapshots.db'), 0, 100);
      assertStopped(await fixture.openWindow().runs.drive(id), 'failed', /cannot pass\. Start a new run/);
    } finally {
      await fixture.close();
    }
  });

  for (const [what, damage] of Object.entries({
    'a table': (path: string) => damageTable(path, 'objects'),
    'stored content': (path: string) =>
      new Sqlite(path)
        .exec("UPDATE packs SET data = unhex(substr(hex(data), 1, length(data) * 2 - 8) || '00000000')")
        .close(),
  })) {
    it(`loses only the undo of earlier turns when ${what} is corrupt`, async () => {
      const f = await createReviewFixture();
      try {
        f.write({ 'a.txt': 'one\n' });
        const first = await f.turn('echo two > a.txt');
        f.conversation.composer.setDraft('Half a thought');
        await f.window.close();
        damage(join(f.dataDir, 'snapshots.db'));

        await f.reopen();
        await assert.rejects(f.review.undo.turn(f.conversation, first.id), /snapshots\.db is damaged/);
        assert.equal(f.read('a.txt'), 'two\n');

        await f.reopen();
        assert.deepEqual(
          f.window.storage.listQuarantined().map(({ path }) => basename(path)),
          ['snapshots.db'],
        );
        assert.equal(f.view.draft, 'Half a thought');
        await assert.rejects(f.review.undo.turn(f.conversation, first.id), /no longer kept/);
        await f.turn('echo three > a.txt');
        assert.deepEqual(await f.unreviewed(), ['modified a.txt']);
        await f.review.undo.lastTurn(f.conversation);
        assert.equal(f.read('a.txt'), 'two\n');
      } finally {
        await f.close();
      }
    });
  }
});
