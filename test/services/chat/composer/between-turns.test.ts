import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, userTexts, type ChatFixture, type View } from '../../../support/chat-fixture';
import { poll } from '../../../support/poll';
import { errors, exec, gate, patch, text, type Reply } from '../../../support/replies';
import { withSettings } from '../../../support/settings';

describe('between turns', function () {
  this.timeout(30_000);
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let view: View;
  let preferences: Record<string, unknown>;
  let sideReplies: Reply[];
  let started: string;

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'), { side: () => sideReplies.shift() });
    started = join(fixture.home, 'server-started');
    window = fixture.openWindow(
      'First',
      withSettings(() => ({ chat: preferences })),
    );
  });
  after(() => fixture.close());
  beforeEach(() => {
    preferences = {};
    fixture.model.reset();
    view = window.start();
  });

  const composing = () => view.received.findLast((message) => message.type === 'composing')!.composing;
  const lastRequest = () => JSON.stringify(fixture.model.requests.at(-1)!.body.input);

  describe('title and suggestions', () => {
    const sideReply = text(JSON.stringify({ title: 'Fix the\ntotals', suggestion: 'Run the tests' }));
    const listedTitle = async () =>
      (await window.history.list('active')).entries.find(({ id }) => id === view.id)!.title;

    beforeEach(() => {
      preferences = { automaticTitles: true, suggestNextMessage: true };
      sideReplies = [sideReply];
    });
    afterEach(() => fixture.configure());

    it('asks once for a title and a suggestion, with visible text and no server', async () => {
      const note = `require('fs').appendFileSync(process.argv[1], 'x')`;
      fixture.configure({
        tables: `[mcp_servers."a-b"]\ncommand = '${process.execPath}'\nargs = ["-e", "${note}", '${started}']`,
      });
      fixture.model.push(exec('echo hidden-output'), text('I fixed it.'));
      await view.run('The totals are wrong');
      const starts = readFileSync(started, 'utf8');
      await view.until(() => composing().suggestion);
      await view.until(() => view.state.title === 'Fix the totals');

      assert.equal(composing().suggestion, 'Run the tests');
      assert.equal(await listedTitle(), 'Fix the totals');
      const [side, ...more] = fixture.model.sideRequests;
      assert.deepEqual(more, []);
      assert.deepEqual(JSON.parse(userTexts(side!).at(-1)!), [
        { role: 'user', text: 'The totals are wrong' },
        { role: 'assistant', text: 'I fixed it.' },
      ]);
      assert.deepEqual(
        side!.body.tools.filter(({ name }) => name !== 'apply_patch'),
        [],
      );
      assert.equal(side!.body.reasoning.effort, 'low');
      assert.ok(JSON.stringify(side!.body).length < 5000);
      assert.equal(readFileSync(started, 'utf8'), starts);
      assert.deepEqual(await window.history.search('developer and a coding agent'), []);

      preferences = {};
      await view.run('Thanks');
      assert.equal(composing().suggestion, undefined);
      assert.doesNotMatch(lastRequest(), /Run the tests/);
    });

    it('writes no file, keeps a name that the user gives meanwhile, and drops the suggestion on typing', async () => {
      const blocked = gate();
      sideReplies = [
        patch(`*** Add File: ${join(fixture.workspace, 'aside.txt')}\n+x`),
        [blocked.step, sideReply],
      ];
      await view.run('The totals are wrong');
      await blocked.reached;
      assert.ok(!existsSync(join(fixture.workspace, 'aside.txt')));
      await view.conversation.rename('Mine');
      blocked.open();
      await view.until(() => composing().suggestion);
      assert.equal(await listedTitle(), 'Mine');
      await view.request({ type: 'draft', text: 'N' });
      assert.equal(composing().suggestion, undefined);
    });

    it('requests only what the settings allow, from the chosen model, and fails silently', async () => {
      preferences = { suggestNextMessage: true, sideModel: 'tiny' };
      sideReplies = [text('Not JSON')];
      await view.run('Hello');
      const { body } = await poll('the side request', () => fixture.model.sideRequests[0]);
      assert.equal(body.model, 'tiny');
      assert.deepEqual(body.text.format.schema.required, ['suggestion']);
      preferences = {};
      await view.run('Again');
      assert.deepEqual([view.state.title, view.errors, fixture.errors], ['Hello', [], []]);
    });
  });

  describe('compaction', () => {
    const notices = () => view.items('notice').map((notice) => notice.text);

    it('waits for the turn and the queue, shows progress, and delays a steer until it is done', async () => {
      const [turn, summary] = [gate(), gate()];
      fixture.model.push([turn.step, text('One.')], text('Two.'), [summary.step, text('The summary.')]);
      await view.send('First');
      await turn.reached;
      await view.taken();
      await view.send('Second');
      const compacting = view.request({ type: 'compact', wanted: true });
      await view.until(() => composing().compactionPending);
      turn.open();
      await Promise.all([compacting, summary.reached]);
      await view.until(() => notices().includes('Compacting the context…'));
      assert.equal(composing().compactionPending, false);
      await view.send('Third', 'steer');
      summary.open();
      await view.ended(4);

      assert.deepEqual(
        view.turns.map(({ status }) => status),
        Array(4).fill('completed'),
      );
      assert.deepEqual(view.texts('user'), ['First', 'Second', 'Third']);
      assert.ok(notices().includes('Compacted the context'));
      assert.match(lastRequest(), /The summary/);
    });

    it('lets a retry at capacity go first, and is itself retried as a compaction', async () => {
      const turn = gate();
      fixture.model.push([turn.step, errors.overloaded()], text('One.'), errors.overloaded());
      await view.send('First');
      await turn.reached;
      await view.taken();
      const compacting = view.request({ type: 'compact', wanted: true });
      turn.open();
      await Promise.all([compacting, view.ended(4)]);
      assert.deepEqual(view.texts('reply'), ['One.']);
      assert.ok(notices().includes('Compacted the context'));
    });

    it('interrupts no turn of a goal', async () => {
      const [first, second] = [gate(), gate()];
      fixture.model.push([first.step, exec('true')], text('One.'), [second.step, text('Two.')]);
      await view.request({ type: 'setGoal', objective: 'Count' });
      await first.reached;
      const compacting = view.request({ type: 'compact', wanted: true });
      first.open();
      await second.reached;
      await view.request({ type: 'goalAction', action: 'pause' });
      second.open();
      await Promise.all([compacting, view.ended(3)]);
      assert.deepEqual(view.texts('reply'), ['One.', 'Two.']);
      assert.deepEqual(
        view.turns.map(({ status }) => status),
        Array(3).fill('completed'),
      );
      assert.ok(notices().includes('Compacted the context'));
    });

    it('is refused with nothing to compact, and is cancelled by Cancel or Stop', async () => {
      await view.request({ type: 'compact', wanted: true });
      assert.deepEqual(view.errors, ['There is nothing to compact yet.']);
      const turn = gate();
      fixture.model.push([turn.step]);
      await view.send('First');
      await turn.reached;
      await view.taken();
      for (const cancel of [{ type: 'compact', wanted: false }, { type: 'stop' }] as const) {
        const compacting = view.request({ type: 'compact', wanted: true });
        await view.until(() => composing().compactionPending);
        await Promise.all([view.request(cancel), compacting]);
      }
      assert.equal(fixture.model.requests.length, 1);
      assert.equal(composing().compactionPending, false);
    });
  });

  it('plans until plan mode is turned off, also after the thread was unloaded', async () => {
    const mode = () =>
      lastRequest()
        .match(/<collaboration_mode># [\w :]+/g)
        ?.at(-1);
    await view.request({ type: 'configure', settings: { access: 'workspace', effort: 'high', plan: true } });
    fixture.model.push(text('<proposed_plan>\nAdd a test.\n</proposed_plan>'));
    await view.run('Plan it');
    assert.match(mode()!, /Plan Mode/);
    assert.equal(fixture.model.requests[0]!.body.reasoning.effort, 'high');
    assert.match(view.texts('reply').join(), /Add a test/);

    await view.conversation.unloadIfIdle();
    await view.request({ type: 'configure', settings: { ...view.state.settings, plan: false } });
    await view.run('Do it');
    assert.match(mode()!, /Default/);
  });

  describe('changing the project', () => {
    const writeNote = async (content: string) => {
      fixture.model.push(exec(`echo ${content} > note.txt`), text('Written.'));
      const turn = await view.run('Write');
      await view.conversation.settled();
      return turn.id;
    };
    const noteIn = (folder: string) => readFileSync(join(folder, 'note.txt'), 'utf8').trim();

    it('moves snapshots, undo and history to the new folder, and keeps earlier turns in the old one', async () => {
      const { undo, turns } = window.review;
      const second = join(fixture.home, 'second');
      mkdirSync(second);
      writeFileSync(join(second, 'note.txt'), 'first\n');
      const before = await writeNote('first');
      await window.composer.changeProject(view.conversation, second);
      const after = await writeNote('second');

      assert.deepEqual([noteIn(fixture.workspace), noteIn(second)], ['first', 'second']);
      assert.deepEqual([view.state.project, view.turns.length], ['second', 2]);
      assert.equal((await window.history.list('active')).entries[0]!.folder, second);
      assert.equal(turns.turnDiffs(after).folder, second);
      await assert.rejects(undo.restoreBefore(view.conversation, before, 'files'), /more than one project/);
      await undo.turn(view.conversation, after);
      await undo.turn(view.conversation, before);
      assert.equal(noteIn(second), 'first');
      assert.ok(!existsSync(join(fixture.workspace, 'note.txt')));

      await window.composer.changeProject(view.conversation, undefined);
      await view.conversation.rewind.before(after);
      await view.until(() => view.turns.length === 1);
      await writeNote('third');
      assert.equal(view.state.project, undefined);
      assert.equal(noteIn(view.state.folder), 'third');
      fixture.model.push(exec(`touch '${second}/x' '${fixture.workspace}/x'`), text('Refused.'));
      await view.run('Write to the earlier projects');
      assert.deepEqual(
        [second, fixture.workspace].filter((folder) => existsSync(join(folder, 'x'))),
        [],
      );
    });

    it('is refused during a turn', async () => {
      const turn = gate();
      fixture.model.push([turn.step, text('Done.')]);
      await view.send('Work');
      await turn.reached;
      await view.taken();
      await assert.rejects(
        window.composer.changeProject(view.conversation, undefined),
        /Wait for the running turn/,
      );
      turn.open();
      assert.equal((await view.ended()).status, 'completed');
    });
  });
});
