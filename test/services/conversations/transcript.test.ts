import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { earlierPageTurns } from '../../../src/services/conversations/transcript/transcript-model';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { call, errors, exec, gate, patch, plan, reasoning, text, usage } from '../../support/replies';

describe('a page of earlier turns', () => {
  it('grows with the turns that were read, from 20 to 100', () => {
    assert.deepEqual([0, 5, 100, 253, 500, 10_000].map(earlierPageTurns), [20, 20, 20, 50, 100, 100]);
  });
});

describe('the transcript', () => {
  let fixture: ChatFixture;
  beforeEach(async () => (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('streams a reply, and a view that reloads midway misses and repeats nothing', async () => {
    const halfway = gate();
    const events = text('one two three four');
    fixture.model.push([events.slice(0, 3), halfway.step, events.slice(3, -1), usage(2000, 500)]);
    const view = fixture.openWindow().start();
    await view.send('Count');
    await view.until(() => view.texts('reply')[0] === 'one two ');
    await view.session.receive({ type: 'ready' });
    halfway.open();

    await view.ended();
    // The script never completes the item, so its text comes from the deltas alone.
    assert.deepEqual(view.texts('reply'), ['one two three four']);
    assert.equal(view.items('reply')[0]!.status, 'stopped');
    assert.equal(view.state.title, 'Count');
    assert.equal(view.state.context?.usedTokens, 2500);
  });

  it('shows reasoning, a plan, a command and a patch', async () => {
    writeFileSync(join(fixture.workspace, 'a.txt'), 'old\n');
    fixture.model.push(
      [reasoning('Thinking it over'), plan([{ step: 'Edit', status: 'in_progress' }])],
      exec(`echo "it's here"; exit 3`),
      patch('*** Update File: a.txt\n*** Move to: b.txt\n@@\n-old\n+new\n*** Add File: c.txt\n+one\n+two'),
      text('Done.'),
    );
    const view = fixture.openWindow().start();
    await view.run('Go');

    assert.equal(view.items('reasoning')[0]!.text, 'Thinking it over');
    assert.deepEqual(view.items('plan')[0]!.steps, [{ text: 'Edit', status: 'running' }]);
    assert.partialDeepStrictEqual(view.items('command'), [
      { command: `echo "it's here"; exit 3`, status: 'failed', exitCode: 3, outputTail: "it's here\n" },
    ]);
    assert.partialDeepStrictEqual(view.items('fileChange')[0]!.edits, [
      { movedTo: join(fixture.workspace, 'b.txt'), diff: '@@ -1 +1 @@\n-old\n+new', added: 1, removed: 1 },
      { change: 'add', diff: '@@ -0,0 +1,2 @@\n+one\n+two', added: 2, removed: 0 },
    ]);
    assert.equal(readFileSync(join(fixture.workspace, 'b.txt'), 'utf8'), 'new\n');
  });

  it('shows output while a command runs, and closes the command when it is stopped', async () => {
    fixture.model.push(exec('while true; do echo tick; sleep 0.05; done', { yield_time_ms: 30_000 }));
    const view = fixture.openWindow().start();
    await view.send('Tick');
    await view.until(() => view.items('command')[0]?.outputTail.includes('tick\ntick\n'));
    await view.request({ type: 'stop' });

    assert.equal((await view.ended()).status, 'interrupted');
    assert.notEqual(view.items('command')[0]!.status, 'running');
  });

  it('serves long output in pages of 8,000 characters and whole, also after reopening', async () => {
    fixture.model.push(exec('seq 1 5000'), text('Counted.'));
    const first = fixture.openWindow();
    const live = first.start();
    await live.run('Count');
    await first.close();

    const view = fixture.openWindow().show(live.id);
    const { id: itemId, outputLength, outputTail } = await view.until(() => view.items('command')[0]);
    const whole = Array.from({ length: 5000 }, (_, index) => `${index + 1}\n`).join('');
    assert.deepEqual([outputLength, outputTail], [whole.length, whole.slice(-2000)]);
    await view.request({ type: 'readOutput', itemId, page: 1 });
    assert.partialDeepStrictEqual(view.received, [
      { type: 'output', page: 1, text: whole.slice(8000, 16_000) },
    ]);
    await view.request({ type: 'copyOutput', itemId });
    assert.deepEqual(view.performed, [{ type: 'copy', text: whole }]);
  });

  it('shows a web search and a viewed image', async () => {
    const image = join(fixture.workspace, 'dot.png');
    const png =
      'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
    writeFileSync(image, png, 'base64');
    const action = { type: 'search', query: 'ship wheels' };
    const search = { type: 'web_search_call', id: 'ws_1', status: 'completed', action };
    fixture.model.push(
      [{ type: 'response.output_item.done', item: search }, call('view_image', { path: image })],
      text('Seen.'),
    );
    const view = fixture.openWindow().start();
    await view.run('Look');

    assert.partialDeepStrictEqual(view.items('search'), [{ subject: 'ship wheels', status: 'done' }]);
    assert.partialDeepStrictEqual(view.items('image'), [{ source: 'viewed', path: image }]);
  });

  it('opens on the latest ten messages and pages back to the first', async () => {
    const first = fixture.openWindow();
    const live = first.start();
    const sent = Array.from({ length: 27 }, (_, index) => `Message ${index}`);
    for (const message of sent) {
      fixture.model.push(text('Reply'));
      await live.run(message);
    }
    await first.close();

    const view = fixture.openWindow().show(live.id);
    assert.equal(view.state.loading, true);
    await view.until(() => !view.state.loading);
    assert.deepEqual([view.texts('user'), view.texts('reply').length], [sent.slice(-5), 5]);
    for (const count of [25, 27]) {
      assert.equal(view.hasEarlier, true);
      await view.request({ type: 'loadEarlier', beforeTurnId: view.turns[0]!.id });
      await view.until(() => view.turns.length === count);
    }
    assert.deepEqual([view.texts('user'), view.hasEarlier], [sent, false]);

    fixture.model.push(text('Reply'));
    await view.run('One more');
    assert.deepEqual(view.texts('user'), [...sent, 'One more']);
  });

  it('has each command that the sandbox denies, however quickly, also after reopening', async () => {
    const denied = (name: string) => exec(`echo x > ../${name}`, { login: false });
    const shellPatch = `apply_patch <<'P'\n*** Begin Patch\n*** Add File: big.txt\n+${'x'.repeat(90_000)}\n*** End Patch\nP`;
    fixture.model.push(...['a', 'b', 'c'].map(denied), exec(shellPatch), text('Done.'));
    const live = fixture.openWindow().start();
    await live.run('Go');
    const reopened = fixture.openWindow('Second').show(live.id);
    await reopened.ended();
    for (const { turns } of [live, reopened]) {
      // A denial that takes Codex more than 150 ms is an ordinary failed command.
      const shown = turns[0]!.items.flatMap((item) => {
        if (item.kind === 'command') return `The sandbox denied “${item.command}”: ${item.outputTail}`;
        return item.kind === 'notice' ? item.text : [];
      });
      const names = shown.map(
        (line) => /^The sandbox denied “echo x > \.\.\/(\w)”: .*\.\.\/\1/.exec(line)?.[1],
      );
      assert.deepEqual(names, ['a', 'b', 'c']);
    }
  });

  it('says why a turn failed, and retries it without repeating the message', async () => {
    fixture.model.push(errors.tooManyRequests(), errors.unauthorized(), text('There.'));
    const view = fixture.openWindow().start();
    const { failure } = await view.run('Hello');
    assert.partialDeepStrictEqual(failure, {
      summary: 'The model provider is limiting requests.',
      nextStep: 'retry',
    });
    assert.equal(view.state.activity, 'failed');

    await view.request({ type: 'continue' });
    assert.equal((await view.ended(2)).failure?.nextStep, 'signIn');
    await view.request({ type: 'continue' });
    assert.equal((await view.ended(3)).status, 'completed');
    assert.deepEqual(userTexts(fixture.model.requests[2]!), ['Hello']);
  });
});
