import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git, initRepository } from '../../support/git';
import { gate, text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import { createRepositoryFixture, read, untilCheckout, type RepositoryFixture } from './fixture';

describe('Branches', () => {
  let f: RepositoryFixture;
  const current = () => git(f.main, 'branch', '--show-current');
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  it('shows the branch, from a `git init` on and through each switch', async () => {
    const folder = tempDir();
    const view = f.window.start(folder);
    initRepository(folder);
    await untilCheckout(view, (checkout) => checkout?.head === 'main' && !checkout.linked);
    git(folder, 'switch', '--create', 'next');
    await untilCheckout(view, (checkout) => checkout?.head === 'next');
    git(folder, 'switch', '--detach');
    await untilCheckout(view, (checkout) => checkout?.head === git(folder, 'rev-parse', '--short', 'HEAD'));
  });

  it('says that Git is missing', async () => {
    const { worktrees } = f.openWindow('Bare', { env: { ...f.env, PATH: tempDir() } }).checkouts;
    await assert.rejects(worktrees.create(f.main), /Git is not installed/);
  });

  it('marks a branch that another worktree has, and follows a remote one', async () => {
    const other = join(tempDir(), 'other');
    git(f.main, 'worktree', 'add', '-b', 'busy', other);
    git(f.main, 'remote', 'add', 'origin', f.main);
    git(f.main, 'update-ref', 'refs/remotes/origin/fix/it', 'HEAD');
    git(f.main, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/fix/it');
    const listed = (await f.branches.list(f.main)).map(({ name, current, checkedOutIn }) => [
      name,
      current,
      checkedOutIn,
    ]);
    assert.deepEqual(listed, [
      ['busy', false, other],
      ['main', true, undefined],
      ['origin/fix/it', false, undefined],
    ]);
    await assert.rejects(f.branches.switchTo(f.main, { name: 'busy', remote: false }), /already/);

    for (let time = 0; time < 2; time++) {
      await f.branches.switchTo(f.main, { name: 'origin/fix/it', remote: true });
      assert.equal(current(), 'fix/it');
      await f.branches.switchTo(f.main, { name: 'main', remote: false });
    }
  });

  it('never treats a branch name as an option or a shorthand', async () => {
    await f.branches.create(f.main, 'été/$x');
    for (const name of ['-f', '--orphan', '-', '@{-1}', 'a b', 'a..b', 'HEAD', '']) {
      await assert.rejects(f.branches.create(f.main, name), /not a valid branch name/);
      await assert.rejects(f.branches.switchTo(f.main, { name, remote: false }), /not a valid branch name/);
    }
    assert.equal(current(), 'été/$x');
  });

  it('names the files that a switch would overwrite, ignored ones too', async () => {
    git(f.main, 'switch', '--create', 'other');
    writeFiles(f.main, { 'a.txt': 'theirs\n', '.env': 'theirs\n' });
    git(f.main, 'add', '--force', '.env');
    commitAll(f.main);
    git(f.main, 'switch', 'main');
    writeFiles(f.main, { 'a.txt': 'mine\n', '.env': 'mine\n' });
    await assert.rejects(f.branches.switchTo(f.main, { name: 'other', remote: false }), /a\.txt[^]*\.env/);
    assert.deepEqual([current(), read(f.main, 'a.txt'), read(f.main, '.env')], ['main', 'mine\n', 'mine\n']);
  });

  it('refuses while a turn runs anywhere in the checkout, in any window', async () => {
    const pause = gate();
    f.model.push([pause.step, text('Done.')]);
    const view = f.openWindow('Second').start(join(f.main, 'lib'));
    await view.send('Work');
    await view.until(() => view.state.activity === 'running');
    await assert.rejects(f.branches.create(f.main, 'next'), /A turn is running/);
    pause.open();
    await view.ended();
    await f.branches.create(f.main, 'next');
  });
});
