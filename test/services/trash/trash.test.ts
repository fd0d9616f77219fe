import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import {
  createChatFixture,
  openView,
  userTexts,
  type ChatFixture,
  type View,
} from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import { writeCodexHome } from '../../support/codex-home';
import { writeGatedProject, writes } from '../../support/gated-project';
import { poll } from '../../support/poll';
import { call, gate, text } from '../../support/replies';
import { tempDir } from '../../support/temp';

describe('the trash', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  const trashedTitles = () => window.trash.list().map(({ title }) => title);
  const emptyTrash = () => window.trash.empty(window.trash.list().map(({ id }) => id));
  const sessionFiles = (home: string) =>
    globSync('*sessions/**/rollout-*', { cwd: home }).map((path) => join(home, path));
  const filesWith = (word: string, home = fixture.codexHome) =>
    sessionFiles(home).filter((path) => readFileSync(path, 'utf8').includes(word));

  async function listed(services = window) {
    const lists = await Promise.all([services.history.list('active'), services.history.list('archived')]);
    return lists.flatMap(({ entries }) => entries.map(({ title }) => title));
  }

  async function say(view: View, ...messages: string[]) {
    for (const message of messages) {
      fixture.model.push(text(`About ${message}.`));
      await view.run(message);
    }
    return view;
  }

  /** Takes back the last message, which leaves the conversation in a fork. */
  async function rewind(view: View) {
    const count = view.turns.length;
    const left = await view.conversation.rewind.before(view.turns.at(-1)!.id);
    await view.until(() => view.turns.length === count - 1);
    return left;
  }

  /** The tables of wheelhouse.db that contain the word. */
  function tablesWith(word: string) {
    const database = new Sqlite(join(fixture.dataDir, 'wheelhouse.db'), { readonly: true });
    const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").pluck().all();
    const found = tables.filter((name) =>
      JSON.stringify(database.prepare(`SELECT * FROM ${name}`).all()).includes(word),
    );
    database.close();
    return found;
  }

  before(async () => {
    fixture = await createChatFixture();
    window = fixture.openWindow();
  });
  afterEach(emptyTrash);
  after(() => fixture.close());

  it('refuses to delete during a reply or with queued messages', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Late.')]);
    const view = window.start();
    await view.send('Busy');
    await view.until(() => view.texts('user').length === 1);
    await view.send('Queued');
    await assert.rejects(window.trash.delete(view.conversation), /Codex is replying/);
    await view.conversation.stop();
    blocked.open();
    await view.ended();
    await assert.rejects(window.trash.delete(view.conversation), /queued messages/);
    assert.deepEqual(trashedTitles(), []);
  });

  it('hides a conversation, pauses its monitors and schedules, and restores it', async () => {
    const view = await say(window.start(), 'Herons');
    const target = { kind: 'conversation', conversationId: view.id } as const;
    const common = { folder: fixture.workspace, target };
    const source = { kind: 'editor', on: 'taskFailed' } as const;
    await window.monitors.save({ ...common, source, name: 'Tasks', instruction: 'Look', mode: 'auto' });
    await window.schedules.save({
      ...common,
      name: 'Daily',
      prompt: 'Go',
      when: { kind: 'daily', time: '09:00' },
    });
    assert.partialDeepStrictEqual(await window.trash.checkDeletable(view.conversation), {
      monitors: [{ name: 'Tasks' }],
      schedules: [{ name: 'Daily' }],
    });

    await window.trash.delete(view.conversation);
    assert.deepEqual(trashedTitles(), ['Herons']);
    assert.ok(!(await listed()).includes('Herons'));
    assert.deepEqual(await window.history.search('Herons'), []);
    assert.partialDeepStrictEqual(await window.monitors.list(), [{ paused: true }]);
    assert.partialDeepStrictEqual(await window.schedules.list(), [{ status: 'paused' }]);

    await window.trash.restore(view.id);
    assert.deepEqual(trashedTitles(), []);
    await say(view, 'Egrets');
    assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Herons', 'Egrets']);
  });

  it('refuses to delete while a gated run is running, and lists an open run as a dependent', async () => {
    const blocked = gate();
    const asked = Promise.withResolvers<void>();
    fixture.model.push([() => asked.resolve(), blocked.step, text('Late.')]);
    const { id } = await window.runs.create(writeGatedProject(tempDir()).request());
    const driving = window.runs.drive(id);
    await asked.promise;
    const conversation = window.conversations.get((await window.runs.get(id))!.conversationId!)!;
    await assert.rejects(window.trash.delete(conversation), /Stop/);
    await window.runs.stop(id);
    await driving;
    blocked.open();
    assert.partialDeepStrictEqual((await window.trash.checkDeletable(conversation)).runs, [{ name: 'sum' }]);
  });

  it('deletes and restores a draft', async () => {
    const view = window.start();
    await assert.rejects(window.trash.delete(view.conversation), /nothing to delete/);
    await view.request({ type: 'draft', text: 'Half a thought' });
    await window.trash.delete(view.conversation);
    assert.ok(!(await listed()).includes('Half a thought'));
    await window.trash.restore(view.id);
    assert.ok((await listed()).includes('Half a thought'));
  });

  it('purges a conversation with its forks, scratch folder and rows when emptied, in every window', async () => {
    const view = openView(window, window.conversations.create(undefined));
    const image = { name: 'stork.gif', bytes: Buffer.from('GIF89a') };
    fixture.model.push(...writes({ 'nest.txt': 'twigs\n' }));
    await view.run('Storks');
    await say(view, 'Storks, wrongly');
    const first = await rewind(view);
    await say(view, 'Storks, again');
    await view.conversation.rewind.returnTo(first);
    await window.composer.attachImages(view.conversation, [image]);
    const [attached] = view.conversation.state.attachments;
    assert.ok(existsSync(attached!.path));
    const second = fixture.openWindow('Second');
    await second.history.list('active');
    second.show(view.id);

    await second.trash.delete(second.conversations.get(view.id)!);
    assert.ok(!(await listed()).includes('Storks'));
    assert.equal(filesWith('Storks').length, 2);
    assert.deepEqual(await emptyTrash(), []);
    assert.deepEqual(
      [filesWith('Storks'), tablesWith('Storks'), tablesWith(`"${view.id}`)],
      [[], [], ['usage']],
    );
    assert.deepEqual([view.state.folder, attached!.path].filter(existsSync), []);
    assert.equal(second.conversations.get(view.id), undefined);
    await second.close();
  });

  it('keeps a scratch folder in which a schedule starts jobs', async () => {
    const view = await say(openView(window, window.conversations.create(undefined)), 'Swifts');
    const { folder } = view.state;
    const { id } = await window.schedules.save({
      name: 'Count the swifts',
      prompt: 'Count them.',
      folder,
      when: { kind: 'interval', minutes: 600 },
      target: { kind: 'work', work: { access: 'workspace' } },
    });
    await window.trash.delete(view.conversation);
    await emptyTrash();
    window.schedules.remove(id);
    assert.ok(existsSync(folder));
  });

  it('keeps a conversation intact while a fork outside the trash needs it', async () => {
    const source = await say(window.start(), 'Cranes');
    const view = window.show((await window.forks.create(source.conversation)).id);
    await view.ended();
    await window.trash.delete(source.conversation);
    assert.partialDeepStrictEqual(await emptyTrash(), [{ title: 'Cranes' }]);
    await say(view, 'Cranes, on');
    assert.deepEqual(userTexts(fixture.model.requests.at(-1)!).slice(0, 1), ['Cranes']);

    await window.trash.delete(view.conversation);
    assert.deepEqual([await emptyTrash(), filesWith('Cranes')], [[], []]);
  });

  describe('and another Codex home', () => {
    let home: string;
    let view: View;

    async function outcomes(into: string) {
      const ids = window.trash.list().map(({ id }) => id);
      return (await window.trash.restoreInto(ids, into)).map(({ outcome }) => outcome);
    }

    before(async () => {
      home = writeCodexHome(tempDir('other 家'), fixture.model.url);
      // Rename the provider, so that the other home does not know the conversation's.
      const config = join(home, 'config.toml');
      writeFileSync(config, readFileSync(config, 'utf8').replaceAll('scripted', 'elsewhere'));
    });

    it('keeps a conversation that cannot be restored completely, or that the other home has', async () => {
      view = await say(window.start(), 'Ibises', 'Ibises, wrongly');
      await rewind(view);
      await say(view, 'Ibises, again');
      await view.conversation.rename('Ibises');
      await window.trash.delete(view.conversation);
      await assert.rejects(window.trash.restoreInto([view.id], fixture.workspace), /not a Codex home/);
      await assert.rejects(window.trash.restoreInto([view.id], fixture.codexHome), /home in use/);

      const [fork] = filesWith('Ibises, again');
      const whole = readFileSync(fork!, 'utf8');
      writeFileSync(fork!, whole.slice(0, whole.indexOf('\n') + 1));
      const [damaged] = await window.trash.restoreInto([view.id], home);
      assert.match(damaged!.reason!, /could not be restored completely/);
      assert.deepEqual([trashedTitles(), sessionFiles(home)], [['Ibises'], []]);

      const twin = writeCodexHome(tempDir(), fixture.model.url);
      writeFileSync(fork!, whole);
      writeFiles(twin, { [fork!.slice(fixture.codexHome.length)]: whole });
      assert.deepEqual(await outcomes(twin), ['duplicate']);
      assert.deepEqual([trashedTitles(), sessionFiles(twin).length], [['Ibises'], 1]);
    });

    it('moves a source and its fork together, and one failure does not undo the other moves', async () => {
      const source = await say(window.start(), 'Swifts');
      const fork = await window.forks.create(source.conversation);
      const damaged = await say(window.start(), 'Owls');
      for (const each of [source.conversation, fork, damaged.conversation]) await window.trash.delete(each);
      const [file] = filesWith('Owls');
      writeFileSync(file!, `${readFileSync(file!, 'utf8').split('\n')[0]}\n`);

      const into = writeCodexHome(tempDir(), fixture.model.url);
      assert.deepEqual(await outcomes(into), ['restored', 'restored', 'failed']);
      assert.deepEqual([trashedTitles(), filesWith('Swifts')], [['Owls'], []]);
      assert.equal(globSync('sessions/**/rollout-*', { cwd: into }).length, 2);
    });

    it('moves a forked conversation there, with its subagent, name and draft', async () => {
      const spawn = call('spawn_agent', { message: 'Count puffins' }, { namespace: 'multi_agent_v1' });
      fixture.model.push(spawn, text('Counted.'), text('Counted.'));
      view = window.start();
      await view.run('Terns');
      await poll('the subagent', () => filesWith('Counted.').length === 2);
      await say(view, 'Terns, wrongly');
      await rewind(view);
      await say(view, 'Terns, again');
      await view.conversation.rename('Sea birds');
      await view.request({ type: 'draft', text: 'And gulls?' });
      await window.trash.delete(view.conversation);
      assert.deepEqual(await outcomes(home), ['restored']);
      assert.deepEqual([trashedTitles(), filesWith('Terns'), filesWith('puffins')], [[], [], []]);
      assert.equal(filesWith('puffins', home).length, 2);

      const there = fixture.openWindow('There', { settings: () => ({ home }) });
      assert.partialDeepStrictEqual((await there.history.list('active')).entries, [{ title: 'Sea birds' }]);
      const moved = there.show(view.id);
      await moved.until(() => moved.turns.length === 2);
      assert.equal(moved.draft, 'And gulls?');
      await say(moved, 'Gulls');
      assert.deepEqual(userTexts(fixture.model.requests.at(-1)!), ['Terns', 'Terns, again', 'Gulls']);
    });
  });
});
