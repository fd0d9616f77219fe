import assert from 'node:assert/strict';
import { parseDelivery } from '../../../../../src/services/automation/monitors/sources/webhook/github-delivery';
import { shownMarkdown } from '../../../../../src/services/automation/monitors/sources/webhook/shown-markdown';
import { gitHubFilter } from '../../../../../src/services/automation/monitors/sources/webhook/github-filter';
import { validateBody } from '../../../../../src/services/automation/monitors/sources/webhook/request-validation';
import { webhookToken } from '../../../../../src/services/automation/monitors/sources/webhook/webhook-token';
import { contextIn, endWatches, follow, freePort } from './fixture';
import { deliver, labelledIssue, workflowRun } from './github-fixture';

async function listen(github?: string, context = contextIn(), given?: number) {
  const port = given ?? (await freePort());
  const hook = await follow({ kind: 'webhook', port, github }, context);
  await hook.watch();
  return { ...hook, context, port, token: webhookToken(context.data, port) };
}

const parse = (name: string, payload: object) => parseDelivery(name, JSON.stringify(payload))!;

describe('a delivery from GitHub', () => {
  afterEach(endWatches);

  it('has the signature of the example in GitHub’s manual', () => {
    const signature = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
    const statusOf = (body: string) =>
      validateBody({ 'x-hub-signature-256': signature }, Buffer.from(body), "It's a Secret to Everybody")
        ?.status;
    assert.deepEqual([statusOf('Hello, World!'), statusOf('Hello, World!\n')], [undefined, 401]);
  });

  it('is taken as JSON or as a form, through a tunnel, and once, also after a restart', async () => {
    const hook = await listen();
    const issue = labelledIssue({ body: '1 + 2 = 失敗 & more' });
    assert.equal((await deliver(hook, 'ping', { zen: 'Hello.' })).status, 200);
    assert.equal((await deliver(hook, 'issues', issue, { id: 'first', asForm: true })).status, 202);
    assert.equal((await deliver(hook, 'workflow_run', workflowRun())).status, 202);
    const events = await hook.events(10);
    assert.partialDeepStrictEqual(events, [
      {
        title: 'issues labeled “codex” #12: The sum is wrong',
        metadata: { github_event: 'issues', number: '12' },
      },
      { title: 'workflow_run failure on main: CI', metadata: { repository: 'acme/app', commit: 'abc123' } },
    ]);
    assert.equal(events.length, 2);
    assert.match(events[0]!.body, /1 \+ 2 = 失敗 & more/);
    assert.doesNotMatch(events[1]!.body, /api\.github\.com/);
    await hook.source.acknowledge!(events);

    await endWatches();
    const again = await listen(undefined, hook.context, hook.port);
    const relayed = { host: 'localhost', authorization: `Bearer ${hook.token}` };
    assert.equal((await deliver(again, 'issues', issue, { id: 'first' })).duplicate, true);
    const other = { ...again, token: 'another secret' };
    assert.equal((await deliver(other, 'issues', issue, { id: 'first', headers: relayed })).duplicate, true);
  });

  it('stores nothing with a wrong or missing signature, a broken body or another label', async () => {
    const hook = await listen('issues.labeled label=codex');
    const unsigned = { 'x-hub-signature-256': undefined, authorization: `Bearer ${hook.token}` };
    const answers = [
      await deliver({ ...hook, token: 'wrong' }, 'issues', labelledIssue()),
      await deliver(hook, 'issues', labelledIssue(), { headers: { 'x-hub-signature-256': '' } }),
      await deliver(hook, 'issues', labelledIssue(), { headers: unsigned }),
      await deliver(hook, 'issues', []),
      await deliver(hook, 'issues', labelledIssue({ label: 'bug' })),
    ];
    assert.deepEqual(
      answers.map(({ status }) => status),
      [401, 401, 403, 400, 200],
    );
    assert.deepEqual(await hook.next(), []);
  });

  it('may be as large as GitHub makes it, and is stored small', async () => {
    const hook = await listen();
    const commits = Array.from({ length: 2048 }, () => ({ message: 'x'.repeat(5000) }));
    assert.equal((await deliver(hook, 'push', { ref: 'refs/heads/main', commits })).status, 202);
    const [body] = await hook.next();
    assert.match(body!, /^push on main\n[^]*and 2028 more/);
  });

  it('counts only if it fits the rule, and is not from a fork or an outsider', () => {
    const failed = 'workflow_run conclusion=failure conclusion=timed_out branch=main';
    const labelled = 'issues.labeled label=codex label="Good First Issue"';
    const { issue, repository } = labelledIssue();
    const fromFork = { action: 'opened', pull_request: { head: { repo: null } }, repository };
    const opened = { action: 'opened', issue, repository, sender: issue.user };
    for (const [rule, name, payload, why] of [
      [failed, 'workflow_run', workflowRun(), undefined],
      [failed, 'workflow_run', workflowRun({ conclusion: 'timed_out' }), undefined],
      [failed, 'workflow_run', workflowRun({ conclusion: 'success' }), /conclusion/],
      [failed, 'workflow_run', workflowRun({ branch: 'other' }), /branch/],
      [failed, 'workflow_run', workflowRun({ from: 'stranger/app' }), /fork/],
      [failed, 'issues', labelledIssue(), /issues\.labeled/],
      [labelled, 'issues', labelledIssue({ label: 'good first issue' }), undefined],
      [labelled, 'issues', labelledIssue({ by: 'stranger' }), /outside/],
      [labelled, 'issues', labelledIssue({ by: 'triage[bot]' }), /outside/],
      ['', 'pull_request', fromFork, /fork/],
      ['', 'issues', opened, /outside/],
      ['', 'issues', { ...opened, repository: { ...repository, private: true } }, undefined],
      ['from=anyone', 'issues', opened, undefined],
    ] as const) {
      const reason = gitHubFilter(rule)(parse(name, payload));
      if (why) assert.match(reason ?? '', why);
      else assert.equal(reason, undefined);
    }
    for (const rule of ['labels=codex', 'label=', 'issues,push', 'from=me', 'constructor=x'])
      assert.throws(() => gitHubFilter(rule), { name: 'InputError' });
  });

  it('leaves out the text that GitHub hid from the person who labelled the issue', () => {
    const body = 'Seen <!-- hidden -->`<!-- code -->`\u{e0041} too\n<!-- to the end';
    assert.match(parse('issues', labelledIssue({ body })).content.body, /"Seen `<!-- code -->` too(\\n)?"/);
  });

  it('reads Markdown as GitHub does to tell what is hidden', () => {
    for (const body of [
      'Use ``` to fence.\n\n<!-- MARK -->\n\n```js\nx\n```\nSeen',
      'Press \\` <!-- MARK --> or \\` Seen',
      'Seen\r\n\r\n[//]: # (MARK)\r\n[//]: # (MARK)',
      '> Seen\n>\n> [//]: # (MARK)\n\n- a\n  b <!-- MARK -->\n- **c <!-- MARK -->**',
      '[//]: # (a)\n\n> Seen\n>\n> [//]: # (MARK)',
      '| Seen |\n| - |\n| <!-- MARK --> | MARK |',
      '<div><!--\n\nMARK\n\n- MARK\n\n<!-- -->\n\nSeen',
      '[Seen](a "MARK") ![MARK](b) <?MARK?>',
    ]) {
      assert.doesNotMatch(shownMarkdown(body), /MARK/);
      assert.match(shownMarkdown(body), /Seen/);
    }
    for (const body of [
      '    <!-- code\n\nSeen',
      '~~~\n<!-- code -->\n~~~',
      '- [x] a\n  b\n\n> [c](d) <!-- e',
    ])
      assert.equal(shownMarkdown(body), body);
    assert.equal(
      shownMarkdown('See [this][1].\n\n[1]: https://a.example').trim(),
      'See [this](https://a.example).',
    );
  });
});
