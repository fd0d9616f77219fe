import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isOrdinaryFileIn } from '../../../../src/services/chat/composer';
import { writeFiles } from '../../../support/codex-fixture';
import { tempDir } from '../../../support/temp';

describe('the active file that may go with a message', () => {
  let root: string;
  const allowed = (folder: string, ...paths: string[]) =>
    paths.filter((path) => isOrdinaryFileIn(join(root, folder), join(root, path)));

  before(() => {
    root = tempDir();
    const files = [
      'app/a.ts',
      'app/src/b.ts',
      'app/.env',
      'app/.ssh/config',
      'app-worktree/a.ts',
      'other/c.ts',
    ];
    writeFiles(root, Object.fromEntries(files.map((path) => [path, ''])));
    const folderLinks = { 'app/out': 'other', 'app/keys': 'app/.ssh', 'app/lib': 'app/src', alias: 'app' };
    for (const [link, target] of Object.entries({ ...folderLinks, 'app-worktree/src': 'app/src' }))
      symlinkSync(join(root, target), join(root, link), 'junction');
  });

  it('is in the folder, however either is reached', () => {
    const inside = ['app/a.ts', 'app/lib/b.ts', 'alias/a.ts'];
    for (const folder of ['app', 'alias'])
      assert.deepEqual(allowed(folder, ...inside, 'other/c.ts', 'app/out/c.ts', 'app/keys/config'), inside);
  });

  it('is no link to a file of secrets, nor a link that is named like one', function () {
    if (process.platform === 'win32') this.skip();
    const links = { 'notes.txt': '.env', 'c.ts': '../other/c.ts', '.npmrc': 'a.ts', 'same.ts': 'a.ts' };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, 'app', link));
    assert.deepEqual(allowed('app', ...Object.keys(links).map((link) => `app/${link}`)), ['app/same.ts']);
  });

  it('is not in the checkout that a worktree came from, nor linked from there', () => {
    const paths = ['app/a.ts', 'app-worktree/src/b.ts', 'app-worktree/a.ts'];
    assert.deepEqual(allowed('app-worktree', ...paths), ['app-worktree/a.ts']);
  });
});
