import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createChatFixture, type ChatFixture } from '../../../support/chat-fixture';
import { writeFiles } from '../../../support/codex-fixture';
import { tempDir } from '../../../support/temp';

describe('importing scheduled tasks from Codex GUI', () => {
  let fixture: ChatFixture;

  beforeEach(async () => void (fixture = await createChatFixture()));
  afterEach(() => fixture.close());

  it('adds a task once, and gives it a scratch folder if it has none', async () => {
    const { codexGui, schedules } = fixture.openWindow('First');
    const schedule = { kind: 'interval', minutes: 60 };
    const task = { id: 'a', title: 'Hourly', prompt: 'Check.', cwd: null, schedule, status: 'active' };
    const folder = tempDir();
    writeFiles(folder, { 'tasks.json': JSON.stringify([task]) });

    const [added] = await codexGui.importSchedules(join(folder, 'tasks.json'), { paused: true });
    const [known] = await codexGui.importSchedules(join(folder, 'tasks.json'));
    assert.deepEqual([added?.outcome, known?.outcome], ['added', 'known']);
    const saved = await schedules.get(added!.id);
    assert.equal(saved.status, 'paused');
    assert.ok(existsSync(saved.folder));
  });
});
