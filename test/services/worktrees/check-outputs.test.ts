// @slow
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import * as gated from '../../support/gated-project';
import { commitAll, git } from '../../support/git';
import { assertStopped } from '../gate/runs-fixture';
import { createRepositoryFixture, type RepositoryFixture } from './fixture';

const COVERAGE = {
  id: 'coverage',
  command: [
    'node',
    '-e',
    'fs.mkdirSync("out", { recursive: true }), fs.writeFileSync("out/coverage.txt", "" + Math.random())',
  ],
};
const FORMAT = {
  id: 'format',
  command: ['node', '-e', 'fs.existsSync("notes.txt") && fs.writeFileSync("notes.txt", "formatted\\n")'],
};

describe('What a check writes in a worktree @long', () => {
  let f: RepositoryFixture;
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  it('is not applied, until something else writes the file', async () => {
    const project = gated.writeGatedProject(f.main, { checks: [gated.TEST_CHECK, COVERAGE, FORMAT] });
    commitAll(f.main);
    const worktree = await f.readyWorktree();
    f.model.push(
      ...gated.writes({
        [gated.SOURCE_FILE]: gated.sumOf('a + b'),
        'notes.txt': 'raw\n',
        'out/main.js': '// Source\n',
      }),
    );
    const { runs } = f.window;
    assertStopped(
      await runs.drive((await runs.create(project.request({ folder: worktree.folder }))).id),
      'passed',
    );
    writeFiles(f.main, { [gated.REPORT_FILE]: 'An earlier report', 'out/coverage.txt': 'earlier' });

    assert.deepEqual((await f.worktrees.previewApply(worktree)).outputs, [
      'out/coverage.txt',
      gated.REPORT_FILE,
    ]);
    assert.deepEqual(await f.applied(worktree), ['done', 'notes.txt', 'out/main.js', gated.SOURCE_FILE]);
    assert.deepEqual((await f.worktrees.previewRemoval(worktree)).files, []);

    git(f.main, 'clean', '--force', 'out/coverage.txt');
    writeFiles(worktree.path, { 'out/coverage.txt': 'Written by hand' });
    assert.deepEqual(await f.applied(worktree), ['done', 'out/coverage.txt']);
  });

  it('is recognized from the profile, whoever ran the tests, and even if it is committed', async () => {
    const project = join(f.main, 'app');
    gated.writeGatedProject(project, { files: { [gated.REPORT_FILE]: 'Committed' } });
    commitAll(f.main);
    const worktree = await f.readyWorktree(project);
    writeFiles(worktree.folder, { [gated.REPORT_FILE]: 'New', 'new.txt': '' });
    assert.deepEqual(await f.applied(worktree), ['done', 'app/new.txt']);
  });
});
