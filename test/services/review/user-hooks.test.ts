// @slow
import assert from 'node:assert/strict';
import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import { diskHas } from '../../support/disk';
import { startProxy } from '../../support/loopback-proxy';
import { keepPluginsLocal, MCP_SERVER, writeMarketplace } from '../../support/marketplace';
import { poll } from '../../support/poll';
import { call, exec, gate, patch, text } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';
import { tempDir } from '../../support/temp';
import { createReviewFixture, delegating, lines, type ReviewFixture } from './fixture';

const FORMAT = { PostToolUse: 'echo formatted > new.js; echo generated > index.js' };
const CALLS = {
  patch: patch('*** Add File: new.js\n+rough'),
  'patch through the shell': exec(
    `apply_patch <<'P'\n*** Begin Patch\n*** Add File: new.js\n+rough\n*** End Patch\nP`,
  ),
  command: exec('echo rough > new.js'),
  'call by MCP': call('echo', {}, { namespace: 'mcp__shop' }),
};
const MCP_TABLE = `[mcp_servers.shop]\ncommand = '${MCP_SERVER.command}'\nargs = ['${MCP_SERVER.args[0]}']\nrequired = true`;

const hooksFile = (commands) =>
  JSON.stringify({
    hooks: Object.fromEntries(
      Object.entries(commands).map(([event, command]) => [
        event,
        [{ hooks: [{ type: 'command', command }] }],
      ]),
    ),
  });

describe('the attribution of a change around the user’s hooks @long', () => {
  let fixture: ReviewFixture;
  const undo = () => fixture.review.undo.lastTurn(fixture.conversation, {});
  beforeEach(async () => (fixture = await createReviewFixture()));
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  async function trustHooks() {
    const connection = await fixture.window.codex.server.connection();
    const { data } = await connection.request('hooks/list', { cwds: [fixture.workspace] });
    for (const { key, currentHash } of data[0]!.hooks)
      await connection.request('config/value/write', {
        keyPath: 'hooks.state',
        value: { [key]: { trusted_hash: currentHash } },
        mergeStrategy: 'upsert',
      });
  }

  function addHooks(commands) {
    writeFiles(fixture.codexHome, { 'hooks.json': hooksFile(commands) });
    return trustHooks();
  }

  /** Blocks this process at that notification, so that the hook has written before the next checkpoint starts. */
  async function beLateFor(late: string) {
    let hasStarted = false;
    (await fixture.window.codex.server.connection()).onNotification(({ method, params }) => {
      const isCall = ['fileChange', 'commandExecution', 'mcpToolCall'].includes(params?.item?.type);
      hasStarted ||= isCall;
      if (method !== late || !(isCall || (hasStarted && params.run))) return;
      const deadline = Date.now() + 30_000;
      while (!statSync(fixture.at('index.js'), { throwIfNoEntry: false })?.size && Date.now() < deadline)
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    });
  }

  /** Edits as another program would. File times are too coarse to place an edit in the last moment of a wait. */
  function edit(files, ms = 50) {
    fixture.write(files);
    const later = Date.now() + ms;
    return poll('the clock', () => Date.now() > later);
  }

  async function assertIsCodexs(step) {
    await fixture.turn([() => fixture.write({ 'mine.txt': 'mine\n' }), step]);
    assert.deepEqual(['new.js', 'index.js'].map(fixture.read), ['formatted\n', 'generated\n']);
    assert.deepEqual(await fixture.unreviewed(), ['added index.js', 'added new.js']);
    // In whole seconds, what a hook writes right after a patch may as well have come before it.
    const confirmed = !diskHas('changeTimes');
    await fixture.review.undo.lastTurn(fixture.conversation, { confirmed });
    assert.deepEqual(Object.keys(fixture.dump()), ['mine.txt']);
  }

  for (const [name, step] of Object.entries(CALLS)) {
    for (const late of ['item/completed', 'hook/started'])
      it(`is Codex’s after a ${name}, also if we are late for ${late}`, async () => {
        fixture.configure({ tables: MCP_TABLE });
        await addHooks(FORMAT);
        await beLateFor(late);
        await assertIsCodexs(step);
      });

    it(`is Codex’s after a ${name} if the hook is a plugin’s, which starts after ours`, async () => {
      await using cleanUp = new AsyncDisposableStack();
      const proxy = await startProxy();
      cleanUp.defer(proxy.close);
      Object.assign(fixture.env, keepPluginsLocal(fixture.home, proxy.url), { NO_PROXY: '127.0.0.1' });
      fixture.configure({ plugins: true, tables: MCP_TABLE });
      const marketplace = writeMarketplace();
      writeFiles(marketplace, { 'plugins/notes/hooks/hooks.json': hooksFile(FORMAT) });
      const { plugins } = fixture.window;
      await plugins.addMarketplace(marketplace);
      const { items } = await plugins.listAvailable([]);
      await plugins.install(items.find(({ id }) => id === 'notes@corner'));
      await trustHooks();
      await beLateFor('hook/started');
      await assertIsCodexs(step);
    });
  }

  const UPDATE = '*** Update File: a.txt\n@@\n-2\n+codex';
  const EDITS = { 'a.txt': lines({ 15: 'mine' }), 'mine.txt': 'mine\n' };
  async function assertEditsStay() {
    assert.equal((await undo()).status, 'done');
    assert.deepEqual(['a.txt', 'mine.txt'].map(fixture.read), Object.values(EDITS));
  }

  /** Adds a hook that does nothing. Returns a step that waits until a command has ended and been recorded. */
  async function watchCommandEnd() {
    let hasEnded = false;
    fixture.write({ 'a.txt': lines() });
    await addHooks({ PostToolUse: 'true' });
    (await fixture.window.codex.server.connection()).onNotification(({ method, params }) => {
      hasEnded ||= method === 'item/completed' && params.item.type === 'commandExecution';
    });
    return () =>
      poll('the command’s change', async () => hasEnded && (await fixture.unreviewed()).length > 0);
  }

  it('is the user’s while a model reviews a patch', async () => {
    fixture.write({ 'a.txt': lines() });
    await addHooks({ PostToolUse: 'true' });
    await fixture.view.request({ type: 'configure', settings: { access: 'auto-review' } });
    await fixture.turn(patch(`${UPDATE}\n*** Add File: .codex/x.md\n+x`), [
      () => edit(EDITS),
      text('{"outcome":"allow"}'),
    ]);
    await assertEditsStay();
  });

  /** Runs a turn in which the user acts during their own hook before the patch. */
  async function duringHook(body: string, meanwhile: () => Promise<unknown>) {
    const [started, { command, open }] = [join(tempDir(), 'started'), shellGate()];
    fixture.write({ 'a.txt': lines(), 'old.txt': 'old\n' });
    await addHooks({ PreToolUse: `touch '${started}'; ${command}`, PostToolUse: 'true' });
    const turn = fixture.turn(patch(body));
    await poll('the hook', () => existsSync(started));
    await fixture.conversation.settled();
    await meanwhile();
    open();
    await turn;
  }

  it('is the user’s during a slow hook before a patch', async () => {
    await duringHook(UPDATE, () => edit(EDITS, 1100));
    await assertEditsStay();
  });

  it('is the user’s during a patch, also in a patched file, if the hook after it leaves that alone', async () => {
    await duringHook(`*** Add File: new.js\n+x\n${UPDATE}`, () => {
      rmSync(fixture.at('old.txt'));
      return edit(EDITS);
    });
    await fixture.review.undo.lastTurn(fixture.conversation, { skipDoubtful: true });
    assert.deepEqual(Object.keys(fixture.dump()), Object.keys(EDITS));
    assert.equal(fixture.read('a.txt'), EDITS['a.txt']);
  });

  it('is the user’s before a poll, with a provider that reports no usage', async () => {
    const { command, open } = shellGate();
    const end = await watchCommandEnd();
    const session = () =>
      /session ID (\d+)/.exec(JSON.stringify(fixture.model.requests.at(-1)!.body.input))![1];
    const pollCall = {
      type: 'response.output_item.done',
      get item() {
        const input = JSON.stringify({ session_id: Number(session()), chars: '' });
        return { type: 'function_call', call_id: 'poll', name: 'write_stdin', arguments: input };
      },
    };
    await fixture.turn(
      [
        exec(`${command}; touch codex`, { yield_time_ms: 250 }),
        { type: 'response.completed', response: { id: 'r' } },
      ],
      [open, end, () => edit(EDITS, 300), pollCall],
    );
    await assertEditsStay();
  });

  it('is Codex’s after a subagent’s command, also when the turn has ended', async () => {
    const pause = gate();
    await fixture.close();
    fixture = await createReviewFixture(undefined, delegating([pause.step, CALLS.command], text('Helped.')));
    await addHooks({ PostToolUse: `[ -e new.js ] || exit 0; ${FORMAT.PostToolUse}` });
    await fixture.view.send('Delegate');
    await pause.reached;
    await fixture.view.until(() => fixture.view.turns[0]?.status === 'completed');
    await beLateFor('hook/started');
    pause.open();
    await poll('the hook’s file', async () => (await fixture.unreviewed()).includes('added index.js'));
    assert.deepEqual(await fixture.unreviewed(), ['added index.js', 'added new.js']);
  });

  it('is the user’s after a command that ends while the reply is still streaming', async () => {
    const end = await watchCommandEnd();
    await fixture.turn([exec('touch codex; sleep 2', { yield_time_ms: 250 }), end, () => edit(EDITS)]);
    await assertEditsStay();
  });
});
