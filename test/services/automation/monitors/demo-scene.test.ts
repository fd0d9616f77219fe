import assert from 'node:assert/strict';
import { demoReply } from '../../../../scripts/demo/model';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../../support/codex-home';
import { writeGatedProject } from '../../../support/gated-project';
import { poll } from '../../../support/poll';
import { tempDir } from '../../../support/temp';
import { monitorConfig, delivered } from './fixture';

describe('the demo', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;

  before(async () => {
    fixture = await createChatFixture(demoReply);
    fixture.configure({ model: DEFAULT_MODEL });
    window = fixture.openWindow('Demo');
  });
  after(() => fixture.close());

  it('delivers the order that the agent places to a monitor, once', async () => {
    const view = window.start();
    const source = { kind: 'file', path: 'orders.log', format: 'lines' } as const;
    const target = { kind: 'conversation', conversationId: view.id } as const;
    const { id } = await window.monitors.save(monitorConfig({ folder: fixture.workspace, source, target }));
    window.monitors.start();
    await view.send('Place an order');

    await poll('the reply', () =>
      view.items('reply').some(({ text }) => text.includes('from file orders.log')),
    );
    assert.partialDeepStrictEqual(await delivered(window, id, 1), [{ title: 'Order: 10 apples and 1 loaf' }]);
  });

  it('runs a schedule that gives a briefing on the tests', async () => {
    const { id } = await window.schedules.save({
      ...{ name: 'Briefing', folder: writeGatedProject(tempDir()).folder, prompt: 'Give me a briefing' },
      when: { kind: 'daily', time: '09:00' },
      target: { kind: 'work', work: { access: 'workspace' } },
    });
    assert.match((await window.schedules.runNow(id)).message!, /^A test is failing/);
  });
});
