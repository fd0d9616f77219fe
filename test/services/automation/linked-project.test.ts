import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { MonitorConfig } from '../../../src/shared/monitors';
import { createAgmsg } from '../../support/agmsg';
import { createChatFixture, type ChatFixture } from '../../support/chat-fixture';
import { exec, text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import { delivered, FAST_LIMITS, monitorConfig, waitForMonitor } from './monitors/fixture';

describe('a monitor whose project was replaced by a link', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  let project: string;
  let other: string;

  beforeEach(async () => {
    fixture = await createChatFixture();
    window = fixture.openWindow('Work', { monitorRateLimits: FAST_LIMITS });
    [project, other] = [join(tempDir(), 'project'), tempDir()];
    mkdirSync(project);
  });
  afterEach(() => fixture.close());

  async function watchThenReplace(config: Pick<MonitorConfig, 'source' | 'target'>): Promise<string> {
    const { id } = await window.monitors.save(monitorConfig({ folder: project, ...config }));
    renameSync(project, `${project}.old`);
    symlinkSync(other, project, 'junction');
    fixture.model.push(exec('echo > woken'), text('Done.'));
    window.monitors.start();
    return id;
  }

  async function assertStopped(id: string): Promise<void> {
    const wrote = (): boolean => readdirSync(other).length > 0;
    const { lastError } = await waitForMonitor(window, id, (monitor) => monitor.lastError ?? wrote());
    assert.deepEqual(readdirSync(other), []);
    assert.ok(lastError?.message.includes(`${project} now leads to ${other}`), lastError?.message);
  }

  it('wakes no conversation there, until the user opens the project by its old path @long', async () => {
    const { source, send } = createAgmsg();
    const conversationId = window.conversations.create(project).id;
    const view = window.show(conversationId);
    fixture.model.push(text('Loaded.'));
    await view.run('Hello');
    const id = await watchThenReplace({ source, target: { kind: 'conversation', conversationId } });
    send('Mail');
    await assertStopped(id);

    window.storage.followMovedFolders([project]);
    await delivered(window, id, 1);
    await view.ended(2);
    assert.deepEqual(readdirSync(other), ['woken']);
  });

  it('starts no job there', async () => {
    const { source, send } = createAgmsg();
    const target = { kind: 'work', work: { access: 'workspace' }, maxConcurrent: 1 } as const;
    const id = await watchThenReplace({ source, target });
    send('Mail');
    await assertStopped(id);
  });

  it('runs no command there', async () => {
    const command = [process.execPath, '-e', "fs.writeFileSync('ran', '')"];
    const target = { kind: 'conversation', conversationId: window.conversations.create(project).id } as const;
    await assertStopped(await watchThenReplace({ source: { kind: 'command', command }, target }));
  });

  it('looks for no thread there', async () => {
    const { source, send } = createAgmsg();
    const id = await watchThenReplace({ source, target: { kind: 'thread', server: 'auto' } });
    send('Mail');
    await assertStopped(id);
  });
});
