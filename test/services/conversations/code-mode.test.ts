// What only a model in code mode does. Other tests reach such a model through `support/code-mode.ts`.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { sideRequest } from '../../../src/services/codex/protocol';
import { DEFAULT_MODEL } from '../../support/codex-home';
import { readCatalog } from '../../../src/services/codex/protocol/requests/models';
import { createChatFixture } from '../../support/chat-fixture';
import { poll } from '../../support/poll';
import { call, escalatedExec, gate, script, text } from '../../support/replies';
import { toolOutputs } from '../../support/scripted-model';
import { shellGate } from '../../support/shell-gate';
import { createReviewFixture, listed, type ReviewFixture } from '../review/fixture';

const run = (cmd: string) => `await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })});`;
const add = (name: string) =>
  `await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${name}\n+new\n*** End Patch\n`)});`;

describe('a model in code mode', () => {
  let fixture: ReviewFixture;
  const undo = () => fixture.review.undo.lastTurn(fixture.conversation, {});
  beforeEach(async () => {
    fixture = await createReviewFixture();
    fixture.configure({ model: DEFAULT_MODEL });
  });
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  it('is Codex’s default, and each call of its script is a step that can be undone', async () => {
    fixture.write({ 'old.txt': 'old\n' });
    const before = fixture.dump();
    const both = `await Promise.all([${[run('rm old.txt'), add('b.txt')].map((each) => each.slice(6, -1))}]);`;
    const turn = await fixture.turn(script(`${add('a.txt')} ${run('echo more >> a.txt')} ${both}`));
    assert.deepEqual([fixture.view.items('command').length, fixture.view.items('fileChange').length], [2, 2]);
    assert.deepEqual(listed(turn), ['added a.txt +2 -0', 'added b.txt +1 -0', 'deleted old.txt +0 -1']);
    await undo();
    assert.deepEqual(fixture.dump(), before);
    const { defaultModel } = await readCatalog(await fixture.window.codex.server.connection());
    assert.equal(defaultModel, DEFAULT_MODEL);
  });

  it('has the changes recorded that its script makes after it has yielded @long', async () => {
    const { command, open } = shellGate();
    const turn = await fixture.pausedTurn([script(`yield_control(); ${run(command)} ${add('late.txt')}`)]);
    open();
    await fixture.view.until(() => fixture.view.items('fileChange')[0]?.status === 'done');
    assert.deepEqual(listed(await turn.finish()), ['added late.txt +1 -0']);
  });

  it('has the changes recorded that its script makes in the next turn @long', async () => {
    const { command, open } = shellGate('waits');
    const turn = await fixture.pausedTurn([
      script(`yield_control(); ${run(command)} ${add('late.txt')} ${run('echo x > later.txt')}`),
    ]);
    await fixture.view.until(() => fixture.view.items('command')[0]?.outputTail);
    await turn.finish();
    open();
    await fixture.view.until(() => fixture.view.items('command')[0]?.status === 'done');
    assert.equal(existsSync(fixture.at('late.txt')), false);
    const next = await fixture.pausedTurn([]);
    await poll('the last write', () => existsSync(fixture.at('later.txt')));
    await next.finish();
    assert.deepEqual(await fixture.unreviewed(), ['added late.txt', 'added later.txt']);
  });

  it('has its script ended by Stop @long', async () => {
    const { command, open } = shellGate('waits');
    fixture.model.push(script(`try { ${run(command)} } finally { ${add('late.txt')} }`));
    await fixture.view.send('Go');
    await fixture.view.until(() => fixture.view.items('command')[0]?.outputTail);
    await fixture.view.request({ type: 'stop' });
    await fixture.view.ended();
    open();
    await fixture.turn('true');
    assert.equal(existsSync(fixture.at('late.txt')), false);
  });

  it('has its subagent’s approval and changes in the conversation', async () => {
    const { model, view } = fixture;
    const helped = gate();
    const spawn = call(
      'spawn_agent',
      { task_name: 'helper', message: 'Help' },
      { namespace: 'collaboration' },
    );
    const parent = [spawn, [() => helped.reached, text('Done.')]];
    const child = [escalatedExec('echo x > made.txt'), [() => void helped.step(), text('Helped.')]];
    const isParent = ({ headers }: (typeof model.requests)[number]) =>
      headers['thread-id'] === model.requests[0]!.headers['thread-id'];
    model.push(...Array(4).fill((request) => (isParent(request) ? parent : child).shift()));
    await view.send('Delegate');
    const answer = { kind: 'decision', decision: 'accept' } as const;
    await view.request({ type: 'answer', promptId: (await view.prompt()).id, answer });
    await view.ended();
    assert.deepEqual(await fixture.unreviewed(), ['added made.txt']);
    assert.equal(view.items('subagent')[0]!.summary, 'Subagent /root/helper started');
    assert.deepEqual(view.items('unknown'), []);
  });
});

describe('a side request to a model in code mode', () => {
  it('can run no command, and its remarks are not taken for its answer', async () => {
    const replies = [
      [text('Let me look.', { phase: 'commentary' }), script('text(ALL_TOOLS.map(({ name }) => name))')],
      call('send_message_to_user_async', { message: 'Nearly there.' }),
      text('{}', { phase: 'final_answer' }),
    ];
    const fixture = await createChatFixture([], { side: () => replies.shift() });
    try {
      fixture.configure({ model: DEFAULT_MODEL });
      const connection = await fixture.openWindow().codex.server.connection();
      const request = { instructions: '', text: 'Name it', outputSchema: {} };
      assert.equal(await sideRequest(connection, request, new AbortController().signal), '{}');
      const [tools] = toolOutputs(fixture.model.sideRequests[1]!.body.input);
      assert.match(tools!, /"apply_patch"/);
      assert.doesNotMatch(tools!, /exec_command|write_stdin|spawn_agent/);
    } finally {
      await fixture.close();
    }
  });
});
