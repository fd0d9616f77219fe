import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { request } from 'undici';
import type { Services } from '../../src/services/create-services';
import type { MonitorConfig, TargetConfig } from '../../src/shared/monitors';
import { monitorConfig, delivered, waitForMonitor } from '../services/automation/monitors/fixture';
import { freePort } from '../services/automation/monitors/sources/fixture';

/** Saves a monitor on a webhook, posts one event to it, and resolves with the delivery. */
export async function postWebhook(
  window: Services,
  dataDir: string,
  config: Partial<MonitorConfig> & { folder: string; target: TargetConfig },
  body = 'The build is red.',
) {
  const port = await freePort();
  const { id } = await window.monitors.save(monitorConfig({ ...config, source: { kind: 'webhook', port } }));
  window.monitors.start();
  await waitForMonitor(window, id, ({ state }) => state === 'watching');
  const headers = {
    authorization: `Bearer ${readFileSync(join(dataDir, 'webhooks', `${port}.token`), 'utf8').trim()}`,
  };
  const answer = await request(`http://127.0.0.1:${port}/`, { method: 'POST', headers, body });
  assert.equal(answer.statusCode, 202, await answer.body.text());
  return (await delivered(window, id, 1))[0]!;
}

/** Like `postWebhook`, for a gated run with default settings. Resolves with the run once it has stopped. */
export async function runByWebhook(
  window: Services,
  dataDir: string,
  { folder, profilePath }: { folder: string; profilePath: string },
  more: Partial<MonitorConfig> = {},
) {
  const target = {
    kind: 'work',
    work: { access: 'default', profile: profilePath },
    maxConcurrent: 1,
  } as const;
  const { id, runId } = await postWebhook(window, dataDir, {
    folder,
    target,
    instruction: 'Fix the failing test.',
    ...more,
  });
  await window.jobs.waitForEnd(id);
  return window.runs.judge(runId!);
}
