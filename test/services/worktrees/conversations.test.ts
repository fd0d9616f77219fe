import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { groupByProject } from '../../../src/shared/history';
import { writeFiles } from '../../support/codex-fixture';
import { exec, gate, text } from '../../support/replies';
import { approved, createRepositoryFixture, read, untilCheckout, type RepositoryFixture } from './fixture';

describe('Conversations in a worktree', () => {
  let f: RepositoryFixture;
  beforeEach(async () => (f = await createRepositoryFixture()));
  afterEach(() => f.close());

  it('take over the draft, the attachments and the settings', async () => {
    writeFiles(f.main, { 'loose.txt': 'not committed' });
    const from = f.window.conversations.create(f.main);
    const settings = { model: 'm', effort: 'high', access: 'read-only' } as const;
    from.configure(settings);
    from.composer.setDraft('Half a thought');
    from.composer.attach(['a.txt', 'loose.txt'].map((id) => ({ kind: 'file', id, path: join(f.main, id) })));
    const worktree = await f.worktrees.create(f.main);
    const { state, composer } = await f.window.checkouts.moveDraft(from, worktree);

    assert.deepEqual(
      [state.folder, state.settings, composer.draft],
      [worktree.folder, settings, 'Half a thought'],
    );
    assert.deepEqual(
      state.attachments.map(({ path }) => path),
      [join(worktree.path, 'a.txt'), join(f.main, 'loose.txt')],
    );
    assert.deepEqual([from.composer.draft, from.state.attachments], ['', []]);
  });

  it('keep a message queued through a failed setup, until the user skips it', async () => {
    f.setConfig({ setup: 'echo broken && exit 3' });
    f.model.push(text('Ready.'), text('Done.'));
    await f.window.start().run('So that Codex is running');
    const worktree = await f.worktrees.create(f.main);
    const view = f.window.start(worktree.folder);
    await view.send('Work');
    assert.match((await f.worktrees.prepare(worktree, approved)).problem ?? '', /exit code 3\.\nbroken/);
    await untilCheckout(view, (checkout) => checkout?.worktree?.state === 'unfinished');
    await view.conversation.settled();
    assert.deepEqual([f.model.requests.length, view.conversation.state.pending[0]?.state], [1, 'queued']);

    await f.openWindow('Second').checkouts.worktrees.skipSetup(worktree);
    assert.equal((await view.ended()).status, 'completed');
  });

  it('write there from the sandbox, are listed under the repository, and outlive it', async () => {
    const worktree = await f.readyWorktree();
    const pause = gate();
    f.model.push(exec('echo made > made.txt'), [pause.step, text('Done.')]);
    const view = f.window.start(worktree.folder);
    await view.send('Work');
    await view.until(() => view.state.activity === 'running');
    await assert.rejects(f.worktrees.remove(worktree), /A turn is running/);
    await assert.rejects(f.worktrees.apply(worktree), /A turn is running/);
    pause.open();
    await view.ended();
    assert.deepEqual(
      [read(worktree.path, 'made.txt').trim(), existsSync(join(f.main, 'made.txt'))],
      ['made', false],
    );

    await view.conversation.settled();
    await f.worktrees.remove(worktree);
    const [group] = groupByProject((await f.window.history.list('active')).entries, [f.main]);
    assert.deepEqual(
      [group?.folder, group?.entries[0]?.project, group?.entries[0]?.worktree?.gone],
      [f.main, 'my 项目', true],
    );
    assert.deepEqual(await f.window.review.unreviewed.list([worktree.path]), []);
    await f.window.close();
    const reopened = f.openWindow().show(view.id);
    await untilCheckout(reopened, (checkout) => checkout?.worktree?.state === 'gone');
    await reopened.until(() => reopened.texts('reply').includes('Done.'));
    assert.deepEqual(f.errors, []);
  });

  it('can start another worktree once theirs is gone, or get an error that says why not', async () => {
    const removed = await f.readyWorktree(join(f.main, 'lib'));
    const from = f.window.conversations.create(removed.folder);
    from.composer.setDraft('Half a thought');
    await f.worktrees.remove(removed);
    const worktree = await f.readyWorktree(removed.folder);
    assert.deepEqual(
      [worktree.repository, worktree.origin, worktree.folder],
      [f.main, join(f.main, 'lib'), join(worktree.path, 'lib')],
    );
    assert.equal((await f.window.checkouts.moveDraft(from, worktree)).composer.draft, 'Half a thought');

    rmSync(f.main, { recursive: true });
    await assert.rejects(f.worktrees.create(removed.folder), /no longer exists, so no worktree can be made/);
    await assert.rejects(f.worktrees.apply(worktree), /no longer exists, so nothing can be applied/);
  });

  it('own the review of what is applied, and go on after a restore', async () => {
    const worktree = await f.readyWorktree();
    f.model.push(exec('echo made > made.txt'), text('Done.'), exec('cp made.txt copy.txt'), text('Copied.'));
    const view = f.window.start(worktree.folder);
    await view.run('Work');
    await view.conversation.settled();
    await f.worktrees.apply(worktree);
    assert.partialDeepStrictEqual(await f.window.review.unreviewed.list([f.main]), [
      { path: join(f.main, 'made.txt'), conversationId: view.id },
    ]);

    await f.worktrees.remove(worktree);
    await untilCheckout(view, (checkout) => checkout?.worktree?.restorable === true);
    await f.worktrees.restore(worktree);
    await untilCheckout(view, (checkout) => checkout?.worktree?.state === 'ready' && !!checkout.head);
    await view.run('Go on');
    assert.equal(read(worktree.path, 'copy.txt').trim(), 'made');
  });

  it('notice that it was deleted by hand', async () => {
    const worktree = await f.readyWorktree();
    const view = f.window.start(worktree.folder);
    await untilCheckout(view, (checkout) => checkout?.head !== undefined);
    rmSync(worktree.path, { recursive: true });
    await untilCheckout(view, (checkout) => checkout?.worktree?.state === 'gone');
  });
});
