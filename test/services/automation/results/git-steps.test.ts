import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { readPassedFiles } from '../../../../src/services/automation/results/passed-files';
import { PullRequests } from '../../../../src/services/automation/results/pull-requests';
import { Git } from '../../../../src/services/platform/git/git';
import { writeFiles } from '../../../support/codex-fixture';
import { commitAll, git, initRepository } from '../../../support/git';
import { sampleRun } from '../../../support/sample-run';
import { installGh, PULL_REQUEST_URL } from '../../../support/scripted-gh';
import { tempDir } from '../../../support/temp';

describe('the Git steps of a result', () => {
  const envWith = (folder: string) => ({ HOME: tempDir(), PATH: folder + delimiter + process.env.PATH });
  function newRepository(): string {
    const folder = tempDir();
    writeFiles(folder, { 'app/a.js': 'a\n' });
    initRepository(folder);
    return folder;
  }

  it('leaves out what checks wrote and the worktree’s own commits, and refuses a changed submodule', async () => {
    const [repository, path] = [newRepository(), join(tempDir(), 'work')];
    const withSubmodule = ['-c', 'protocol.file.allow=always', 'submodule'];
    git(repository, ...withSubmodule, 'add', newRepository(), 'vendor');
    commitAll(repository);
    git(repository, 'worktree', 'add', '--detach', path);
    git(path, ...withSubmodule, 'update', '--init');
    const [base, folder] = [git(path, 'rev-parse', 'HEAD'), join(path, 'app')];
    const worktree = {
      name: 'work',
      path,
      folder,
      repository,
      origin: repository,
      base,
      filled: true,
      state: 'ready',
    } as const;
    const pass = { run: sampleRun({ folder }), outputs: ['coverage'] };
    const read = () =>
      readPassedFiles(new Git(envWith(tempDir())), worktree, pass, new Set(['app/report.xml']));

    writeFiles(folder, { 'a.js': 'b\n' });
    commitAll(path);
    writeFiles(folder, { 'new.js': '', 'coverage/index.html': '', 'report.xml': '' });
    const { parent, tree } = await read();
    assert.deepEqual([parent, git(path, 'diff', '--name-only', base, tree)], [base, 'app/a.js\napp/new.js']);
    writeFiles(path, { 'vendor/app/a.js': 'b\n' });
    await assert.rejects(read(), /changes vendor, which is a repository of its own/);
  });

  it('moves no branch of the remote that is not its own, and finds a pull request that is open already', async () => {
    const [root, remote, gh] = [newRepository(), tempDir(), installGh()];
    git(remote, 'init', '--bare');
    git(root, 'remote', 'add', 'origin', remote);
    git(root, 'push', 'origin', 'main:work');
    const earlier = git(root, 'rev-parse', 'HEAD');
    commitAll(root);
    const draft = { branch: 'work', commit: git(root, 'rev-parse', 'HEAD'), title: 'Work', body: '' };
    const env = envWith(gh.folder);
    const open = (...ours: string[]) =>
      new PullRequests(new Git(env), env).open(root, draft, ours, new AbortController().signal);

    await assert.rejects(open(draft.commit), /origin has another branch named work/);
    assert.equal(git(remote, 'rev-parse', 'work'), earlier);
    gh.failWith(`a pull request for branch "work" into branch "main" already exists:\n${PULL_REQUEST_URL}`);
    assert.equal(await open(draft.commit, earlier), PULL_REQUEST_URL);
    assert.equal(git(remote, 'rev-parse', 'work'), draft.commit);
  });
});
