import assert from 'node:assert/strict';
import { join } from 'node:path';
import { openDatabase, type Database } from '../../../src/services/platform/database/database';
import { MIGRATIONS } from '../../../src/services/platform/database/migrations';
import { TurnStore } from '../../../src/services/review/store/turn-store';
import { WorktreeStore, type Worktree } from '../../../src/services/worktrees/worktree-store';
import { tempDir } from '../../support/temp';

describe('A worktree whose name is the start of another’s', () => {
  let root: string;
  let database: Database;
  let folders: string[];

  beforeEach(() => {
    root = tempDir();
    database = openDatabase(join(root, 'wheelhouse.db'), MIGRATIONS);
    folders = [join(root, 'x'), join(root, 'x', 'lib'), join(root, 'x2')];
  });
  afterEach(() => database.close());

  it('does not get the other’s turns', () => {
    const store = new TurnStore(database, 'home');
    const turn = { conversationId: 'c', startedAt: 0, changes: [], leftOut: [], remarks: [] };
    for (const [index, folder] of folders.entries())
      store.save({ ...turn, turnId: `turn-${index}`, folder, state: 'done' }, undefined);

    assert.deepEqual(
      store.within(join(root, 'x')).map(({ turnId }) => turnId),
      ['turn-0', 'turn-1'],
    );
  });

  it('does not get the other’s conversation, although that is newer', () => {
    const insert = database.prepare(`
      INSERT INTO conversations
        (home, id, thread_id, title, folder, settings, tools, activity, archived, draft, attachments, updated_at)
      VALUES ('home', @id, @id, '', @folder, '{}', '[]', 'idle', 0, '', '[]', @index)`);
    for (const [index, folder] of folders.entries()) insert.run({ id: `chat-${index}`, folder, index });

    const worktree = { path: join(root, 'x') } as Worktree;
    assert.equal(new WorktreeStore(database, root).lastConversationIn(worktree)?.id, 'chat-1');
  });
});
