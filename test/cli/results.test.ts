// @slow
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeFiles } from '../support/codex-fixture';
import * as project from '../support/gated-project';
import { git } from '../support/git';
import { installGh, PULL_REQUEST_URL } from '../support/scripted-gh';
import { tempDir } from '../support/temp';
import { createCli, type Cli } from './fixture';

const { SOURCE_FILE, sumOf } = project;
const RUN = ['run', '--objective', 'Make the sum right', '--tasks', 'fix', '--no-review'];
const HOOK = '#!/bin/sh\ntouch "$HOOK_MARK"\n';

describe('runs that end in a branch', function () {
  this.timeout(240_000);
  let cli: Cli;
  let files: project.GatedProject;
  const inRepository = (...args: string[]) => git(cli.workspace, ...args);

  beforeEach(async () => {
    cli = await createCli();
    const more = {
      '.gitignore': '.env\n',
      '.gitattributes': '*.txt text eol=crlf\n',
      '.codex/wheelhouse/worktree.json': '{"copy": [".env"]}',
      '.env': 'TOKEN=private\n',
      'old.md': 'Old\n',
    };
    files = project.writeGatedProject(cli.workspace, { git: true, files: more });
  });
  afterEach(() => cli.close());

  function setIdentity(): void {
    inRepository('config', 'user.name', 'Ada');
    inRepository('config', 'user.email', 'ada@example.com');
  }

  it('commits exactly what passed, signed, and opens a pull request when that is retried', async () => {
    const [remote, keys, gh] = [tempDir(), tempDir(), installGh()];
    const mark = join(keys, 'a hook ran');
    const options = { env: { PATH: gh.folder + delimiter + process.env.PATH, HOOK_MARK: mark } };
    const refused = async (pattern: RegExp, ...args: string[]) =>
      assert.match((await cli.exits(2, [...RUN, ...args], options)).stderr, pattern);
    await refused(/does not know who you are/, '--branch', 'sum');
    setIdentity();
    await refused(/main exists already/, '--branch', 'main');
    await refused(/no remote/, '--pr');
    assert.equal(inRepository('worktree', 'list').split('\n').length, 1);

    git(remote, 'init', '--bare');
    inRepository('remote', 'add', 'origin', remote);
    inRepository('push', 'origin', 'main');
    writeFiles(
      keys,
      { sign: '#!/bin/sh\ncat >/dev/null\nprintf "\\n[GNUPG:] SIG_CREATED \\n" >&2\necho signed\n' },
      0o755,
    );
    inRepository('config', 'gpg.program', join(keys, 'sign'));
    inRepository('config', 'commit.gpgSign', 'true');
    const hooks = ['pre-commit', 'pre-push', 'reference-transaction'].map((name) => [`.husky/${name}`, HOOK]);
    writeFiles(cli.workspace, Object.fromEntries(hooks), 0o755);
    inRepository('config', 'core.hooksPath', '.husky');
    files.write({ 'old.md': 'Mine\n' });
    const checkout = () => [
      inRepository('status', '--porcelain', '--branch'),
      inRepository('ls-files', '--stage'),
    ];
    const before = checkout();

    const edits = [
      `printf '${sumOf('a + b').trim()}\\n' > ${SOURCE_FILE}`,
      "printf 'one\\r\\n' > notes.txt; echo true > run.sh; chmod +x run.sh; ln -s run.sh link",
      'rm old.md; echo dist > .gitignore',
    ];
    cli.model.push(...project.runsCommand(edits.join('; ')));
    gh.failWith('HTTP 502');
    const { stdout, stderr } = await cli.exits(1, [...RUN, '--pr'], options);
    assert.match(stderr, /without your uncommitted changes to 4 files/);
    assert.match(stdout, /No pull request was created[^]*HTTP 502/);

    const { folder, result } = await cli.json(0, ['status']);
    const branch = 'wheelhouse/make-the-sum-right';
    assert.equal(result.branch, branch);
    writeFiles(folder, { [SOURCE_FILE]: sumOf('0') });
    gh.failWith('');
    assert.equal((await cli.json(0, ['pr'], options)).result.pull_request_url, PULL_REQUEST_URL);

    const changes = git(remote, 'diff', '--raw', 'main', branch).replace(/^:\d+ (\d+) \w+ \w+/gm, '$1');
    assert.deepEqual(changes.split('\n'), [
      '100644 M\t.gitignore',
      '120000 A\tlink',
      '100644 A\tnotes.txt',
      '000000 D\told.md',
      '100755 A\trun.sh',
      `100644 M\t${SOURCE_FILE}`,
    ]);
    assert.equal(git(remote, 'cat-file', '-s', `${branch}:notes.txt`), '4');
    assert.match(git(remote, 'show', `${branch}:${SOURCE_FILE}`), /a \+ b/);
    assert.match(
      git(remote, 'cat-file', 'commit', branch),
      /author Ada <ada@example.com>[^]*gpgsig signed\n\nMake the sum right\n\nPassed, proved by 1 test/,
    );
    assert.equal(
      gh.args(),
      `pr create --draft --head ${branch} --base main --title Make the sum right --body-file -`,
    );
    assert.match(gh.input(), /^## Gated run: Make the sum right\n\n✓ \*\*Passed, proved by 1 test/);
    assert.deepEqual(checkout(), before);
    assert.equal(existsSync(mark), false);
  });

  it('finds a run in a worktree from the repository, and does not guess between two', async () => {
    setIdentity();
    const { run_id: first } = await cli.json(0, ['start', '--objective', 'One', '--branch', 'one']);
    await cli.exits(0, ['start', '--objective', 'Two']);
    assert.match((await cli.exits(2, ['abandon'])).stderr, new RegExp(`several runs[^]*${first} {2}One`));
    assert.equal((await cli.json(0, ['abandon', '--task-name', 'two'])).outcome, 'abandoned');

    cli.model.push(...project.rightAttempt());
    const { run_id: id, result } = await cli.json(0, ['resume', '--tasks', 'fix', '--no-review']);
    assert.deepEqual([id, result.commit], [first, inRepository('rev-parse', 'one')]);
    assert.equal((await cli.json(0, ['gate', '--task-name', first], { cwd: tempDir() })).passed, true);

    // Neither a later pass in a worktree nor an earlier one stands for the run that is open in the checkout.
    const { run_id: open } = await cli.json(0, ['start', '--objective', 'Three']);
    await cli.exits(0, ['start', '--objective', 'Four', '--worktree']);
    assert.equal((await cli.json(0, ['status'])).run_id, open);
    cli.model.push(...project.rightAttempt());
    await cli.exits(0, ['resume', '--task-name', 'four', '--tasks', 'fix', '--no-review']);
    await cli.exits(1, ['gate']);
    assert.match((await cli.exits(2, ['pr'])).stderr, /newest run has no result.*"Four"/);
  });
});
