import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MAX_IMAGE_BYTES } from '../../../../src/shared/attachments';
import { createChatFixture, type ChatFixture, type View } from '../../../support/chat-fixture';
import { imagesIn, png } from '../../../support/images';
import { converse, fill } from '../../../support/long-history';
import { startProxy } from '../../../support/loopback-proxy';
import { keepPluginsLocal, writeMarketplace } from '../../../support/marketplace';
import { gate, text } from '../../../support/replies';
import { untrustedIn } from '../../../support/scripted-model';
import { withSettings } from '../../../support/settings';

describe('attachments', function () {
  this.timeout(30_000);
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let view: View;
  let mentionRunning: boolean;

  before(async () => {
    fixture = await createChatFixture(() => text('Done.'));
    write('src/billing/invoice.ts', '');
    write('.git/billing', '');
    write(
      '.agents/skills/release/SKILL.md',
      '---\nname: release\ndescription: Cuts a release\n---\nTag it twice.',
    );
    window = fixture.openWindow('First', {
      ...withSettings(() => ({ chat: { shareRunningConversations: mentionRunning } })),
    });
  });
  after(() => fixture.close());
  beforeEach(() => {
    mentionRunning = true;
    fixture.model.reset();
    view = window.start();
  });

  function write(name: string, content: string) {
    mkdirSync(dirname(join(fixture.workspace, name)), { recursive: true });
    writeFileSync(join(fixture.workspace, name), content);
  }

  const lastBody = () => fixture.model.requests.at(-1)!.body;
  const untrusted = () => untrustedIn(fixture.model.requests.at(-1)!);

  async function paste(files: Record<string, Uint8Array>, target = view) {
    const images = Object.entries(files).map(([name, bytes]) => ({ name, bytes }));
    await target.request({ type: 'attachImages', requestId: randomUUID(), images });
    return target.received.findLast((message) => message.type === 'imagesTaken')!.refusal;
  }

  async function lookUp(trigger: '/' | '@', query: string) {
    await view.request({ type: 'lookUp', trigger, query });
    return view.received.findLast((message) => message.type === 'candidates')!.candidates;
  }

  it('sends a message of images alone, and shows them after reopening', async () => {
    assert.equal(await paste({ 'red.png': png(255), 'blue.txt': png(0, 0, 255) }), undefined);
    const { attachments } = view.state;
    await view.run('');

    assert.deepEqual(imagesIn(lastBody()), [png(255), png(0, 0, 255)]);
    assert.ok(!JSON.stringify(view.received).includes(png(255).toString('base64')));
    const other = fixture.openWindow('Second');
    const reopened = other.show(view.id);
    await reopened.until(() => reopened.turns.length > 0);
    assert.deepEqual(reopened.items('user')[0]!.attachments, attachments);
    assert.deepEqual(readFileSync(attachments[0]!.path), png(255));
    assert.equal((await other.history.list('active')).entries[0]!.title, 'Image: red.png');
    await other.close();
  });

  it('detects an image by its content, and keeps the draft when it rejects one', async () => {
    const starting = (start: string) => Buffer.from(start.padEnd(20), 'latin1');
    const known = { a: starting('\xff\xd8\xff\xe0'), b: starting('GIF89a'), c: starting('RIFF\n\0\0\0WEBP') };
    await view.request({ type: 'draft', text: 'Look' });
    await paste(known);
    assert.deepEqual(
      view.state.attachments.map(({ path }) => path.split('.').at(-1)),
      ['jpg', 'gif', 'webp'],
    );

    for (const bytes of [starting('<svg>'), starting('RIFF\0\0\0\0WAVE'), new Uint8Array()])
      assert.match((await paste({ 'good.png': png(1), 'bad.png': bytes }))!, /^bad.png is not a PNG, JPEG/);
    const huge = Buffer.concat([png(1)], MAX_IMAGE_BYTES + 1);
    assert.match((await paste({ 'huge.png': huge }))!, /^huge.png is larger than 20 MB/);
    const six = Object.fromEntries([1, 2, 3, 4, 5, 6].map((shade) => [shade, png(shade * 32)]));
    assert.match((await paste(six))!, /at most 8 images/);
    assert.equal(view.state.attachments.length, 3);
    assert.equal(view.conversation.composer.draft, 'Look');
  });

  it('attaches a late paste to the conversation that it was made in', async () => {
    const next = window.conversations.create(fixture.workspace);
    view.session.show(next);
    await paste({ 'late.png': png(9) });
    assert.equal(view.conversation.state.attachments.length, 1);
    assert.deepEqual(next.state.attachments, []);
  });

  it('keeps attachments with their message through an edit, the queue and a steer', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('First.')]);
    await view.send('Start');
    await blocked.reached;
    await view.taken();
    await paste({ 'queued.png': png(64) });
    await view.send('Queued');
    const { id: messageId } = view.conversation.state.pending.at(-1)!;
    await view.request({ type: 'editPending', messageId, text: 'Edited' });
    await paste({ 'steer.png': png(128) });
    await view.send('Steer', 'steer');
    await view.until(() => view.texts('user').includes('Steer'));

    blocked.open();
    await view.ended(2);

    const sent = fixture.model.requests.map(({ body }) => imagesIn(body));
    assert.deepEqual(sent, [[], [png(128)], [png(64)]]);
  });

  it('deletes old images that nothing refers to', async () => {
    await paste({ 'sent.png': png(201) });
    await view.run('');
    await paste({ 'draft.png': png(202), 'removed.png': png(203) });
    const all = [...view.items('user')[0]!.attachments, ...view.state.attachments];
    await view.request({ type: 'removeAttachment', attachmentId: all[2]!.id });
    for (const { path } of all) utimesSync(path, 0, 0);

    const later = fixture.openWindow('Later');
    await later.composer.attachImages(later.conversations.create(undefined), [
      { name: 'new', bytes: png(204) },
    ]);
    await later.close();
    assert.deepEqual(
      all.map(({ path }) => existsSync(path)),
      [true, true, false],
    );
  });

  it('finds files and folders, but nothing in .git', async () => {
    const found = await lookUp('@', 'billing');
    assert.deepEqual(
      found.map(({ mention, label, detail }) => [mention.kind, label, detail]),
      [
        ['folder', 'billing', 'src'],
        ['file', 'invoice.ts', join('src', 'billing')],
      ],
    );
    await view.request({ type: 'attach', mention: found[0]!.mention });
    await view.run('Tidy this');
    assert.ok(
      JSON.stringify(lastBody()).includes(`Attached folder: ${join(fixture.workspace, 'src', 'billing')}`),
    );
  });

  it('has Codex load a skill that was picked', async () => {
    const skill = (await lookUp('/', '')).find(({ label }) => label === 'release')!;
    assert.equal(skill.detail, 'Cuts a release');
    await view.request({ type: 'attach', mention: skill.mention });
    await view.run('');
    assert.match(JSON.stringify(lastBody()), /Tag it twice/);
  });

  it('offers the enabled plugins, and tells the model of the one that was picked', async () => {
    await using cleanUp = new AsyncDisposableStack();
    const proxy = await startProxy();
    cleanUp.defer(proxy.close);
    const own = await createChatFixture([text('Done.')]);
    cleanUp.defer(own.close);
    Object.assign(own.env, keepPluginsLocal(own.home, proxy.url), { NO_PROXY: '127.0.0.1' });
    own.configure({ plugins: true });
    const { plugins: toolbox, composer: composing, start } = own.openWindow();
    await toolbox.addMarketplace(writeMarketplace());
    for (const plugin of (await toolbox.listAvailable([])).items) await toolbox.install(plugin);
    await toolbox.setPluginEnabled('shop@corner', false);

    const chat = start();
    const offered = await composing.search.plugins(chat.conversation);
    assert.deepEqual(
      offered.map(({ label }) => label),
      ['Notes'],
    );
    await chat.request({ type: 'attach', mention: offered[0]!.mention });
    await chat.run('Write them');
    assert.match(JSON.stringify(own.model.requests[0]!.body), /Capabilities from the `Notes` plugin/);
  });

  it('attaches the latest messages of another conversation, whole and as untrusted', async () => {
    const other = window.start();
    await other.run('Walrus migration');
    for (const reply of ['旧'.repeat(9000), '新'.repeat(9000)]) {
      fixture.model.push(text(reply));
      await other.run('Go on');
    }
    const [found, ...rest] = await lookUp('@', 'WALRUS');
    assert.deepEqual(rest, []);
    await view.request({ type: 'attach', mention: found!.mention });
    await view.run('Sum it up');

    const [entry, ...more] = untrusted();
    assert.deepEqual(more, []);
    const { title, recentMessages } = JSON.parse(/\{.*\}/s.exec(entry!)![0]);
    assert.equal(title, 'Walrus migration');
    assert.deepEqual(
      recentMessages.map(({ role }) => role),
      ['user', 'assistant'],
    );
    assert.match(recentMessages[1].text, /^新{3997}\n\[…\]\n新{3997}$/);
    assert.deepEqual(view.texts('user'), ['Sum it up']);
  });

  it('finds a conversation that is older than all that History lists', async () => {
    const own = await createChatFixture();
    try {
      await fill(own, await converse(), 70);
      const { composer: composing, history, start } = own.openWindow();
      assert.ok((await history.list('active')).entries.every(({ title }) => title !== 'Conversation 7'));
      for (const query of ['Conversation 7', 'conversation 7', 'CONVERSATION 7', 'ion 7']) {
        const found = await composing.search.mentions(start().conversation, query);
        const labels = found.map(({ label }) => label);
        assert.deepEqual(labels, ['Conversation 70', 'Conversation 7'], query);
      }
    } finally {
      await own.close();
    }
  });

  it('tells the model about other running conversations, unless the setting is off', async () => {
    const blocked = gate();
    fixture.model.push([blocked.step, text('Done.')]);
    const other = window.start();
    await other.send('Long refactoring');
    await blocked.reached;
    await other.taken();
    await other.until(() => other.texts('user').length > 0);

    await view.run('Hello');
    assert.match(untrusted().join(), /"title":"Long refactoring".*"status":"running"/);
    mentionRunning = false;
    await window.start().run('Hello');
    assert.deepEqual(untrusted(), []);
    blocked.open();
    await other.ended();
    mentionRunning = true;
    await window.start().run('Hello');
    assert.deepEqual(untrusted(), []);
  });
});
