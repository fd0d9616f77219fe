import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { approvalId, type Decision } from '../../../src/shared/prompts';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import { exec, gate, text, type Reply } from '../../support/replies';
import { describeOnLinux, underRequirements } from '../../support/restricted-machine';
import { tempDir } from '../../support/temp';

describe('Always Allow', function () {
  this.timeout(90_000);
  let fixture: ChatFixture;
  before(async () => (fixture = await createChatFixture()));
  after(() => fixture.close());

  it('holds at once in every window, only where it was meant to, and ends in the middle of a turn', async () => {
    const outside = tempDir();
    const made = (name: string) => existsSync(join(outside, name));
    const escalated = (command: string, more = {}) =>
      exec(command, {
        sandbox_permissions: 'require_escalated',
        justification: 'x',
        prefix_rule: ['touch'],
        ...more,
      });
    const touch = (name: string, more = {}) => escalated(`touch ${join(outside, name)}`, more);
    writeFiles(fixture.codexHome, {
      'rules/own.rules': 'prefix_rule(pattern=["touch", "-c"], decision="prompt")\n',
    });
    const [first, second] = [fixture.openWindow(), fixture.openWindow('Second')];
    const decide = async (view: View, decision: Decision) => {
      const prompt = await view.prompt();
      await second.approvals.answer(approvalId(prompt), { kind: 'decision', decision });
      await view.until(() => view.state.prompts[0]?.id !== prompt.id);
      return prompt;
    };

    // Saving a rule also answers what already waits for it.
    const [a, b] = [first.start(), second.start()];
    fixture.model.push(touch('a'), touch('b'), text('Done.'), text('Done.'));
    for (const view of [a, b]) await view.send('Go').then(view.prompt);
    const rule = { kind: 'prefix', words: ['touch'], project: fixture.workspace, forEvents: false };
    assert.partialDeepStrictEqual(await decide(a, 'acceptAlways'), { rule });
    await Promise.all([a.ended(), b.ended()]);
    assert.deepEqual([made('a'), made('b')], [true, true]);
    assert.ok(b.texts('notice').includes('Allowed by your rule. Commands that start with: touch'));
    assert.equal(existsSync(join(fixture.codexHome, 'rules', 'default.rules')), false);

    async function asks(view: View, reply: Reply, start = () => view.send('Go') as Promise<unknown>) {
      fixture.model.push(reply, text('Then not.'));
      const count = view.turns.length + 1;
      await start();
      const prompt = await decide(view, 'decline');
      await view.ended(count);
      return prompt.kind === 'command' ? prompt.rule : assert.fail();
    }
    assert.equal(await asks(b, touch('no', { workdir: outside })), undefined);
    assert.equal(await asks(b, escalated(`touch -c ${outside}/a`)), undefined);
    assert.partialDeepStrictEqual(await asks(b, escalated(`touch ${outside}/no; mkdir ${outside}/no2`)), {
      kind: 'exact',
    });
    const online = {
      sandbox_permissions: 'with_additional_permissions',
      additional_permissions: { network: { enabled: true } },
    };
    assert.partialDeepStrictEqual(await asks(b, touch('no', online)), { grants: ['Use the network'] });
    const elsewhere = tempDir();
    assert.partialDeepStrictEqual(await asks(second.start(elsewhere), touch('no')), { project: elsewhere });
    await b.request({ type: 'configure', settings: { access: 'read-only' } });
    assert.partialDeepStrictEqual(await asks(b, touch('no')), { forReadOnly: true });
    await b.request({ type: 'configure', settings: { access: 'workspace' } });
    const event = { id: 'event', label: 'Mail', text: 'Look.', event: { source: 'file', count: 1 } } as const;
    assert.partialDeepStrictEqual(await asks(b, touch('no'), () => b.conversation.postAutomated(event)), {
      forEvents: true,
    });

    const between = gate();
    fixture.model.push(touch('c'), [between.step, touch('no')], text('Then not.'));
    await a.send('Again');
    await between.reached;
    second.approvals.rules.remove(second.approvals.rules.list()[0]!.id);
    between.open();
    await decide(a, 'decline');
    await a.ended(2);
    assert.deepEqual(
      [made('c'), made('no'), first.approvals.rules.list(), fixture.errors],
      [true, false, [], []],
    );
  });
});

describeOnLinux('Always Allow behind Codex’s network proxy', () => {
  it('saves a rule for the host', async () => {
    const fixture = await createChatFixture();
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
    try {
      await once(server, 'listening');
      const network = 'enabled = true\nallow_local_binding = true\n';
      fixture.configure({
        top: 'default_permissions = "mine"',
        features: 'network_proxy = true',
        tables: `[permissions.mine]\nextends = ":workspace"\n[permissions.mine.network]\n${network}`,
      });
      const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
      const get = () => exec(`curl -sS --noproxy '' ${url}`, { yield_time_ms: 30_000 });
      fixture.model.push(get(), get(), text('Done.'));
      const window = fixture.openWindow('First', underRequirements(`[experimental_network]\n${network}`));
      const view = window.start();
      await view.send('Go');
      const prompt = await view.prompt();
      assert.partialDeepStrictEqual(prompt, { rule: { kind: 'host', host: '127.0.0.1', protocol: 'http' } });
      await window.approvals.answer(approvalId(prompt), { kind: 'decision', decision: 'acceptAlways' });
      await view.ended();
      assert.equal(requests, 2);
    } finally {
      server.close();
      await fixture.close();
    }
  });
});
