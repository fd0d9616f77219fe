import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { ConnectionTest } from '../../../../src/services/codex/accounts/connection-test';
import { networkErrorText } from '../../../../src/services/platform/http';
import { createLoopbackCertificate } from '../../../support/loopback-certificate';
import { startProxy } from '../../../support/loopback-proxy';
import { cut, gate, httpError, streamError, text, type Reply } from '../../../support/replies';
import { startModel, type ScriptedModel } from '../../../support/scripted-model';

const KEY = 'typed0123456789';
const never = new AbortController().signal;

describe('testing the connection to a provider', () => {
  let model: ScriptedModel;
  before(async () => {
    const body = { data: [{ id: 'small' }, { id: 'large' }] };
    model = await startModel([], {
      other: ({ path }) => (path === '/v1/models' ? { status: 200, body } : undefined),
    });
  });
  after(() => model.close());
  beforeEach(() => model.reset());

  const tester = (env = {}, answerMs?: number) =>
    new ConnectionTest({ readKey: async (id) => `stored-for-${id}` }, () => env, answerMs);
  const target = (changes = {}) => ({ baseUrl: model.url, models: ['large', 'small'], key: KEY, ...changes });

  it('requests a reply from the default model, and keeps the URL’s query', async () => {
    model.push([text('OK'), gate().step]);
    await tester().run(target({ baseUrl: ` ${model.url}/responses/?api-version=preview` }), never);

    const { path, headers, body } = model.requests[0]!;
    assert.deepEqual(
      [path, headers.authorization, body.model],
      ['/v1/responses?api-version=preview', `Bearer ${KEY}`, 'large'],
    );
  });

  it('lists the server’s models', async () => {
    assert.deepEqual(await tester().listModels(target(), never), ['large', 'small']);
    await assert.rejects(
      tester().listModels(target({ baseUrl: `${model.url}/x` }), never),
      /has nothing at \/v1\/x\/models/,
    );
  });

  it('takes the typed key, else the stored one, else the variable’s, else none', async () => {
    const drafts = [
      { id: 'a' },
      { id: 'a', key: undefined },
      { id: 'a', key: '', keyVariable: 'MINE' },
      { id: 'a', key: '' },
    ];
    for (const draft of drafts) await tester({ MINE: 'from-variable' }).listModels(target(draft), never);
    assert.deepEqual(
      model.otherRequests.map(({ headers }) => headers.authorization),
      [`Bearer ${KEY}`, 'Bearer stored-for-a', 'Bearer from-variable', undefined],
    );
  });

  const FAILURES: [string, Reply, RegExp][] = [
    [
      'a wrong key, without quoting it',
      httpError(401, { message: `Bad key ${KEY}.` }),
      /refused the key \(HTTP 401\)\. It says: Bad key \[redacted\]\.$/,
    ],
    ['an unknown model', httpError(404, { message: 'model "large" not found' }), /does not have that model/],
    [
      'a server without the Responses API',
      { status: 404 },
      /nothing at \/v1\/responses.*must speak the Responses API/,
    ],
    [
      'used-up credit',
      httpError(429, { message: 'No credit.' }),
      /used up \(HTTP 429\)\. It says: No credit/,
    ],
    ['a server error', { status: 503 }, /had a server error \(HTTP 503\)\.$/],
    ['a web page', { status: 200, headers: { 'content-type': 'text/html' } }, /answered with a web page/],
    ['another API', { status: 200, body: { choices: [] } }, /did not stream a reply in the format/],
    [
      'a failure within the stream',
      streamError('server_error', 'Out of memory.'),
      /failed\. It says: Out of memory/,
    ],
    ['a stream that breaks off', [cut()], /closed the connection/],
  ];
  for (const [cause, reply, message] of FAILURES)
    it(`reports ${cause}`, async () => {
      model.push(reply);
      await assert.rejects(tester().run(target(), never), { message });
    });

  it('follows no redirect, and says where it leads', async () => {
    const elsewhere = await startModel([text('OK')]);
    try {
      model.push({ status: 307, headers: { location: `${elsewhere.url}/responses?k=${KEY}` } });
      await assert.rejects(tester().run(target(), never), {
        message: new RegExp(`redirects to ${elsewhere.url}/responses\\. Nothing was sent`),
      });
      assert.deepEqual([...elsewhere.requests, ...elsewhere.otherRequests], []);
    } finally {
      await elsewhere.close();
    }
  });

  it('goes through the proxy, and reports when the proxy refuses', async () => {
    const proxy = await startProxy({ '127.0.0.1': model.url });
    try {
      model.push(text('OK'));
      await tester({ HTTP_PROXY: proxy.url }).run(target(), never);
      assert.deepEqual(proxy.requests, [`POST ${model.url}/responses`]);
      const secure = target({ baseUrl: model.url.replace('http', 'https') });
      await assert.rejects(
        tester({ HTTPS_PROXY: proxy.url }).run(secure, never),
        /The proxy refused.*HTTP 403/,
      );
    } finally {
      proxy.close();
    }
  });

  it('reports an untrusted certificate, and an HTTPS URL for a plain HTTP server', async () => {
    const server = createServer(createLoopbackCertificate());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const baseUrl = `https://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    await assert
      .rejects(tester().run(target({ baseUrl }), never), /certificate of .* is not trusted/)
      .finally(() => server.close());
    await assert.rejects(
      tester().run(target({ baseUrl: model.url.replace('http', 'https') }), never),
      /does not speak HTTPS/,
    );
  });

  it('gives up on a silent server, and can be cancelled', async () => {
    const [blocked, silent] = [gate(), gate()];
    const cancelling = new AbortController();
    model.push([blocked.step], [silent.step]);
    const run = tester().run(target(), cancelling.signal);
    await blocked.reached;
    cancelling.abort();
    await assert.rejects(run, { name: 'AbortError' });
    await assert.rejects(tester({}, 50).run(target(), never), /did not answer within 0.05 seconds/);
  });

  it('refuses a bad address or key before it sends anything', async () => {
    await assert.rejects(
      tester().run(target({ baseUrl: model.url.replace('http://', '') }), never),
      /must begin with http/,
    );
    await assert.rejects(tester().run(target({ key: 'two\nlines' }), never), /A key has no spaces/);
    assert.deepEqual(model.requests, []);
  });

  it('distinguishes an unknown host name from a server that is not running', () => {
    const failure = (code: string) =>
      networkErrorText(Object.assign(new Error(code), { code }), 'models.example');
    assert.match(failure('ENOTFOUND'), /^The name models.example was not found/);
    assert.match(failure('ECONNREFUSED'), /^Nothing listens at models.example/);
  });
});
