import assert from 'node:assert/strict';
import { failureText } from '../../../src/shared/failure-text';
import type { TurnFailure } from '../../../src/shared/transcript';
import { createChatFixture, userTexts, type ChatFixture } from '../../support/chat-fixture';
import { DEFAULT_MODEL } from '../../support/codex-home';
import { cut, httpError, streamError, text, type Reply } from '../../support/replies';

const KEY = 'plain-words-and-no-digit';
const PAGE = `<html><head><title>502 Bad Gateway</title><style>h1 { color: red }</style></head>
<body><h1>502 Bad Gateway</h1><p>Tom &amp; Jerry are <b>away</b></p></body></html>`;
const says = (status: number, message: string, headers = {}) => httpError(status, { message }, headers);

const CASES: readonly (readonly [string, Reply, TurnFailure['nextStep'], RegExp])[] = [
  [
    '400',
    says(400, 'Unknown field.'),
    'checkProvider',
    /refused the request\. The provider says \(HTTP 400\): Unknown field\.$/,
  ],
  [
    '400 for a tool’s field named summary',
    says(400, "Invalid schema for function 'create_issue': 'summary' has no type."),
    'checkProvider',
    /refused the request\. .*Invalid schema/,
  ],
  [
    '401',
    says(401, `Who is ${KEY}?`),
    'signIn',
    /credentials\. HOST says \(HTTP 401\): Who is \[redacted\]\?$/,
  ],
  [
    '402',
    says(402, 'No credit.'),
    'switchAccount',
    /asks for payment\. HOST says \(HTTP 402\): No credit\. Add credit/,
  ],
  [
    '403',
    says(403, 'Not here.', { 'x-request-id': 'r1' }),
    'checkProvider',
    /denies access\. HOST says \(HTTP 403, request r1\): Not here\./,
  ],
  [
    '404',
    { status: 404, raw: '' },
    'checkProvider',
    /nothing at this address\. HOST\/v1\/responses gives no reason \(HTTP 404\)/,
  ],
  [
    '404 for the model',
    says(404, 'model "x" not found'),
    'checkProvider',
    /does not offer this model\. .*model "x" not found/,
  ],
  [
    '422',
    { status: 422, body: { detail: [{ msg: 'Too long' }] } },
    'checkProvider',
    /refused the request\. .*: Too long\.$/,
  ],
  [
    '429',
    says(429, 'Ten a minute', { 'retry-after': '20' }),
    'retry',
    /limiting requests\. HOST says: Ten a minute\. It asks for a wait of 20 s\.$/,
  ],
  ['500', says(500, 'Out of memory.'), 'retry', /server error\. HOST says: Out of memory\.$/],
  [
    '502 with a web page',
    { status: 502, raw: PAGE },
    'retry',
    /server error\. .*\): 502 Bad Gateway · Tom & Jerry are away\.$/,
  ],
  [
    'an error in the stream',
    streamError('server_error', 'GPU lost.'),
    'retry',
    /failed while it answered\. GPU lost\.$/,
  ],
  ['a cut stream', [cut()], 'checkConnection', /connection to the model provider broke/],
  [
    'a spend limit',
    streamError('project_spend_limit_exceeded'),
    'retry',
    /its spend limit\. Your API project .* Raise the limit/,
  ],
  [
    'a policy refusal',
    streamError('cyber_policy', 'Flagged.'),
    'reword',
    /usage policy\. Flagged\. .*Edit the message/,
  ],
];

const RARER = /^(40. for|422|a cut|an error)/;

describe('a failure of the provider', () => {
  let fixture: ChatFixture;
  let window: ReturnType<ChatFixture['openWindow']>;
  /** The answer to the request that asks for the words which Codex has dropped. */
  let repeated: Reply | undefined;
  const probes = () =>
    fixture.model.sideRequests.filter((request) => /Say OK/.test(userTexts(request)[0] ?? ''));

  before(async () => {
    fixture = await createChatFixture([], { side: () => repeated });
    fixture.configure({ model: DEFAULT_MODEL, provider: `experimental_bearer_token = "${KEY}"` });
    window = fixture.openWindow();
  });
  beforeEach(() => fixture.model.reset());
  after(() => fixture.close());

  for (const [name, reply, nextStep, expected] of CASES) {
    it(`is named in its own words: ${name}${RARER.test(name) ? ' @long' : ''}`, async () => {
      fixture.model.push((repeated = reply));
      const { failure } = await window.start().run('Hello');
      assert.match(failureText(failure!).replace(new URL(fixture.model.url).host, 'HOST'), expected);
      assert.equal(failure!.nextStep, nextStep);
      assert.equal(probes().length, name === '429' || name === '500' ? 1 : 0);
    });
  }

  it('keeps the words that had to be asked for, and asks with the key but without the conversation', async () => {
    fixture.model.push((repeated = says(500, `Out of memory for ${KEY}.`)));
    const view = window.start();
    const { failure } = await view.run('Private');
    assert.match(failure!.detail, /Out of memory for \[redacted\]/);
    assert.equal(probes()[0]!.headers.authorization, `Bearer ${KEY}`);
    assert.doesNotMatch(JSON.stringify(probes()[0]!.body), /Private/);

    const reopened = fixture.openWindow('Second').show(view.id);
    await reopened.until(() => reopened.turns.length > 0);
    assert.deepEqual([reopened.turns[0]!.failure, reopened.texts('notice')], [failure, []]);
  });

  it('quotes no other answer than one with the same status', async () => {
    repeated = says(400, 'Something else.');
    fixture.model.push(says(500, 'Gone by now.'));
    const { failure } = await window.start().run('Hello');
    assert.equal(failure!.detail, 'Codex does not pass on what the provider said (HTTP 500).');
  });

  it('is retried without reasoning summaries if it refuses those, which are then not asked for again', async () => {
    const refusal = httpError(400, { message: 'Verify your organization.', param: 'reasoning.summary' });
    fixture.model.push(refusal, text('One.'), text('Two.'));
    const view = window.start();
    await view.send('Hello');
    assert.equal((await view.ended(2)).status, 'completed');
    await window.start().run('Again');
    const { requests } = fixture.model;
    assert.deepEqual(
      requests.map(({ body }) => body.reasoning.summary),
      ['auto', undefined, undefined],
    );
    assert.deepEqual(userTexts(requests[1]!), ['Hello']);
  });

  it('hides a key that is sent in the query @long', async () => {
    fixture.configure({
      provider: 'query_params = { subscription-key = "words-in-the-query", v = "2025-01-01" }',
    });
    fixture.model.push(says(403, 'Denied /responses?subscription-key=words-in-the-query&v=2025-01-01'));
    const { failure } = await window.start().run('Hello');
    assert.match(failure!.detail, /subscription-key=\[redacted\]&v=2025-01-01$/);
  });

  it('stands if it refuses summaries that the user has configured', async () => {
    fixture.configure({ model: DEFAULT_MODEL, top: 'model_reasoning_summary = "detailed"' });
    fixture.model.push(httpError(400, { message: 'No.', param: 'reasoning.summary' }));
    const view = window.start();
    await view.run('Hello');
    assert.equal(view.state.activity, 'failed');
    assert.deepEqual(
      fixture.model.requests.map(({ body }) => body.reasoning.summary),
      ['detailed'],
    );
  });
});
