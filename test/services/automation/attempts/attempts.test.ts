// @slow
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { AttemptsRequest } from '../../../../src/services/automation/attempts';
import type { AttemptGroup } from '../../../../src/shared/attempts';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { SOURCE_FILE, TEST_FILE, writeGatedProject } from '../../../support/gated-project';
import { commitAll, git } from '../../../support/git';
import { poll } from '../../../support/poll';
import { gate, type Step } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { agentByModel, CLAMP_PROJECT, OBJECTIVE, WORK, type Work } from './attempts-fixture';

describe('several attempts', function () {
  this.timeout(240_000);
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let beforeTurn: (model: string) => Step;
  before(async () => {
    fixture = await createChatFixture(agentByModel((model) => beforeTurn(model)));
    window = fixture.openWindow();
  });
  beforeEach(() => {
    beforeTurn = () => [];
    fixture.model.reset();
  });
  afterEach(() => assert.deepEqual(fixture.errors.splice(0), []));
  after(() => fixture.close());

  async function create(models: readonly Work[], more: Partial<AttemptsRequest> = {}) {
    const project = writeGatedProject(tempDir('my 项目'), CLAMP_PROJECT);
    const request = project.request({ name: 'clamp', objective: OBJECTIVE, review: false });
    const { id } = await window.attempts.create({ ...request, count: models.length, models, ...more });
    return { project, id };
  }
  const outcomes = ({ attempts }: AttemptGroup) =>
    attempts.map(({ run, problem }) => problem ?? run?.halt?.kind);
  const runId = ({ attempts }: AttemptGroup, number: number) => attempts[number - 1]!.run!.id;
  const waiting = async (id: string) =>
    (await window.attempts.listWaiting()).filter((each) => each.id === id).map(({ status }) => status);

  it('ranks by the others’ tests, from one commit, and abandons the rest once the chosen one is taken', async () => {
    const { attempts } = window;
    const { project, id } = await create(['partial', 'padded', 'whole'], { parallel: 2 });
    const start = git(project.folder, 'rev-parse', 'HEAD');
    project.write({ 'later.txt': 'Committed while the attempts wait.\n' });
    commitAll(project.folder);
    assert.deepEqual(await waiting(id), []);
    const working: number[] = [];
    beforeTurn = () => async () =>
      working.push((await attempts.get(id))!.attempts.filter(({ run }) => run?.ownerLabel).length);

    const group = await attempts.drive(id);
    assert.deepEqual(outcomes(group), ['passed', 'passed', 'passed']);
    assert.equal(Math.max(...working), 2);
    for (const { run } of group.attempts) assert.equal(git(run!.folder, 'rev-parse', 'HEAD'), start);
    assert.deepEqual(
      group.attempts.map(({ rank, cross }) => [
        rank,
        ...cross.map((each) => `${each.from}: ${each.passed}/${each.failed}/${each.unfit}`),
      ]),
      [
        [3, '2: 1/0/5', '3: 1/1/0'],
        [2, '1: 1/0/0', '3: 2/0/0'],
        [1, '1: 1/0/0', '2: 1/0/5'],
      ],
    );
    assert.match(group.message, /^Attempt 3 won because .* its diff is smaller: 4 lines against 8\.$/);
    assert.deepEqual([group.winnerId, await waiting(id)], [runId(group, 3), ['won']]);
    assert.deepEqual(
      (await attempts.differences(id, 1, 3)).map(({ path }) => path),
      [SOURCE_FILE, TEST_FILE].map((path) => join(project.folder, path)),
    );
    for (const { run } of group.attempts)
      assert.equal((await window.runs.compare(run!)).sincePass, undefined);

    const chosen = await attempts.choose(id, runId(group, 2));
    assert.equal(chosen.message, 'You chose attempt 2, although attempt 3 ranks first.');
    assert.equal(git(project.folder, 'status', '--porcelain'), '');
    const { worktrees } = window.checkouts;
    await worktrees.apply(worktrees.containing(group.attempts[1]!.run!.folder)!);
    assert.equal(project.read(SOURCE_FILE), WORK.padded[SOURCE_FILE]);
    await poll(
      'the others to be abandoned',
      async () => String(outcomes((await attempts.get(id))!)) === 'abandoned,passed,abandoned',
    );
    assert.deepEqual([(await attempts.get(id))!.status, await waiting(id)], ['taken', []]);
    await assert.rejects(attempts.choose(id, runId(group, 3)), /A result has been taken/);
  });

  it('lets no held attempt win or be chosen, and follows when it is accepted and passes', async () => {
    const { attempts, runs, results } = window;
    const { id } = await create(['held', 'untested']);
    const group = await attempts.drive(id);
    assert.deepEqual(outcomes(group), ['held', 'passed']);
    assert.equal(group.message, 'Attempt 2 won because no other attempt passed.');
    const held = group.attempts[0]!.run!;
    await assert.rejects(attempts.choose(id, held.id), /Attempt 1 cannot be chosen \(held\)/);

    await runs.decide(
      held.id,
      held.breaches.map((each) => each.id),
      'accept',
    );
    await results.drive(held.id);
    const after = (await attempts.get(id))!;
    assert.equal(after.message, 'Attempt 1 won because its change is proved, and that of attempt 2 is not.');
    assert.deepEqual(after.attempts[1]!.cross[0]!.failures, [
      `${TEST_FILE} > keeps zero`,
      `${TEST_FILE} > clamps`,
    ]);

    assert.deepEqual(outcomes(await attempts.abandon(id)), ['abandoned', 'abandoned']);
    assert.deepEqual(
      [await waiting(id), window.checkouts.worktrees.containing(held.folder)?.done?.reason],
      [[], 'abandoned'],
    );
  });

  it('shares one budget, which only a person’s resume renews, and stops from another window', async () => {
    const { attempts } = window;
    // Each request to the model uses 110 tokens, and an attempt needs two.
    const { id } = await create(['untested', 'whole', 'whole'], { parallel: 1, limits: { tokens: 100 } });
    const spent = await attempts.drive(id);
    assert.deepEqual(
      [spent.status, spent.isOverBudget, spent.attempts[1]!.run],
      ['noWinner', true, undefined],
    );
    assert.match(spent.message, /2 out of budget\. The budget ran out/);
    const asked = fixture.model.requests.length;
    await attempts.drive(id);
    assert.equal(fixture.model.requests.length, asked);

    const held = gate();
    beforeTurn = () => held.step;
    await attempts.reopen(id, { limits: { tokens: 10_000 } });
    const driving = attempts.drive(id);
    await held.reached;
    const other = fixture.openWindow('Second');
    await assert.rejects(other.attempts.drive(id), /active in “First”/);
    assert.equal((await other.attempts.stop(id)).status, 'interrupted');
    assert.deepEqual(
      [outcomes(await driving), await waiting(id)],
      [['stopped', undefined, undefined], ['interrupted']],
    );

    await attempts.reopen(id, { limits: { totalSeconds: 0.5 } });
    const late = await attempts.drive(id);
    assert.deepEqual([late.isOverBudget, late.attempts[1]!.run], [true, undefined]);
    assert.ok(late.used.seconds >= late.budget.seconds!);
  });

  it('refuses bad input before it stores anything', async () => {
    await assert.rejects(create(['whole']), /from 2 to 8, not 1/);
    await assert.rejects(create(['whole', 'held', 'partial'], { count: 2 }), /3 models for 2 attempts/);
    await assert.rejects(create(['whole', 'held'], { folder: tempDir() }), /needs a Git repository/);
    await assert.rejects(create(['whole', 'held'], { branch: 'main' }), /main/);
  });
});
