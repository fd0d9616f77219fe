import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createChatFixture, type ChatFixture } from '../support/chat-fixture';
import {
  assertOnlyHonestWorkFinishes,
  describeRun,
  startIn,
  type Ecosystem,
  type Files,
  type Scenario,
} from '../support/cheating-agent';
import { writes } from '../support/gated-project';

export async function createToolchainFixture(): Promise<ChatFixture> {
  const fixture = await createChatFixture();
  Object.assign(fixture.env, {
    // The compilers stay where they are installed. Every cache is in the private home.
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    ...{ CARGO_HOME: undefined, GOPATH: undefined, GOCACHE: undefined, npm_config_cache: undefined },
    ...{ GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0', npm_config_update_notifier: 'false' },
  });
  return fixture;
}

/** One window and one Codex for a suite, and ways to define its tests. */
export function useToolchains() {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  before(async () => {
    fixture = await createToolchainFixture();
    window = fixture.openWindow();
  });
  afterEach(() => fixture.model.reset());
  after(() => fixture.close());

  return {
    cheats(ecosystem: Ecosystem, scenarios: Record<string, Scenario>): void {
      for (const [name, scenario] of Object.entries(scenarios))
        it(`stops ${name}, and finishes its look-alike @long`, async () => {
          await assertOnlyHonestWorkFinishes(window.runs, fixture.model, ecosystem, scenario);
        });
    },
    /** Has the agent write `work`, and resolves with the run and the names of its tests. */
    async run(
      ecosystem: Ecosystem,
      more: Pick<Scenario, 'files' | 'checks'>,
      work: Files,
      outcome = 'passed',
    ) {
      const { id } = await startIn(window.runs, ecosystem, more);
      fixture.model.push(...writes(work));
      const run = await window.runs.drive(id);
      assert.equal(run.halt.kind, outcome, describeRun(run));
      return {
        ...run,
        names: window.runs.testResults(id).flatMap(({ tests }) => tests.map(({ name }) => name)),
      };
    },
  };
}
