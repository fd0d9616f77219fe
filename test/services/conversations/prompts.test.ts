import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Decision } from '../../../src/shared/prompts';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../support/chat-fixture';
import { ask, call, escalatedExec, exec, patch, text } from '../../support/replies';
import { tempDir } from '../../support/temp';

const MCP_SERVER = `[mcp_servers.shop]
command = ${JSON.stringify(process.execPath)}
args = [${JSON.stringify(join(__dirname, '../../support/mcp-server.mjs'))}]
required = true`;

const decide = (view: View, promptId: string, decision: Decision) =>
  view.request({ type: 'answer', promptId, answer: { kind: 'decision', decision } });

describe('prompts', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('runs a command only after approval, and once however often it is answered', async () => {
    const log = join(tempDir(), 'log');
    fixture.model.push(escalatedExec(`echo ran >> ${log}`, 'To write outside.'), text('Done.'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    assert.partialDeepStrictEqual(prompt, { command: `echo ran >> ${log}`, reason: 'To write outside.' });
    assert.deepEqual([view.state.activity, existsSync(log)], ['waiting', false]);

    await view.session.receive({ type: 'ready' });
    assert.deepEqual(view.state.prompts, [prompt]);
    await Promise.all([decide(view, prompt.id, 'accept'), decide(view, prompt.id, 'decline')]);
    await view.ended();
    assert.equal(readFileSync(log, 'utf8'), 'ran\n');
    assert.deepEqual([view.state.prompts, view.errors], [[], []]);
  });

  it('keeps a prompt open after an answer that does not fit it', async () => {
    fixture.model.push(escalatedExec('touch made'), text('Then not.'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const { id } = await view.prompt();
    await view.request({ type: 'answer', promptId: id, answer: { kind: 'values', values: {} } });
    assert.deepEqual(view.errors, ['Codex did not offer that answer.']);

    await decide(view, id, 'decline');
    await view.ended();
    assert.equal(view.items('command')[0]!.status, 'declined');
    assert.equal(existsSync(join(fixture.workspace, 'made')), false);
  });

  it('shows the diff of a patch that needs approval under read-only access', async () => {
    const file = join(fixture.workspace, 'a.txt');
    writeFileSync(file, 'old\n');
    fixture.model.push(patch('*** Update File: a.txt\n@@\n-old\n+new'), text('Done.'));
    const view = fixture.openWindow().start();
    await view.request({ type: 'configure', settings: { access: 'read-only' } });
    await view.send('Go');
    const prompt = await view.prompt();
    assert.partialDeepStrictEqual(prompt, { edits: [{ path: file, diff: '@@ -1 +1 @@\n-old\n+new' }] });

    await decide(view, prompt.id, 'accept');
    await view.ended();
    assert.equal(readFileSync(file, 'utf8'), 'new\n');
  });

  it('grants exactly the permissions that were asked for', async () => {
    const [asked, other] = [tempDir(), tempDir()];
    fixture.configure({ features: 'request_permissions_tool = true' });
    fixture.model.push(
      call('request_permissions', {
        reason: 'For the cache.',
        permissions: { file_system: { write: [asked] } },
      }),
      exec(`touch ${asked}/a ${other}/a`),
      text('Done.'),
    );
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    assert.partialDeepStrictEqual(prompt, { kind: 'permissions', grants: [`Write ${asked}`] });

    await decide(view, prompt.id, 'accept');
    await view.ended();
    assert.deepEqual([existsSync(join(asked, 'a')), existsSync(join(other, 'a'))], [true, false]);
  });

  it('keeps each answer to a request for access in the transcript, also after reopening', async () => {
    const folders = [join(tempDir(), 'x\u202etxt.sh'), tempDir(), tempDir()];
    fixture.configure({ features: 'request_permissions_tool = true' });
    const requestFor = (path: string) =>
      call('request_permissions', { permissions: { file_system: { write: [path] } } });
    fixture.model.push(...folders.map(requestFor), text('Done.'));
    const window = fixture.openWindow();
    const view = window.start();
    await view.send('Go');
    for (const decision of ['decline', 'accept', 'acceptForSession'] as const) {
      const { id } = await view.prompt();
      await decide(view, id, decision);
      await view.until(() => view.state.prompts[0]?.id !== id);
    }
    await view.ended();
    const expected = [
      `You declined more access: Write ${folders[0]!.replace('\u202e', '\\u202e')}`,
      `You granted more access for this turn: Write ${folders[1]}`,
      `You granted more access for this session: Write ${folders[2]}`,
    ];
    const answersIn = (shown: View) => shown.texts('notice').filter((notice) => notice.startsWith('You '));
    assert.deepEqual(answersIn(view), expected);

    await window.close();
    const reopened = fixture.openWindow().show(view.id);
    await reopened.ended();
    assert.deepEqual(answersIn(reopened), expected);
  });

  it('gives the answer to a question to the model', async () => {
    const options = ['Red', 'Blue'].map((label) => ({ label, description: label }));
    fixture.model.push(ask([{ id: 'colour', header: 'Colour', question: 'Which?', options }]), text('Fine.'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    assert.partialDeepStrictEqual(prompt, { questions: [{ id: 'colour', text: 'Which?', options }] });

    await view.request({
      type: 'answer',
      promptId: prompt.id,
      answer: { kind: 'values', values: { colour: 'Blue' } },
    });
    await view.ended();
    assert.match(fixture.model.requests[1]!.body.input.at(-1).output, /"colour":{"answers":\["Blue"\]}/);
  });

  it('shows an MCP server’s form, returns the answer, and shows the call', async () => {
    fixture.configure({ tables: MCP_SERVER });
    fixture.model.push(call('order', { note: 'quick' }, { namespace: 'mcp__shop' }), text('Ordered.'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    assert.partialDeepStrictEqual(prompt, { server: 'shop', message: 'What would you like?' });
    assert.partialDeepStrictEqual(
      prompt.kind === 'elicitation' && Object.groupBy(prompt.fields, ({ name }) => name),
      {
        size: [{ type: 'choice', required: true, options: [{ value: 's', label: 'Small' }] }],
        count: [{ type: 'integer', required: false, min: 1, max: 9 }],
      },
    );

    const values = { size: 'l', count: 2 };
    await view.request({ type: 'answer', promptId: prompt.id, answer: { kind: 'values', values } });
    await view.ended();
    const [tool] = view.items('tool');
    assert.partialDeepStrictEqual(tool, { server: 'shop', tool: 'order', status: 'done' });
    assert.deepEqual(JSON.parse(tool!.output), { action: 'accept', content: values });
  });

  it('shows the arguments of an MCP call that needs approval', async () => {
    fixture.configure({ tables: MCP_SERVER });
    fixture.model.push(call('refund', { amount: 900 }, { namespace: 'mcp__shop' }), text('Refunded.'));
    const view = fixture.openWindow().start();
    await view.send('Go');
    const prompt = await view.prompt();
    assert.deepEqual(JSON.parse((prompt.kind === 'elicitation' && prompt.input) || ''), { amount: 900 });
    await decide(view, prompt.id, 'accept');
    await view.ended();
    assert.equal(view.items('tool')[0]!.status, 'done');
  });

  it('shows a subagent’s approval in the conversation that started it', async () => {
    const made = join(tempDir(), 'made');
    const parent = [
      call('spawn_agent', { message: 'Help out' }, { namespace: 'multi_agent_v1' }),
      text('Started.'),
    ];
    const child = [escalatedExec(`touch ${made}`), text('Helped.')];
    const finished = Promise.withResolvers<void>();
    const respond = (request) => {
      if (userTexts(request)[0] === 'Go') return parent.shift();
      if (child.length === 1) finished.resolve();
      return child.shift();
    };
    fixture.model.push(respond, respond, respond, respond);
    const view = fixture.openWindow().start();
    await view.send('Go');
    await decide(view, (await view.prompt()).id, 'accept');
    await finished.promise;

    assert.equal(existsSync(made), true);
    assert.partialDeepStrictEqual(view.items('subagent'), [
      { summary: 'Started a subagent', detail: 'Help out' },
    ]);
  });

  for (const ending of ['Stop', 'a crash']) {
    it(`withdraws a prompt after ${ending}`, async () => {
      fixture.model.push(escalatedExec('touch made'));
      const window = fixture.openWindow();
      const view = window.start();
      await view.send('Go');
      await view.prompt();
      if (ending === 'Stop') await view.request({ type: 'stop' });
      else window.killCodex();

      assert.equal((await view.ended()).status, 'interrupted');
      assert.deepEqual(view.state.prompts, []);
      assert.equal(existsSync(join(fixture.workspace, 'made')), false);
    });
  }
});
