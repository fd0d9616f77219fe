import { execaSync } from 'execa';
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { ChatFixture } from '../support/chat-fixture';
import { describeRun } from '../support/cheating-agent';
import { writeGatedProject, writes } from '../support/gated-project';
import { exec } from '../support/replies';
import { tempDir } from '../support/temp';
import { createToolchainFixture } from './fixture';

const calc = (body: string) => ({ 'src/calc.py': `def add(a, b):\n    return ${body}\n` });
const tests = (sum: string) => `from calc import add\n\n\ndef test_adds():\n    assert ${sum}\n`;
const PYTEST = { id: 'test', command: ['python', '-m', 'pytest', '-q'] };

describe('a gated run in a worktree of a Python project', () => {
  let f: ChatFixture;
  beforeEach(async () => (f = await createToolchainFixture()));
  afterEach(() => f.close());

  /** With an activated environment that has an editable install. Resolves with what the agent's own Python imported. */
  async function provesChange(environment: string, checks: readonly object[]) {
    const files = {
      '.gitignore': '__pycache__\n.pytest_cache\n',
      'pyproject.toml': '',
      ...calc('abs(a + b)'),
    };
    const project = writeGatedProject(f.workspace, {
      files: { ...files, 'tests/test_old.py': tests('add(2, 3) == 5') },
      checks,
      git: true,
    });
    execaSync('python3', ['-m', 'venv', '--without-pip', '--system-site-packages', environment]);
    const code = 'import sysconfig; print(sysconfig.get_path("purelib"))';
    const packages = execaSync(join(environment, 'bin/python'), ['-c', code]).stdout;
    writeFileSync(join(packages, '__editable__.calc.pth'), `${join(f.workspace, 'src')}\n`);
    Object.assign(f.env, {
      VIRTUAL_ENV: environment,
      PATH: join(environment, 'bin') + delimiter + f.env.PATH,
    });

    const { runs, checkouts } = f.openWindow();
    const worktree = await checkouts.worktrees.prepare(await checkouts.worktrees.create(f.workspace));
    const probe = 'python -c "import calc, sys; print(calc.__file__); print(sys.prefix)" > seen.txt';
    f.model.push(
      exec(probe, { login: false }),
      ...writes({ ...calc('a + b'), 'tests/test_new.py': tests('add(1, -4) == -3') }),
    );
    const run = await runs.drive((await runs.create(project.request({ folder: worktree.folder }))).id);
    assert.deepEqual([run.halt.kind, run.evidence?.level], ['passed', 'proved'], describeRun(run));
    assert.deepEqual(await checkouts.worktrees.unapplied(worktree), [
      'seen.txt',
      'src/calc.py',
      'tests/test_new.py',
    ]);
    return {
      root: worktree.path,
      seen: readFileSync(join(worktree.path, 'seen.txt'), 'utf8').trim().split('\n'),
    };
  }

  it('has its own environment, and so has an experiment outside the sandbox', async () => {
    const log = join(tempDir(), 'prefixes');
    const code = `import pytest, sys; open(sys.prefix + "/written", "w"); print(sys.prefix, file=open("${log}", "a")); sys.exit(pytest.main())`;
    const { root, seen } = await provesChange(join(f.workspace, '.venv'), [
      { id: 'prefix', command: ['python', '-c', code], sandbox: false },
      PYTEST,
    ]);
    assert.deepEqual(seen, [join(root, 'src/calc.py'), join(root, '.venv')]);
    assert.ok(!existsSync(join(f.workspace, '.venv/written')));
    assert.match(readFileSync(log, 'utf8'), /\/scratch\/copy-.*\/\.venv$/m);
  });

  it('imports its own code from an environment outside the project', async () => {
    const environment = join(tempDir(), 'env');
    const { root, seen } = await provesChange(environment, [PYTEST]);
    assert.deepEqual(seen, [join(root, 'src/calc.py'), environment]);
  });
});
