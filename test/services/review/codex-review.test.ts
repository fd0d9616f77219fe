import assert from 'node:assert/strict';
import { exec, gate, text } from '../../support/replies';
import { createReviewFixture, type ReviewFixture } from './fixture';

describe('Codex’s own review', () => {
  let fixture: ReviewFixture;
  beforeEach(async () => {
    fixture = await createReviewFixture();
    fixture.git('init', '-b', 'main');
    fixture.git('commit', '--allow-empty', '-m', 'First');
  });
  afterEach(() => fixture.close());

  it('runs as one turn with its findings, live and after reopening', async () => {
    const location = { absolute_file_path: fixture.at('a.ts'), line_range: { start: 1, end: 2 } };
    const finding = {
      title: 'Off by one',
      body: 'Too far.',
      confidence_score: 1,
      priority: 1,
      code_location: location,
    };
    const verdict = {
      overall_correctness: 'patch is incorrect',
      overall_explanation: 'One bug.',
      overall_confidence_score: 1,
    };
    fixture.model.push(exec('git status'), text(JSON.stringify({ findings: [finding], ...verdict })));
    await fixture.conversation.startReview({ kind: 'branch', branch: 'main' });
    await fixture.view.ended();

    for (const step of [async () => {}, fixture.reopen]) {
      await step();
      assert.deepEqual(
        fixture.view.turns.map(({ status }) => status),
        ['completed'],
      );
      assert.equal(fixture.view.items('command')[0]!.command, 'git status');
      assert.match(fixture.view.texts('reply').join(''), /^One bug\.[^{]*Off by one/);
    }
    assert.deepEqual(
      (await fixture.window.history.list('active')).entries.map(({ id }) => id),
      [fixture.view.id],
    );
  });

  it('can be stopped, and keeps a steer for the turn after it', async () => {
    const pause = gate();
    fixture.model.push([pause.step]);
    await fixture.conversation.startReview({ kind: 'uncommitted' });
    await pause.reached;
    await fixture.view.send('Meanwhile', 'steer');
    await fixture.conversation.settled();
    assert.partialDeepStrictEqual(fixture.conversation.state.pending, [{ state: 'queued' }]);

    await fixture.view.request({ type: 'stop' });
    assert.equal((await fixture.view.ended()).status, 'interrupted');
    await fixture.view.request({ type: 'resumeQueue' });
    assert.equal((await fixture.view.ended(2)).status, 'completed');
  });
});
