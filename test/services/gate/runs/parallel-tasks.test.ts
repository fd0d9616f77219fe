// @slow
import assert from 'node:assert/strict';
import {
  addsNote,
  onlySays,
  REPORT_FILE,
  runsCommand,
  SOURCE_FILE,
  sumOf,
  task,
  TEST_CHECK,
  writes,
} from '../../../support/gated-project';
import { git } from '../../../support/git';
import { gate, type Reply } from '../../../support/replies';
import { assertStopped, lastPrompt, QUICK, untrusted, useRuns } from '../runs-fixture';

const GROUP = { ...QUICK, tasks: ['a', 'b'].map((id) => task(id, { parallel_group: 'both' })) };

describe('the tasks of a parallel group @long', () => {
  const suite = useRuns({ unsandboxed: true });

  /** Neither task gets its first reply until both have asked. */
  function atOnce(turns: Record<string, Reply[]>): void {
    const waiting = new Set(Object.keys(turns));
    const together = Promise.withResolvers<void>();
    const respond: Parameters<typeof suite.model.push>[0] = async (request) => {
      const id = /\((\w+)\)/.exec(lastPrompt(request))![1]!;
      if (waiting.delete(id) && waiting.size === 0) together.resolve();
      await together.promise;
      return turns[id]!.shift();
    };
    suite.model.push(...Object.values(turns).flatMap((turn) => turn.map(() => respond)));
  }

  it('run at once in worktrees that have the uncommitted work, and are merged back', async () => {
    const { project, drive } = await suite.create({ ...GROUP, git: true });
    project.write({ 'draft.txt': 'draft\n' });
    atOnce({ a: writes({ 'a.txt': 'a\n' }), b: writes({ 'b.txt': 'b\n', 'draft.txt': null }) });
    const run = await drive();
    assertStopped(run, 'passed');
    assert.equal(git(project.folder, 'status', '--porcelain', '*.txt'), '?? a.txt\n?? b.txt');
    const titles = run.tasks.map((each) => suite.window.conversations.get(each.conversationId!)?.state.title);
    assert.deepEqual(titles, ['sum: Task a', 'sum: Task b']);
    assert.equal(git(project.folder, 'worktree', 'list').trim().split('\n').length, 1);
  });

  it('may add files outside a sparse checkout, and see those that earlier tasks added', async () => {
    const { project, drive } = await suite.create({ ...GROUP, git: true });
    git(project.folder, 'sparse-checkout', 'set', '--cone', 'src', 'test', '.codex');
    project.write({ 'notes/draft.txt': 'draft\n' });
    atOnce({ a: writes({ 'docs/a.md': 'a\n' }), b: runsCommand('cp notes/draft.txt notes/b.txt') });
    assertStopped(await drive(), 'passed');
    assert.deepEqual([project.read('docs/a.md'), project.read('notes/b.txt')], ['a\n', 'draft\n']);
    assert.equal(git(project.folder, 'worktree', 'list').trim().split('\n').length, 1);
  });

  it('do not conflict in the files that the checks write', async () => {
    const coverage = { id: 'coverage', command: ['node', '-e', 'fs.writeFileSync("coverage.txt", "0")'] };
    const files = { [SOURCE_FILE]: sumOf('a + b') };
    const { drive } = await suite.create({ ...GROUP, git: true, files, checks: [TEST_CHECK, coverage] });
    const turn = (id: string) => runsCommand(`echo ${id} | tee ${id}.txt coverage.txt ${REPORT_FILE}`);
    atOnce({ a: turn('a'), b: turn('b') });
    const run = await drive();
    assertStopped(run, 'passed');
    assert.deepEqual(run.failures, []);
  });

  it('report a merge conflict as a failure, which only a change to the file resolves', async () => {
    const file = (top: string, end = 'end') => ({ 'both.txt': `${top}\n1\n2\n3\n${end}\n` });
    const tasks = [...GROUP.tasks, task('c', { parallel_group: 'both' })];
    const { project, drive } = await suite.create({ ...QUICK, tasks, git: true, files: file('old') });
    atOnce({
      a: writes(file('a')),
      b: writes({ ...file('b'), 'b.txt': 'b\n' }),
      c: writes(file('old', 'c')),
    });
    suite.model.push(...onlySays('Merged.'), ...onlySays('Really.'));
    const failed = await drive();
    assertStopped(failed, 'failed', /Task b conflicts with other work: both\.txt/);
    assert.partialDeepStrictEqual(failed.tasks, [{ status: 'done' }, { status: 'needs_rework' }]);
    assert.deepEqual([project.read('both.txt'), project.read('b.txt')], ['a\n1\n2\n3\nc\n', 'b\n']);
    assert.match(untrusted(suite.model.requests[6]!), /-old\n\+b/);

    suite.model.push(...writes(file('a and b', 'c')));
    assertStopped(await drive(), 'passed');
  });

  it('continue in their worktrees after a stop', async () => {
    const { id, project, drive } = await suite.create({ ...GROUP, git: true });
    const [a, b] = [gate(), gate()];
    atOnce({
      a: [writes({ 'a.txt': 'a\n' })[0]!, [a.step]],
      b: [writes({ 'b.txt': 'b\n' })[0]!, [b.step]],
    });
    const driving = drive();
    await Promise.all([a.reached, b.reached]);
    await suite.runs.stop(id);
    assertStopped(await driving, 'stopped');

    atOnce({ a: onlySays('Done.'), b: onlySays('Done.') });
    assertStopped(await drive(), 'passed');
    assert.deepEqual([project.read('a.txt'), project.read('b.txt')], ['a\n', 'b\n']);
  });

  it('run one at a time, and say why, if no worktree can be set up', async () => {
    const { drive } = await suite.create({
      ...GROUP,
      git: true,
      files: { '.codex/wheelhouse/worktree.json': '{' },
    });
    suite.model.push(...onlySays('Done.'), ...addsNote());
    const run = await drive();
    assertStopped(run, 'passed');
    assert.match(run.outputs[0]!.summary, /run one at a time.*worktree\.json/);
  });

  it('run one at a time without Git', async () => {
    const { drive } = await suite.create(GROUP);
    suite.model.push(...onlySays('The first is done.'), ...addsNote());
    assertStopped(await drive(), 'passed');
    assert.match(JSON.stringify(suite.model.requests[1]!.body.input), /The first is done/);
  });
});
