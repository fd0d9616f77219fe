import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { nextEvent } from '../../../support/codex-fixture';
import * as gated from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { ask, escalatedExec, text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { assertStopped, QUICK, runWhen, useRuns } from '../runs-fixture';

const ACCEPT = { kind: 'decision', decision: 'accept' } as const;

describe('a run in which Codex asks', function () {
  this.timeout(90_000);
  const suite = useRuns();

  it('shows the wait of its parallel tasks to other processes, and does not count it', async () => {
    const tasks = ['a', 'b'].map((id) => gated.task(id, { parallel_group: 'both' }));
    const { id, drive } = await suite.create({ ...QUICK, tasks, git: true });
    const other = suite.fixture.openWindow('Other');
    suite.model.push(escalatedExec('touch a'), escalatedExec('touch b'), text('A.'), text('B.'));
    const changed = nextEvent(other.approvals.onChange);
    const home = tempDir();
    const elsewhere = suite.fixture.openWindow('Elsewhere', { settings: () => ({ home }) });
    const changedElsewhere = nextEvent(elsewhere.approvals.onChange);
    await elsewhere.inbox.list();
    const driving = drive();
    await Promise.all([changed, changedElsewhere]);
    const [first, second] = await poll('both approvals', async () => {
      const all = await other.approvals.list();
      return all.length === 2 && all;
    });
    const foreign = { kind: 'approval', isInOtherHome: true };
    assert.partialDeepStrictEqual(await elsewhere.inbox.list(), [foreign, foreign]);
    await elsewhere.close();
    const before = await runWhen(other.runs, id, ({ waiting }) => waiting);
    assert.match(JSON.stringify(before.waiting), /"prompt".*Codex asks for approval to run “touch [ab]”/);

    // Time is the subject here.
    await sleep(1000);
    const stored = nextEvent(suite.runs.onChange).then(() => suite.runs.get(id));
    const answers = await Promise.allSettled(
      [first!, first!].map((each) => other.approvals.answer(each.id, ACCEPT)),
    );
    assert.deepEqual(answers.map(({ status }) => status).sort(), ['fulfilled', 'rejected']);
    assert.ok((await stored)!.used.seconds - before.used.seconds < 0.5);
    await runWhen(
      other.runs,
      id,
      ({ waiting }) => waiting?.kind === 'prompt' && waiting.approvalId === second!.id,
    );
    await other.approvals.answer(second!.id, ACCEPT);
    const run = await driving;
    assertStopped(run, 'passed');
    assert.deepEqual([run.waiting, await other.approvals.list()], [undefined, []]);
    await other.close();
  });

  it('declines in planning and in a task without announcing it, and records what it declined', async () => {
    const { drive, project } = await suite.create(QUICK, { templatePath: undefined });
    const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
    suite.model.push(
      ask([{ id: 'c', header: 'Colour', question: 'Which?', options }]),
      ...gated.plans(gated.FIX_TASK),
    );
    suite.model.push(escalatedExec('touch no\ntouch \u202eno'), ...gated.addsNote());
    const announced: unknown[] = [];
    suite.window.conversations.onPrompt(({ prompt }) => announced.push(prompt));
    const run = await drive({ onApproval: 'decline' });
    assertStopped(run, 'passed');
    assert.deepEqual(run.declined, [
      'Codex asks “Which?”.',
      String.raw`Codex asks for approval to run “touch no\ntouch \u202eno”.`,
    ]);
    assert.deepEqual(announced, []);
    assert.throws(() => project.read('no'), /ENOENT/);
  });
});
