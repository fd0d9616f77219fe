import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { MIGRATIONS } from '../../../src/services/platform/database/migrations';
import { createChatFixture } from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import { git, initRepository } from '../../support/git';
import { DAY_MS, edit, LINES, read } from './fixture';

describe('A worktree that 0.1.0 made and applied', () => {
  let fixture: Awaited<ReturnType<typeof createChatFixture>>;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('applies only what is new, and can be removed and restored', async () => {
    const [main, name] = [fixture.workspace, 'old-123456'];
    const path = join(fixture.dataDir, 'worktrees', name);
    writeFiles(main, { 'a.txt': LINES });
    initRepository(main);
    git(main, 'worktree', 'add', '--detach', path);
    edit(path, 'one', 'applied');
    git(path, 'add', '.');
    const [base, applied] = [git(path, 'rev-parse', 'HEAD'), git(path, 'write-tree')];
    git(main, 'update-ref', `refs/wheelhouse/applied/${name}`, applied);
    const row = {
      name,
      path,
      repository: main,
      origin: main,
      base,
      folder: path,
      filled: true,
      state: 'ready',
      applied,
    };
    const database = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'));
    database.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1`);
    database.prepare('INSERT INTO worktrees VALUES (?, ?)').run(name, JSON.stringify(row));
    database.close();
    edit(main, 'one', 'reworded');
    edit(path, 'seven', 'new');

    const { worktrees } = fixture.openWindow().checkouts;
    const worktree = worktrees.list()[0]!;
    await worktrees.remove(worktree);
    await worktrees.restore(worktree);
    await worktrees.apply(worktree);
    assert.equal(read(main, 'a.txt'), LINES.replace('one', 'reworded').replace('seven', 'new'));
    await worktrees.remove(worktree);
    await worktrees.sweep(Date.now() + 31 * DAY_MS);
    assert.equal(git(main, 'for-each-ref', 'refs/wheelhouse'), '');
  });
});
