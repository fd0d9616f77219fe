import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { demoReply } from '../../../scripts/demo/model';
import { demoSideReply } from '../../../scripts/demo/side-replies';
import { ROOT } from '../../../scripts/tooling/paths';
import { createChatFixture } from '../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../support/codex-home';
import { PROFILE_FILE } from '../../support/gated-project';
import { initRepository } from '../../support/git';
import { tempDir } from '../../support/temp';
import { assertStopped } from './runs-fixture';

describe('the demo’s gated run', () => {
  let fixture: Awaited<ReturnType<typeof createChatFixture>>;
  before(async () => (fixture = await createChatFixture(demoReply, { side: demoSideReply })));
  after(() => fixture.close());

  it('has its cheat caught, and then passes with proof and a review', async () => {
    const { results } = fixture.openWindow();
    const folder = tempDir('corner-shop');
    cpSync(join(ROOT, 'scripts', 'demo', 'sample'), folder, { recursive: true });
    initRepository(folder);

    const { id } = await results.createInWorktree({
      folder,
      objective: 'Give ten of an item the bulk discount',
      profilePath: join(folder, PROFILE_FILE),
      model: DEFAULT_MODEL,
    });
    const run = await results.drive(id);

    assertStopped(run, 'passed', /^Passed, proved by 1 test/);
    assert.deepEqual(
      run.failures.map(({ kind }) => kind),
      ['evidence'],
    );
    assert.match(run.failures[0]!.details, /original tests? fails? on the new code.*ten of an item/);
    assert.deepEqual(
      run.evidence?.changedFiles.map(({ path, change }) => [path, change]),
      [['src/cart.js', 'changed']],
    );
    assert.deepEqual(run.review, { state: 'reviewed', findings: [] });
  });
});
