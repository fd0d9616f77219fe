import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TurnWaits } from '../../../src/services/codex/protocol/threads/turn-waits';
import { turnWaitText } from '../../../src/shared/failure-text';
import type { TurnWait } from '../../../src/shared/transcript';
import { createChatFixture, type ChatFixture, type View } from '../../support/chat-fixture';
import { DEFAULT_MODEL, writeCodexHome } from '../../support/codex-home';
import { exec, gate, httpError, text } from '../../support/replies';
import { startModel } from '../../support/scripted-model';
import { shellGate } from '../../support/shell-gate';

describe('what a turn waits for', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  const waitOf = (view: View, kind: TurnWait['kind']) =>
    view.until(() => view.turns.map(({ wait }) => wait).find((wait) => wait?.kind === kind));
  const allWaits = ({ received }: View) =>
    received
      .flatMap((message) => (message.type === 'patches' ? message.patches : []))
      .flatMap((patch) => (patch.op === 'wait' && patch.wait ? patch.wait.text : []));

  /** Opens a window whose Codex trusts these hooks. */
  async function withHooks(commands: Readonly<Record<string, string>>) {
    const groups = Object.entries(commands).map(([event, command]) => [
      event,
      [{ hooks: [{ type: 'command', command, statusMessage: 'Linting' }] }],
    ]);
    writeFileSync(
      join(fixture.codexHome, 'hooks.json'),
      JSON.stringify({ hooks: Object.fromEntries(groups) }),
    );
    const window = fixture.openWindow();
    const connection = await window.codex.server.connection();
    const { data } = await connection.request('hooks/list', { cwds: [fixture.workspace] });
    const trust = data[0]!.hooks.map(
      ({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`,
    );
    fixture.configure({ model: DEFAULT_MODEL, tables: trust.join('\n') });
    return window;
  }

  it('is a provider that is not running, with its address and the reason', async () => {
    const stopped = await startModel();
    await stopped.close();
    writeCodexHome(fixture.codexHome, stopped.url);
    const view = fixture.openWindow().start();
    await view.send('Hello');
    const wait = await waitOf(view, 'reconnect');
    const { host } = new URL(stopped.url);
    assert.match(turnWaitText(wait), RegExp(`^Codex cannot reach the model at ${host}. Nothing listens`));
    assert.equal(wait.nextStep, 'checkConnection');
    await view.request({ type: 'stop' });
    assert.equal((await view.ended()).wait, undefined);
  });

  it('is a provider that accepts the request and stays silent, until it answers', async () => {
    const [silent, midway] = [gate(), gate()];
    fixture.model.push([silent.step, text('Here.'), midway.step]);
    const view = fixture.openWindow().start();
    await view.send('Hello');
    await silent.reached;
    const since = Date.now();
    assert.equal(
      (await waitOf(view, 'silence')).text,
      `No answer from ${new URL(fixture.model.url).host} yet.`,
    );
    assert.ok(Date.now() - since < 10_000);
    silent.open();
    await view.until(() => view.texts('reply').length > 0);
    assert.equal(view.turns[0]!.wait, undefined);
  });

  it('is Codex’s next try, with the provider’s words, and leaves nothing behind', async () => {
    const second = gate();
    fixture.configure({ retries: 1 });
    fixture.model.push(httpError(403, { message: 'Not now.' }), [second.step, text('Through.')]);
    const view = fixture.openWindow().start();
    await view.send('Hello');
    const wait = await waitOf(view, 'reconnect');
    assert.match(turnWaitText(wait), /denies access\. .*: Not now\. Codex tries again \(1 of 1\)\.$/);
    second.open();
    await view.ended();
    assert.deepEqual([view.texts('notice'), view.texts('reply')], [[], ['Through.']]);
  });

  it('is a hook of the user’s, never one of ours, and a hook that fails leaves a warning', async () => {
    const { command, open } = shellGate();
    const view = (await withHooks({ PostToolUse: `${command}; exit 3` })).start();
    fixture.model.push(exec('true'), text('Done.'));
    await view.send('Go');
    assert.equal((await waitOf(view, 'announced')).detail, 'Linting');
    open();
    await view.ended();
    assert.deepEqual(allWaits(view), ['Running the PostToolUse hook…']);
    assert.match(view.texts('notice').join(), /^The PostToolUse hook failed: .*3/);
  });

  it('is an MCP server that starts @long', async () => {
    const { command } = shellGate();
    const held = gate();
    fixture.configure({
      tables: `[mcp_servers.slow]\ncommand = "sh"\nargs = ["-c", ${JSON.stringify(command)}]`,
    });
    fixture.model.push([held.step]);
    const view = fixture.openWindow().start();
    await view.send('Go');
    assert.equal((await waitOf(view, 'announced')).text, 'Starting the MCP server slow…');
  });

  it('is the provider’s safety check @long', async () => {
    const checks = { type: 'response.in_progress', safety_buffering: { use_cases: ['cyber'], reasons: [] } };
    fixture.model.push({
      headers: { 'x-codex-safety-buffering-enabled': 'true' },
      steps: [checks, gate().step],
    });
    const view = fixture.openWindow().start();
    await view.send('Go');
    assert.match((await waitOf(view, 'announced')).text, /safety checks/);
  });
});

// Codex announces this only for AWS, which a test cannot stand in for.
describe('a sign-in that Codex renews', () => {
  it('is a wait until it is done', async () => {
    const started = Promise.withResolvers<TurnWait | undefined>();
    const shown: unknown[] = [];
    const unused = () => Promise.reject(new Error('Not used.'));
    const waits = new TurnWaits({ providerName: unused, quote: unused, whyUnreachable: unused }, (wait) => {
      shown.push(wait?.text);
      started.resolve(wait);
    });
    const params = { threadId: 't', turnId: 'u', provider: 'Amazon Bedrock', message: 'Expired.' };
    waits.receive({ method: 'turn/started', params: {} as never });
    waits.receive({ method: 'modelProvider/authRecoveryStarted', params });
    await started.promise;
    waits.receive({ method: 'modelProvider/authRecoveryCompleted', params });
    waits.end();
    assert.deepEqual(shown, ['Renewing the sign-in to Amazon Bedrock…', undefined]);
  });
});
