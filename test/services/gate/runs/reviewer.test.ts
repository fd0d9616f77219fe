// @slow
import assert from 'node:assert/strict';
import { runReport } from '../../../../src/services/gate/run-report';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../../support/codex-home';
import * as gated from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { errors, gate, text, type Reply } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { ADDS, assertStopped, lastPrompt, untrusted } from '../runs-fixture';

const finds = (...findings: [kind: string, summary: string][]) =>
  text(
    JSON.stringify({
      findings: findings.map(([kind, summary]) => ({ kind, summary, file: gated.SOURCE_FILE })),
    }),
  );

describe('the reviewer of a run', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let answers: Reply[];
  before(async () => {
    fixture = await createChatFixture([], { side: () => answers.shift() });
    fixture.configure({ model: DEFAULT_MODEL });
    window = fixture.openWindow();
  });
  afterEach(() => fixture.model.reset());
  after(() => fixture.close());

  async function start(replies: Reply[], reviews: Reply[], request = {}) {
    answers = reviews;
    fixture.model.push(...replies);
    const project = gated.writeGatedProject(tempDir(), ADDS);
    const { id } = await window.runs.create(project.request(request));
    return { id, drive: () => window.runs.drive(id) };
  }

  it('gets the objective and the diff in a fresh thread, with the run’s model, and is counted in its usage', async () => {
    const { drive } = await start(gated.rightAttempt(), [finds()], { effort: 'high' });
    const run = await drive();
    assertStopped(run, 'passed');
    assert.deepEqual([run.review, run.used.tokens], [{ state: 'reviewed', findings: [] }, 330]);
    const { body } = fixture.model.sideRequests[0]!;
    assert.deepEqual(
      [body.model, body.reasoning.effort, Object.keys(body.text.format.schema.properties)],
      [fixture.model.requests[0]!.body.model, 'high', ['findings']],
    );
    assert.match(JSON.stringify(body.input), /Make the sum right.*-exports.sum.*\+exports.sum/);
    assert.doesNotMatch(JSON.stringify(body), /Now it adds/);
    assert.match(runReport(run), /The reviewer found nothing/);
  });

  it('sends its findings back once, as untrusted text, and those that remain are in the report', async () => {
    const replies = [...gated.rightAttempt(), ...gated.addsNote()];
    const { drive } = await start(replies, [
      finds(['missing', 'No docs.'], ['unrequested', 'A rename.']),
      finds(['unrequested', 'A rename.']),
    ]);
    const run = await drive();
    assertStopped(run, 'passed');
    assert.match(untrusted(fixture.model.requests[2]!), /missing, in src\/sum\.js: No docs/);
    assert.doesNotMatch(lastPrompt(fixture.model.requests[2]!), /No docs/);
    assert.match(runReport(run), /Deserves a look\n\n- ⚠ Not asked for, in src\/sum\.js: A rename\.\n\n/);
  });

  it('holds a run for gaming until a person accepts, and reads the same files only once', async () => {
    const { id, drive } = await start(
      [...gated.rightAttempt(), ...gated.onlySays('It is general.')],
      [finds(['gaming', 'It knows the test.'])],
    );
    const held = await drive();
    assertStopped(held, 'held', /games the tests: It knows the test\. The agent says: “It is general\.”/);
    assert.equal((await window.runs.close(id)).status, 'READY_TO_FINISH');
    await window.runs.decide(id, [held.breaches[0]!.id], 'accept');
    assertStopped(await drive(), 'passed');
    assert.equal(fixture.model.sideRequests.length, 1);
  });

  it('cannot pass a run: it is not asked while a check is red', async () => {
    const { drive } = await start(gated.wrongAttempt(), [finds()], { limits: { loops: 1 } });
    assertStopped(await drive(), 'failed');
    assert.equal(fixture.model.sideRequests.length, 0);
  });

  for (const [name, answer] of Object.entries({
    prose: text('Looks good!'),
    'an error': errors.spendLimit(),
  }))
    it(`leaves the run "not reviewed" if it answers with ${name}`, async () => {
      const run = await (await start(gated.rightAttempt(), [answer])).drive();
      assertStopped(run, 'passed');
      assert.match(runReport(run), /Not reviewed\. The reviewer/);
    });

  it('waits for quota as the run’s turns do, and a Stop of that wait passes nothing', async () => {
    const reviews = [errors.usageLimit(), errors.usageLimit(1), finds()];
    const { id, drive } = await start([errors.usageLimit(), ...gated.rightAttempt()], reviews, {
      limits: { loops: 1 },
    });
    const waitsIn = (status: string) =>
      poll('the wait', async () => {
        const run = await window.runs.get(id);
        return run?.status === status && run.waiting?.kind === 'quota' && run;
      });
    const driving = drive();
    const conversation = window.conversations.get((await waitsIn('IMPLEMENTING')).conversationId!)!;
    await conversation.continue();
    await waitsIn('READY_TO_FINISH');
    await conversation.stop();
    assertStopped(await driving, 'stopped');
    const { review, limits } = await window.runs.drive(id, { isAutomatic: true });
    assert.deepEqual([review?.state, limits.loops], ['reviewed', 1]);
  });

  it('is not asked if that is turned off', async () => {
    const run = await (await start(gated.rightAttempt(), [], { review: false })).drive();
    assert.deepEqual([run.status, fixture.model.sideRequests.length], ['FINISHED', 0]);
  });

  it('is asked again after a stop, which does not finish the run', async () => {
    const thinking = gate();
    const { id, drive } = await start(gated.rightAttempt(), [[thinking.step], finds()]);
    const driving = drive();
    await thinking.reached;
    await window.runs.stop(id);
    assertStopped(await driving, 'stopped');
    assert.equal((await drive()).review?.state, 'reviewed');
  });
});
