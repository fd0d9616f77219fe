import assert from 'node:assert/strict';
import fc from 'fast-check';
import { toRuleRequest } from '../../../../src/services/codex/protocol/translation/rule-request';
import { describeRule, type RulePattern } from '../../../../src/shared/approval-rules';

const BASH = '/bin/bash -lc';
const POWERSHELL = String.raw`'C:\Program Files\PowerShell\7\pwsh.exe' -Command`;
const NETWORK = 'Use the network';
const prefix = (words: string, ...grants: string[]): RulePattern => ({
  kind: 'prefix',
  words: words.split(' '),
  grants,
});

function request(script: string, { shell = BASH, grants = [] as string[], proposed = ['npm', 'test'] } = {}) {
  const command = `${shell} '${script.replaceAll("'", String.raw`'\''`)}'`;
  return toRuleRequest({ kind: 'command', command, proposedExecpolicyAmendment: proposed }, grants)!;
}

const allows = (rules: RulePattern[], ...asked: Parameters<typeof request>) =>
  request(...asked).coveredBy(rules).length > 0;

describe('an approval rule', () => {
  const rules = [prefix('npm test'), prefix('git status')];

  it('covers literal commands that all start with the words of a rule', () => {
    for (const script of [
      'npm test',
      `npm "test" -- --grep 'a $b; c' é `,
      'npm test&&git status -s | npm test',
    ])
      assert.ok(allows(rules, script), script);
    assert.ok(allows(rules, String.raw`npm test 'a b' test\a.js; git status`, { shell: POWERSHELL }));
  });

  it('covers nothing that runs, writes or expands anything else', () => {
    const tails = [
      '; id',
      ' && id',
      ' | id',
      ' & id',
      '\nid',
      ' $(id)',
      ' "$(id)"',
      ' `id`',
      ' > a',
      ' <(id)',
      ' *',
      ' ~',
      ' $A',
      ' #',
      's',
      " 'a",
      ' \\; id',
      ';',
    ];
    const others = ['npm', "'npm test'", 'A=1 npm test', './npm test', '(npm test)', ''];
    for (const script of [...tails.map((tail) => `npm test${tail}`), ...others])
      for (const shell of [BASH, POWERSHELL]) assert.ok(!allows(rules, script, { shell }), script);
    for (const tail of ["'&id'", "'a’; id; ‘b'", '@a', '--% a', "'%A%'", '"a"b'])
      assert.ok(!allows(rules, `npm test ${tail}`, { shell: POWERSHELL }), tail);
    assert.ok(!allows(rules, 'npm test', { shell: './bash -lc' }));
  });

  it('gives no access but its own', () => {
    const online = [prefix('npm test', NETWORK, 'Write /cache')];
    assert.ok(allows(online, 'npm test', { grants: [NETWORK] }));
    assert.ok(!allows(online, 'npm test', { grants: [NETWORK, 'Write /'] }));
    assert.ok(!allows(online, 'npm test'));
    assert.ok(!allows(rules, 'npm test', { grants: [NETWORK] }));
    assert.equal(request('npm test', { grants: ['Write /a', 'Deny /a/b'] }), undefined);
  });

  it('is proposed so that it covers its request, and not one more command', () => {
    assert.deepEqual(request('npm test -s').proposal, prefix('npm test'));
    const piece = fc.constantFrom(
      'npm',
      'test',
      ' ',
      ' ',
      ';',
      '&&',
      '|',
      '"',
      "'",
      '$',
      '\n',
      'a',
      '\\',
      '>',
    );
    const property = fc.property(fc.array(piece), (pieces) => {
      const script = `npm test ${pieces.join('')}`;
      const { proposal } = request(script);
      return allows([proposal], script) && !allows([proposal], `${script}; id`);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('answers only where Codex proposes one', () => {
    const command = `${BASH} 'npm test'`;
    assert.equal(toRuleRequest({ kind: 'command', command }, []), undefined);
    assert.equal(
      toRuleRequest({ kind: 'writeStdin', command, proposedExecpolicyAmendment: ['npm'] }, []),
      undefined,
    );
  });

  it('for a host covers that host and protocol alone', () => {
    const connect = (host: string, protocol: 'http' | 'https', action: 'allow' | 'deny' = 'allow') =>
      toRuleRequest(
        {
          kind: 'command',
          networkApprovalContext: { host, protocol },
          proposedNetworkPolicyAmendments: [{ host, action }],
        },
        [],
      );
    const saved = [connect('a.test', 'https')!.proposal];
    const asked = [
      connect('a.test', 'https'),
      connect('b.a.test', 'https'),
      connect('a.test', 'http'),
      request('npm test'),
    ];
    assert.deepEqual(
      asked.map((each) => each!.coveredBy(saved).length),
      [1, 0, 0, 0],
    );
    assert.equal(connect('a.test', 'https', 'deny'), undefined);
  });

  it('is shown on one line, with hidden characters escaped', () => {
    const scope = { project: '/p', forEvents: true, forReadOnly: false };
    assert.deepEqual(
      describeRule({ kind: 'prefix', words: ['a b', 'c\u202e\n'], grants: [NETWORK], ...scope }),
      {
        lead: 'Commands that start with',
        pattern: String.raw`"a b" "c\u202e\n"`,
        access: 'They run without asking, with this access: Use the network.',
        scope: 'In /p and its worktrees, also in work that an event starts.',
      },
    );
  });
});
