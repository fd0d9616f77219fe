import assert from 'node:assert/strict';
import fc from 'fast-check';
import { planPrompt } from '../../src/services/gate/runs/agent/prompts';
import type { PendingMessage } from '../../src/shared/conversation';
import type { Item, Turn } from '../../src/shared/transcript';
import {
  buildRows,
  lastChangedRow,
  type TranscriptRow,
  type RowSource,
} from '../../src/webview/transcript/rows';

const MAKE = {
  user: (id) => ({ kind: 'user', id, text: 'Go', attachments: [] }),
  reply: (id) => ({ kind: 'reply', id, status: 'done', text: 'Words' }),
  step: (id) => ({ kind: 'search', id, status: 'done', action: 'search', subject: 'cats' }),
  silence: (id) => ({ kind: 'reasoning', id, status: 'done', text: '' }),
  edit: (id) => ({ kind: 'fileChange', id, status: 'done', edits: [] }),
  warning: (id) => ({ kind: 'notice', id, severity: 'warning', text: 'Careful' }),
  info: (id) => ({ kind: 'notice', id, severity: 'info', text: 'Compacted' }),
  picture: (id) => ({ kind: 'image', id, status: 'done', source: 'generated', caption: '' }),
} satisfies Record<string, (id: string) => Item>;
type Name = keyof typeof MAKE;

function turn(names: readonly Name[], status: Turn['status'] = 'completed', id = 't'): Turn {
  return { id, status, items: names.map((name, index) => MAKE[name](`${name}${index}`)) };
}

function rowsOf(turns: readonly Turn[], source: Partial<RowSource> = {}): TranscriptRow[] {
  const state = { archived: false, prompts: [] };
  return buildRows({ turns, outgoing: [], state, openTurns: new Set(), ...source });
}

const outline = (rows: readonly TranscriptRow[]) =>
  rows.map((row) => (row.kind === 'item' ? row.item.id : row.kind));
const anyNames = fc.array(fc.constantFrom(...(Object.keys(MAKE) as Name[])));
const SEEDED = { seed: 1, numRuns: 200 };
const message = (state: PendingMessage['state']): PendingMessage => {
  return { id: 'm', text: 'Hi', attachments: [], mode: 'queue', state };
};

describe('transcript rows', () => {
  it('shows a run’s plan as a list, and the same JSON as it is where a person asked for it', () => {
    const json = JSON.stringify({ tasks: [{ id: 't1', title: 'Fix *.js', description: 'Use\n`a_b`.' }] });
    const replies = (text: string, label?: string, status: 'done' | 'running' = 'done') => {
      const message = { ...MAKE.user('u'), origin: label ? { label } : undefined };
      const items = [message, { ...MAKE.reply('r'), text, status }];
      return rowsOf([{ ...turn([]), items }]).flatMap((row) =>
        row.kind === 'item' && row.item.kind === 'reply' ? row.item.text : [],
      );
    };
    const { label } = planPrompt({ objective: 'Fix it', prompt: '' });
    assert.deepEqual(replies(json, label), ['The plan:\n\n1. **Fix \\*.js**: Use `a_b`.']);
    assert.deepEqual(replies(json.slice(0, 20), label, 'running'), []);
    assert.deepEqual(replies('{"tasks":[1]}', label), ['{"tasks":[1]}']);
    assert.deepEqual(replies(json), [json]);
  });

  it('folds the steps of a finished turn with the commentary between them', () => {
    const rows = rowsOf([turn(['user', 'reply', 'step', 'reply', 'edit', 'step', 'reply'])]);
    assert.deepEqual(outline(rows), ['user0', 'fold', 'edit4', 'reply6']);
    assert.partialDeepStrictEqual(rows[1], { steps: 2, open: false });
  });

  it('knows which messages come before changes that can still be undone', () => {
    const turns = ([undefined, 'done', 'undone', undefined] as const).map((state, index) => ({
      ...turn(['user', 'reply'], 'completed', `t${index}`),
      changes: state && { state, files: [], fileCount: 0, notes: [] },
    }));
    const rows = rowsOf(turns);
    const before = rows.slice(0, lastChangedRow(rows));
    assert.deepEqual(
      before.flatMap((row) => (row.kind === 'item' && row.startsTurnId) || []),
      ['t0', 't1'],
    );
    assert.equal(lastChangedRow(rowsOf(turns.slice(2))), -1);
  });

  it('ends a turn with its card, and folds its patches away', () => {
    const changes = { state: 'done', files: [], fileCount: 0, notes: [] } as const;
    const names = ['user', 'edit', 'reply'] as const;
    assert.deepEqual(outline(rowsOf([{ ...turn(names), changes }])), ['user0', 'fold', 'reply2', 'changes']);

    const live = rowsOf([{ ...turn(names, 'running'), changes }]);
    assert.deepEqual(outline(live), ['user0', 'edit1', 'reply2', 'changes', 'working']);
    assert.partialDeepStrictEqual(live[1], { asStep: true });
  });

  it('offers to restore only at the first message of a finished turn', () => {
    const rows = rowsOf([turn(['user', 'user'], 'failed', 'a'), turn(['user'], 'running', 'b')]);
    const begun = rows.flatMap((row) => (row.kind === 'item' ? [row.startsTurnId] : []));
    assert.deepEqual(begun, ['a', undefined, undefined]);
  });

  it('shows every step of a running turn, then the working indicator', () => {
    assert.deepEqual(outline(rowsOf([turn(['user', 'step'], 'running')])), ['user0', 'step1', 'working']);
  });

  it('does not show a command as running while it waits for approval', () => {
    const run = (command: string): Item => ({
      kind: 'command',
      id: command,
      status: 'running',
      command,
      folder: '/p',
      outputLength: 0,
      outputTail: '',
    });
    const prompts = [{ kind: 'command', id: 'p', command: 'rm', grants: [], decisions: [] }] as const;
    const turns: Turn[] = [{ id: 't', status: 'running', items: [run('ls'), run('rm')] }];
    assert.deepEqual(outline(rowsOf(turns, { state: { archived: false, prompts } })), ['ls', 'working']);
  });

  it('keeps the answer that came before a steering message', () => {
    const rows = rowsOf([turn(['user', 'step', 'reply', 'user', 'step', 'reply'])]);
    assert.deepEqual(outline(rows), ['user0', 'fold', 'reply2', 'user3', 'reply5']);
  });

  it('has no fold for a turn without visible steps', () => {
    assert.deepEqual(outline(rowsOf([turn(['user', 'silence', 'info', 'reply'])])), [
      'user0',
      'info2',
      'reply3',
    ]);
  });

  it('offers a next step only on the last turn, and not once a message is on its way', () => {
    const turns = [turn([], 'failed', 'a'), turn([], 'interrupted', 'b')];
    const offers = (source?: Partial<RowSource>) =>
      rowsOf(turns, source).flatMap((row) => ('actionable' in row ? [row.actionable] : []));
    assert.deepEqual(offers(), [false, true]);
    assert.deepEqual(offers({ outgoing: [message('queued')] }), [false, false]);
    assert.deepEqual(offers({ state: { archived: true, prompts: [] } }), [false, false]);
    assert.deepEqual(offers({ hasOpenRun: true }), [false, false]);
  });

  it('shows the working indicator for a message that is being sent, but not for a queued one', () => {
    assert.deepEqual(outline(rowsOf([], { outgoing: [message('sending')] })), ['outgoing', 'working']);
    assert.deepEqual(outline(rowsOf([], { outgoing: [message('queued')] })), ['outgoing']);
  });

  it('never folds messages, the last reply, warnings, generated images or file changes', () => {
    const property = fc.property(anyNames, (names) => {
      const shown = outline(rowsOf([turn(names)]));
      names.forEach((name, index) => {
        const stays =
          ['user', 'warning', 'picture', 'edit'].includes(name) || index === names.lastIndexOf('reply');
        if (stays || name === 'step') assert.equal(shown.includes(`${name}${index}`), stays);
      });
    });
    fc.assert(property, SEEDED);
  });

  it('shows an open turn in its original order, under ids that are unique across turns', () => {
    const property = fc.property(anyNames, (names) => {
      const turns = [turn(names, 'completed', 'a'), turn(names, 'completed', 'b')];
      rowsOf(turns);
      const rows = rowsOf(turns, { openTurns: new Set(['a', 'b']) });
      const expected = turns.flatMap(({ items }) => items).filter(({ kind }) => kind !== 'reasoning');
      assert.deepEqual(
        rows.flatMap((row) => (row.kind === 'item' ? [row.item] : [])),
        expected,
      );
      assert.equal(new Set(rows.map(({ id }) => id)).size, rows.length);
    });
    fc.assert(property, SEEDED);
  });
});

describe('rows of capacity retries', () => {
  const failure = { summary: 'Full.', detail: '', nextStep: 'retry', limit: 'capacity' } as const;
  const failed = (id: string, names: readonly Name[] = []): Turn => ({
    ...turn(names, 'failed', id),
    failure,
  });

  it('merge the earlier attempts into one line, above the countdown', () => {
    const retry = { at: 5000, pauseMs: 5000, attempt: 3 };
    const state = { archived: false, prompts: [], retry };
    const rows = rowsOf([failed('a', ['user']), failed('b'), failed('c')], { state });
    assert.deepEqual(outline(rows), ['user0', 'atCapacity', 'failure']);
    assert.partialDeepStrictEqual(rows.slice(1), [{ times: 2 }, { retry }]);
  });
});
