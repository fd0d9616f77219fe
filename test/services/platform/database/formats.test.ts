// What an earlier version stored must keep working. Never change a released fixture to make these pass.
import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../../scripts/tooling/paths';
import { readEditorRecord } from '../../../../src/services/cli-launcher/editor-record';
import { DataFolder } from '../../../../src/services/platform/files/data-folder';
import { WakeMarkers } from '../../../../src/services/automation/jobs/wake-markers';
import { webhookToken } from '../../../../src/services/automation/monitors/sources/webhook/webhook-token';
import { openSnapshotDatabase } from '../../../../src/services/snapshots/store/snapshot-database';
import { openDatabase } from '../../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../../src/services/platform/database/migrations';
import { DATABASES, restoreHome } from '../../../formats/stored-folder';
import { createChatFixture, userTexts, type ChatFixture } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { SOURCE_FILE, sumOf } from '../../../support/gated-project';
import { png } from '../../../support/images';
import { text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';

const FIXTURES = join(ROOT, 'test', 'formats');
const FORMATS = readdirSync(FIXTURES).filter((name) => /^\d+$/.test(name));

for (const format of FORMATS) {
  describe(`a data folder of format ${format}`, () => {
    let fixture: ChatFixture;
    let window: ReturnType<ChatFixture['openWindow']>;
    let ids: Map<string, string>;
    let notes: string;
    const titled = (title: string) => window.conversations.get(ids.get(title)!)!;
    const read = (name: string) => readFileSync(join(notes, name), 'utf8');

    before(async function () {
      // The fixture's paths are those of Linux and macOS.
      if (process.platform === 'win32') this.skip();
      fixture = await createChatFixture(() => text('Got it.'));
      notes = join(fixture.home, 'notes');
      restoreHome(join(FIXTURES, format), fixture.home);
      const stored = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'));
      ids = new Map(stored.prepare<[], [string, string]>('SELECT title, id FROM conversations').raw().all());
      stored.close();
      window = fixture.openWindow();
      await window.review.recover();
    });
    after(() => fixture?.close());

    it('passes the integrity check, and migrates to the same tables as a new one', () => {
      window.storage.checkIntegrity();
      assert.deepEqual([window.storage.listQuarantined(), fixture.errors], [[], []]);
      const fresh = tempDir();
      openDatabase(join(fresh, 'wheelhouse.db'), MIGRATIONS).close();
      openSnapshotDatabase(join(fresh, 'snapshots.db')).close();
      openSnapshotDatabase(join(fixture.dataDir, 'snapshots.db')).close();
      for (const name of DATABASES)
        assert.deepEqual(
          columnsOf(join(fixture.dataDir, `${name}.db`)),
          columnsOf(join(fresh, `${name}.db`)),
        );
    });

    it('keeps a draft with its image, and sends what was unsent', async () => {
      const { composer, state, forms } = titled('Edit a');
      assert.equal(forms.all.goal?.entries.text, format === '1' ? undefined : 'Half a goal');
      assert.equal(composer.draft, 'Half a thought');
      assert.deepEqual(readFileSync(Object(state.attachments[0]).path), png(255, 0, 0, 2));
      await window.show(titled('').id).ended();
      assert.deepEqual(userTexts(fixture.model.requests[0]!), ['Still to be sent']);
    });

    it('reviews, undoes and redoes its turns, and spares what the user saved', async () => {
      const { undo, unreviewed } = window.review;
      const listed = (await unreviewed.list([notes])).map(({ path }) => path);
      assert.deepEqual(listed, [join(notes, 'a.txt'), join(notes, 'b.txt')]);
      await undo.redoLast(titled('Edit a'));
      assert.equal(read('c.txt'), 'two\n');
      for (let turn = 0; turn < 3; turn++) await undo.lastTurn(titled('Edit a'));
      assert.deepEqual(['a.txt', 'b.txt', 'c.txt', 'mine.txt'].map(read), [
        'one\n',
        'one\n',
        'one\n',
        'two\n',
      ]);
    });

    it('takes its failed run through the gate', async () => {
      const folder = join(fixture.home, 'sum');
      const run = (await window.runs.latest(folder))!;
      assert.partialDeepStrictEqual(run, {
        name: 'sum',
        halt: { kind: 'failed' },
        tasks: [{ id: 'fix-sum' }],
      });
      assert.partialDeepStrictEqual(await window.inbox.list(), [{ kind: 'failed', runId: run.id }]);
      assert.notEqual((await window.runs.close(run.id)).status, 'FINISHED');
      writeFiles(folder, { [SOURCE_FILE]: sumOf('a + b') });
      await window.runs.verify(run.id);
      assert.equal((await window.runs.close(run.id)).status, 'FINISHED');
    });

    it('keeps its approval rules and attempts', async () => {
      const counts = [window.approvals.rules.list().length, (await window.attempts.list([notes])).length];
      assert.deepEqual(counts, format === '1' ? [0, 0] : [1, 1]);
    });

    it('keeps its monitors and schedules, with their logs', async () => {
      const { monitors, schedules, jobs: work } = window;
      const logs = new Map((await monitors.list()).map(({ id, name }) => [name, monitors.deliveries(id)]));
      assert.partialDeepStrictEqual(logs.get('Tasks'), [{ title: 'Build', events: 1 }]);
      assert.equal(work.get(logs.get('Errors')![0]!.id)?.outcome?.status, 'done');
      assert.partialDeepStrictEqual(await schedules.list(), [
        { name: 'Morning', when: { kind: 'daily', time: '09:00' }, lastRun: { status: 'done' } },
      ]);
      assert.ok(
        new WakeMarkers(fixture.dataDir).has('monitors') && new WakeMarkers(fixture.dataDir).has('schedules'),
      );
    });

    it('keeps its accounts, usage, trash, worktree, install and settings', async () => {
      const data = new DataFolder(fixture.env, fixture.home);
      assert.partialDeepStrictEqual(window.accounts.state, {
        accounts: [{ id: 'default' }, { name: 'Local', provider: { models: ['small'] } }],
        autoSwitch: { mode: 'concurrent' },
      });
      assert.equal(Object.keys(window.usage.forConversation(ids.get('Edit a')!).turns).length, 3);
      assert.partialDeepStrictEqual(window.trash.list(), [{ title: 'Hello' }]);
      const [worktree] = window.checkouts.worktrees.list();
      assert.partialDeepStrictEqual(worktree, { repository: notes, state: 'ready' });
      assert.ok(existsSync(window.checkouts.worktrees.setupLogPath(worktree!)));
      const install = { record: { active: '1.0.0' }, versions: [{ version: '1.0.0' }] };
      assert.partialDeepStrictEqual(await window.installer.status(), install);
      assert.deepEqual(readEditorRecord(data)?.promptRules?.injections, ['Be brief.']);
      assert.ok(
        readFileSync(join(FIXTURES, format, 'files.json'), 'utf8').includes(webhookToken(data, 8787)),
      );
    });
  });
}

describe('the current format', () => {
  it('has a fixture with a row in every table', () => {
    for (const name of DATABASES) {
      const dump = readFileSync(join(FIXTURES, String(MIGRATIONS.length), `${name}.sql`), 'utf8');
      const tables = [...dump.matchAll(/^CREATE TABLE (\w+)/gm)].map(([, table]) => table);
      assert.notEqual(tables.length, 0);
      assert.deepEqual(
        tables.filter((table) => !dump.includes(`INSERT INTO ${table} `)),
        [],
      );
    }
  });
});

function columnsOf(path: string): string[] {
  const database = new Sqlite(path, { readonly: true });
  const sql = `SELECT concat_ws(' ', s.name, c.name, c.type) FROM sqlite_schema s
    LEFT JOIN pragma_table_info(s.name) c ORDER BY 1`;
  const columns = database.prepare<[], string>(sql).pluck().all();
  database.close();
  return columns;
}
