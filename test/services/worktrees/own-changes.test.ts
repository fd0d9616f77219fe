// @slow
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../../../src/services/worktrees/worktree-store';
import { writeFiles } from '../../support/codex-fixture';
import { commitAll, git } from '../../support/git';
import { tempDir } from '../../support/temp';
import { createRepositoryFixture, edit, LINES, read, type RepositoryFixture } from './fixture';

describe('An apply takes only the worktree’s own work @long', () => {
  let f: RepositoryFixture;
  let worktree: Worktree;
  const inWorktree = (...args: string[]) => git(worktree.path, ...args);
  const commit = (folder: string, from: string, to: string) => {
    edit(folder, from, to);
    commitAll(folder, `Write ${to}`);
  };
  /** The lines of a.txt in the main checkout that are not the original ones. */
  const changedLines = () =>
    read(f.main, 'a.txt')
      .split('\n')
      .filter((line) => !LINES.split('\n').includes(line));
  const clone = () => {
    const folder = tempDir();
    git(f.main, 'clone', '--quiet', '.', folder);
    return folder;
  };

  // `feature` has one commit of its own, and `main` three since they parted.
  beforeEach(async () => {
    f = await createRepositoryFixture();
    git(f.main, 'switch', '-c', 'feature');
    writeFiles(f.main, { 'feature.txt': 'feature\n' });
    commit(f.main, 'seven', 'FEATURE');
    git(f.main, 'switch', 'main');
    commit(f.main, 'one', 'MAIN');
    for (const name of ['x.txt', 'y.txt']) {
      writeFiles(f.main, { [name]: 'main\n' });
      commitAll(f.main, `Add ${name}`);
    }
    worktree = await f.readyWorktree();
  });
  afterEach(() => f.close());

  const steps: Record<string, () => void> = {
    'a switch to an older branch'() {
      inWorktree('switch', 'feature');
      commit(worktree.path, 'four', 'OWN');
    },
    'a reset to an older branch'() {
      inWorktree('branch', 'older', 'main~2');
      inWorktree('reset', '--hard', 'older');
      commit(worktree.path, 'four', 'OWN');
    },
    'a reset that undoes a merge of the main checkout’s commits'() {
      commit(worktree.path, 'four', 'OWN');
      writeFiles(f.main, { 'z.txt': 'main\n' });
      commitAll(f.main);
      inWorktree('merge', '--no-edit', 'main');
      inWorktree('reset', '--hard', 'HEAD~');
    },
    'an amend of another branch’s commit'() {
      inWorktree('switch', 'feature');
      edit(worktree.path, 'four', 'OWN');
      inWorktree('commit', '--all', '--amend', '--no-edit');
    },
    'a merge'() {
      commit(worktree.path, 'four', 'OWN');
      inWorktree('merge', '--no-edit', 'feature');
    },
    'a merge that is not committed yet'() {
      commit(worktree.path, 'four', 'OWN');
      inWorktree('merge', '--no-commit', 'feature');
    },
    'a rebase, which also replays the main checkout’s commits'() {
      commit(worktree.path, 'four', 'OWN');
      inWorktree('rebase', 'feature');
    },
    'a rebase of another branch'() {
      inWorktree('switch', 'feature');
      commit(worktree.path, 'four', 'OWN');
      inWorktree('rebase', 'main');
    },
    'a pull that fast-forwards'() {
      const remote = clone();
      commit(remote, 'six', 'REMOTE');
      inWorktree('pull', '--ff-only', remote, 'main');
      commit(worktree.path, 'four', 'OWN');
    },
    'a pull with a rebase'() {
      const remote = clone();
      commit(remote, 'six', 'REMOTE');
      commit(worktree.path, 'four', 'OWN');
      inWorktree('pull', '--rebase', remote, 'main');
    },
    'a push, and a pull of what a colleague added'() {
      const remote = clone();
      inWorktree('switch', '-c', 'topic');
      commit(worktree.path, 'four', 'OWN');
      inWorktree('push', remote, 'topic');
      git(remote, 'switch', 'topic');
      commit(remote, 'six', 'REMOTE');
      inWorktree('pull', '--ff-only', remote, 'topic');
    },
    'an amend, a stash and a visit to another branch'() {
      inWorktree('switch', '-c', 'topic');
      commit(worktree.path, 'four', 'DRAFT');
      edit(worktree.path, 'DRAFT', 'OWN');
      inWorktree('stash');
      inWorktree('switch', 'feature');
      inWorktree('switch', 'topic');
      inWorktree('stash', 'pop');
      inWorktree('commit', '--all', '--amend', '--no-edit');
    },
    'the reflog has expired'() {
      commit(worktree.path, 'four', 'OWN');
      inWorktree('reflog', 'expire', '--expire=now', '--all');
    },
  };
  for (const [name, step] of Object.entries(steps)) {
    it(`after ${name}`, async () => {
      step();
      writeFiles(worktree.path, { 'new.txt': 'new\n' });
      assert.deepEqual(await f.applied(worktree), ['done', 'a.txt', 'new.txt']);
      assert.deepEqual(changedLines(), ['MAIN', 'OWN']);
      assert.deepEqual(await f.applied(worktree), ['done']);
    });
  }

  describe('including a partial revert of the commit that it began with', () => {
    const takeBack = () => {
      rmSync(join(worktree.path, 'debug.js'));
      edit(worktree.path, 'DEBUG', 'four');
    };
    const ways: Record<string, () => void> = {
      'an amend'() {
        takeBack();
        inWorktree('commit', '--all', '--amend', '--no-edit');
      },
      'a reset'() {
        inWorktree('reset', 'HEAD~');
        takeBack();
      },
      'two resets, a commit and another reset'() {
        inWorktree('reset', 'HEAD~');
        inWorktree('reset', 'HEAD~');
        takeBack();
        commitAll(worktree.path);
        inWorktree('reset', '--soft', 'HEAD~');
      },
      'a squash onto an older branch'() {
        inWorktree('branch', 'older', 'main~2');
        inWorktree('reset', '--soft', 'older');
        takeBack();
        commitAll(worktree.path);
      },
      'a fixup'() {
        takeBack();
        inWorktree('commit', '--all', '--fixup=HEAD');
        inWorktree('-c', 'sequence.editor=true', 'rebase', '--interactive', '--autosquash', 'HEAD~2');
      },
    };
    for (const [name, way] of Object.entries(ways)) {
      it(`by ${name}`, async () => {
        writeFiles(f.main, { 'debug.js': 'debug\n', 'kept.js': 'kept\n' });
        commit(f.main, 'four', 'DEBUG');
        worktree = await f.readyWorktree();
        way();
        assert.deepEqual((await f.worktrees.previewRemoval(worktree)).files, ['a.txt', 'debug.js']);
        assert.deepEqual(await f.applied(worktree), ['done', 'a.txt', 'debug.js']);
        assert.deepEqual(changedLines(), ['MAIN']);
        assert.deepEqual(await f.applied(worktree), ['done']);
      });
    }
  });

  describe('and does not reapply files that the user has changed since the apply', () => {
    beforeEach(async () => {
      writeFiles(worktree.path, { 'edited.txt': 'new\n', 'deleted.txt': 'new\n' });
      await f.applied(worktree);
      rmSync(join(f.main, 'deleted.txt'));
      edit(f.main, 'new', 'mine', 'edited.txt');
    });

    it('after a switch away and back', async () => {
      inWorktree('switch', '-c', 'topic');
      commit(worktree.path, 'four', 'OWN');
      inWorktree('switch', '--detach', 'main');
      assert.deepEqual(await f.worktrees.unapplied(worktree), []);
      inWorktree('switch', 'topic');
      assert.deepEqual(await f.applied(worktree), ['done', 'a.txt']);
    });

    it('after a switch that takes the files along', async () => {
      inWorktree('switch', 'feature');
      assert.deepEqual(await f.applied(worktree), ['done']);
    });

    it('after an apply from another branch in between', async () => {
      inWorktree('switch', '-c', 'first');
      commitAll(worktree.path);
      inWorktree('switch', '-c', 'second', 'main');
      commit(worktree.path, 'six', 'SECOND');
      assert.deepEqual(await f.applied(worktree), ['done', 'a.txt']);
      inWorktree('switch', 'first');
      assert.deepEqual(await f.applied(worktree), ['done']);
    });
  });

  it('where the repository keeps no reflogs, and counts the commits that it leaves out', async () => {
    git(f.main, 'config', 'core.logAllRefUpdates', 'false');
    worktree = await f.readyWorktree();
    inWorktree('switch', 'feature');
    assert.partialDeepStrictEqual(await f.worktrees.previewApply(worktree), { foreignCommits: 1 });
    assert.deepEqual(await f.applied(worktree), ['done']);
  });

  it('and is refused in the middle of a rebase', async () => {
    commit(worktree.path, 'seven', 'OWN');
    assert.throws(() => inWorktree('rebase', 'feature'), /CONFLICT/);
    await assert.rejects(f.applied(worktree), /A rebase is under way/);
  });

  it('when it merges between two applies', async () => {
    commit(worktree.path, 'four', 'FIRST');
    await f.applied(worktree);
    inWorktree('merge', '--no-edit', 'feature');
    edit(worktree.path, 'FIRST', 'SECOND');
    git(f.main, 'gc', '--prune=now');
    assert.deepEqual(await f.applied(worktree), ['done', 'a.txt']);
    assert.deepEqual(changedLines(), ['MAIN', 'SECOND']);
  });

  it('when it leaves applied work behind on another branch', async () => {
    inWorktree('switch', '-c', 'first');
    commit(worktree.path, 'four', 'FIRST');
    await f.applied(worktree);
    inWorktree('switch', '-c', 'second', 'main');
    edit(worktree.path, 'six', 'SECOND');
    assert.deepEqual(await f.applied(worktree), ['done', 'a.txt']);
    assert.deepEqual(changedLines(), ['MAIN', 'FIRST', 'SECOND']);
  });

  it('when the main checkout has merged its commits and gone on', async () => {
    inWorktree('switch', '-c', 'topic');
    commit(worktree.path, 'four', 'OWN');
    git(f.main, 'merge', 'topic');
    commit(f.main, 'OWN', 'REWORDED');
    assert.deepEqual(await f.applied(worktree), ['done']);
  });
});
