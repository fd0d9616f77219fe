import Sqlite from 'better-sqlite3';
import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { request } from 'undici';
import {
  MAX_WEBHOOK_BYTES,
  WebhookRateLimiter,
  validateRequest,
} from '../../../../../src/services/automation/monitors/sources/webhook/request-validation';
import {
  webhookTokenFile,
  webhookToken,
} from '../../../../../src/services/automation/monitors/sources/webhook/webhook-token';
import { Spool, SPOOL_MAX_EVENTS } from '../../../../../src/services/automation/monitors/sources/spool';
import { bodiesOf, contextIn, endWatches, follow, freePort } from './fixture';

const eventNumber = (index: number) => ({ id: `e${index}`, at: 0, title: '', body: String(index) });

async function startWebhook(context = contextIn()) {
  const port = await freePort();
  const hook = await follow({ kind: 'webhook', port }, context);
  await hook.watch();
  const token = webhookToken(context.data, port);

  async function post(body: string | Readable, headers = {}) {
    const sent = { authorization: `Bearer ${token}`, ...headers };
    const response = await request(`http://127.0.0.1:${port}/`, { method: 'POST', body, headers: sent });
    return { status: response.statusCode, ...((await response.body.json()) as { duplicate?: boolean }) };
  }
  const file = webhookTokenFile(context.data, port);
  return {
    ...hook,
    ...context,
    port,
    token,
    file,
    post,
  };
}

describe('the webhook source', () => {
  afterEach(endWatches);

  it('has stored an event by the time it answers, and keeps the token in a private file only', async () => {
    const hook = await startWebhook();
    assert.equal((await hook.post('{"build": "失敗"}')).status, 202);
    assert.deepEqual(await hook.next(), ['{"build": "失敗"}']);

    assert.ok(!new Sqlite(hook.database.name).serialize().includes(hook.token));
    assert.ok(!JSON.stringify(await hook.source.diagnose()).includes(hook.token));
    if (process.platform !== 'win32') assert.equal(statSync(hook.file).mode & 0o777, 0o600);
  });

  it('accepts an idempotency key once, also after its event was delivered', async () => {
    const hook = await startWebhook();
    const key = { 'idempotency-key': 'build-7' };
    const answers = await Promise.all([hook.post('one', key), hook.post('one', key)]);
    assert.deepEqual(answers.map(({ duplicate }) => duplicate).sort(), [false, true]);
    await hook.source.acknowledge!(await hook.whenWoken());

    assert.partialDeepStrictEqual(await hook.post('one', key), { status: 202, duplicate: true });
    await hook.post('one');
    assert.deepEqual(await hook.next(), ['one']);
  });

  it('stores nothing from a wrong token, a browser, or a body that is empty or too large', async () => {
    const hook = await startWebhook();
    const large = 'x'.repeat(MAX_WEBHOOK_BYTES + 1);
    const answers = [
      await hook.post('x', { authorization: 'Bearer wrong' }),
      await hook.post('x', { origin: 'null' }),
      await hook.post(' \n'),
      await hook.post(large),
      await hook.post(Readable.from([large])),
    ];
    assert.deepEqual(
      answers.map(({ status }) => status),
      [401, 403, 400, 413, 413],
    );
    assert.deepEqual(await hook.next(), []);
    assert.equal((await hook.post(large.slice(1))).status, 202);
  });

  it('refuses another host’s name, another method and a missing token', () => {
    const statusOf = (headers: object, method = 'POST') =>
      validateRequest(
        { method, headers: { host: 'LocalHost:80', authorization: 'bearer t', ...headers } },
        't',
      )?.status;
    assert.equal(statusOf({}), undefined);
    assert.equal(statusOf({ host: 'localhost.example.com' }), 403);
    assert.equal(statusOf({ 'sec-fetch-site': 'cross-site' }), 403);
    assert.equal(statusOf({ authorization: undefined }), 401);
    assert.equal(statusOf({}, 'GET'), 405);
  });

  it('lets 200 events through at once, and 20 a second after that', () => {
    const rate = new WebhookRateLimiter();
    const admitted = (at: number) => Array.from({ length: 300 }).filter(() => rate.tryAcquire(at)).length;
    assert.deepEqual([admitted(5000), admitted(6000), admitted(600_000)], [200, 20, 200]);
  });

  it('follows its token file: edited, emptied and deleted', async () => {
    const hook = await startWebhook();
    writeFileSync(hook.file, '\ufeffa-token-of-my-own-choice\r\n');
    assert.equal((await hook.post('x', { authorization: 'Bearer a-token-of-my-own-choice' })).status, 202);
    writeFileSync(hook.file, '');
    assert.equal((await hook.post('x', { authorization: '' })).status, 500);
    assert.match(hook.failures[0]!, /must hold 16 or more/);
    rmSync(hook.file);
    assert.equal((await hook.post('x')).status, 401);
    assert.match(readFileSync(hook.file, 'utf8'), /^[\da-f]{64}\n$/);
  });

  it('answers 503 while the spool is full', async () => {
    const hook = await startWebhook();
    new Spool(hook.database, hook.monitorId).add([...Array(SPOOL_MAX_EVENTS).keys()].map(eventNumber));
    assert.equal((await hook.post('x')).status, 503);
    await hook.source.acknowledge!(await hook.events(1));
    assert.equal((await hook.post('x')).status, 202);
  });

  it('says that its port is taken, or is invalid', async () => {
    const hook = await startWebhook();
    const second = await follow({ kind: 'webhook', port: hook.port });
    await assert.rejects(second.watch(), /cannot listen on port \d+: it is in use/);
    await assert.rejects(follow({ kind: 'webhook', port: 0 }), { name: 'InputError' });
  });
});

describe('the spool', () => {
  it('keeps each monitor’s events in order until they are delivered, and their ids for a week', async () => {
    const context = contextIn();
    const spool = new Spool(context.database, context.monitorId);
    const editor = { kind: 'editor', on: 'taskFailed' } as const;
    new Spool(context.database, 'another').add([eventNumber(9)]);
    spool.add([1, 2, 1, 3].map(eventNumber));
    const reader = await follow(editor, context);
    const events = await reader.events();
    assert.deepEqual(bodiesOf(events), ['1', '2', '3']);

    await reader.source.acknowledge!(events.slice(0, 2));
    assert.deepEqual(await (await follow(editor, context)).next(), ['3']);
    assert.equal(spool.add([eventNumber(1)]), 0);
    spool.markDelivered(0, Date.now() + 8 * 24 * 3_600_000);
    assert.equal(spool.add([1, 3].map(eventNumber)), 1);
    spool.clear();
    assert.deepEqual(await reader.next(), []);
  });
});
