// Ways to wait for a monitor, and to read what its deliveries left with Codex and the model.
import assert from 'node:assert/strict';
import { ThreadHistory } from '../../../../src/services/codex/protocol/threads/thread-history';
import type { Services } from '../../../../src/services/create-services';
import type { Monitor, MonitorConfig, MonitorEvent } from '../../../../src/shared/monitors';
import { poll } from '../../../support/poll';
import { untrustedIn, type ModelRequest } from '../../../support/scripted-model';

/** Far above the default limits, so that only the rate limit test reaches a limit. */
export const FAST_LIMITS = { gatherMs: 0, deliveriesPerMinute: 1000 };

let monitors = 0;

export function monitorConfig(
  parts: Pick<MonitorConfig, 'folder' | 'source' | 'target'> & Partial<MonitorConfig>,
) {
  return { name: `Mail ${++monitors}`, instruction: 'Answer it.', mode: 'auto', ...parts } as MonitorConfig;
}

export function waitForMonitor(window: Services, id: string, matches: (monitor: Monitor) => unknown) {
  return poll(`a monitor with ${matches}`, async () =>
    (await window.monitors.list()).find((monitor) => monitor.id === id && matches(monitor)),
  );
}

/** Resolves with the log, oldest first, once it has that many events. */
export async function delivered(window: Services, id: string, events: number) {
  const log = () => window.monitors.deliveries(id).toReversed();
  const count = () => log().reduce((sum, line) => sum + line.events, 0);
  await poll(`${events} delivered events`, () => count() >= events).catch(async (error) => {
    const { state, detail, owner, lastError } =
      (await window.monitors.list()).find((each) => each.id === id) ?? {};
    assert.fail(
      `${error.message}. It has ${count()}: ${JSON.stringify({ state, detail, owner, lastError })}`,
    );
  });
  return log();
}

/** The events in the untrusted context of a request, in order. */
export function eventsSeen(request: ModelRequest): MonitorEvent[] {
  return untrustedIn(request)
    .flatMap((text) => /\[\{"id".*\}\]/s.exec(text) ?? [])
    .flatMap((json) => JSON.parse(json));
}

/** The client ids of a thread's messages as Codex has them, oldest first. */
export async function clientIdsIn(window: Services, threadId: string) {
  const history = new ThreadHistory(window.codex.server);
  const ids: (string | undefined)[] = [];
  let cursor: string | undefined;
  do {
    const page = await history.turns(threadId, 100, cursor);
    const items = page.turns.flatMap(({ items }) => items);
    ids.unshift(...items.flatMap((item) => (item.kind === 'user' ? item.clientId : [])));
    cursor = page.nextCursor;
  } while (cursor);
  return ids;
}
