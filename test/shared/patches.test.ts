import fc from 'fast-check';
import assert from 'node:assert/strict';
import { describeAttachment } from '../../src/shared/attachments';
import { formatAge, groupByProject, type HistoryEntry } from '../../src/shared/history';
import { addToBatch, applyPatch, type ConversationView, type Patch } from '../../src/shared/patches';

const turnId = fc.constantFrom('t1', 't2');
const itemId = fc.constantFrom('a', 'b');
const patch = fc.oneof(
  turnId.map((id) => ({ op: 'turnStarted', turn: { id, status: 'running', items: [] } })),
  fc.record({ op: fc.constant('turnEnded'), turnId, outcome: fc.constant({ status: 'interrupted' }) }),
  fc.record({ op: fc.constant('text'), turnId, itemId, delta: fc.string() }),
  fc.record({ op: fc.constant('state'), state: fc.record({ title: fc.string() }) }),
  fc.record({
    op: fc.constant('item'),
    turnId,
    item: fc.record({
      kind: fc.constant('reply'),
      id: itemId,
      status: fc.constant('running'),
      text: fc.string(),
    }),
  }),
) as fc.Arbitrary<Patch>;
const patches = fc.array(patch, { size: 'medium' });
const EMPTY = { state: {}, turns: [], hasEarlier: false } as unknown as ConversationView;

describe('patches', () => {
  it('give the same view whether batched or applied one by one', () => {
    const property = fc.property(patches, (all) => {
      const batch: Patch[] = [];
      for (const one of all) addToBatch(batch, one);
      assert.deepEqual(batch.reduce(applyPatch, EMPTY), all.reduce(applyPatch, EMPTY));
    });
    fc.assert(property, { seed: 1 });
  });

  it('leave no item running in a turn that has ended', () => {
    const property = fc.property(patches, turnId, (all, id) => {
      const ending: Patch = { op: 'turnEnded', turnId: id, outcome: { status: 'completed' } };
      const turn = [...all, ending].reduce(applyPatch, EMPTY).turns.findLast((turn) => turn.id === id);
      return !turn?.items.some((item) => 'status' in item && item.status === 'running');
    });
    fc.assert(property, { seed: 1 });
  });

  it('add an earlier page once, however often it arrives', () => {
    const turn = (id: string) => ({ id, status: 'completed' as const, items: [] });
    const earlier: Patch = {
      op: 'earlier',
      beforeTurnId: 'b',
      page: { turns: [turn('a')], hasEarlier: false },
    };
    const view = [earlier, earlier].reduce(applyPatch, { ...EMPTY, turns: [turn('b')], hasEarlier: true });
    assert.deepEqual([view.turns.map(({ id }) => id), view.hasEarlier], [['a', 'b'], false]);
  });
});

describe('an attached selection', () => {
  it('cannot close its own fence', () => {
    const property = fc.property(
      fc.string({ unit: fc.constantFrom('`', '\n', 'x'), size: 'medium' }),
      (text) => {
        const selection = {
          kind: 'selection',
          id: '',
          path: 'a',
          startLine: 1,
          endLine: 1,
          language: '',
          text,
        } as const;
        return !text.includes(describeAttachment(selection).split('\n').at(-1)!);
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

describe('the history list', () => {
  const entry = (folder: string, project?: string) => ({ folder, project }) as HistoryEntry;
  const entries = [
    entry('/a', 'a'),
    entry('/scratch/1'),
    entry('/b', 'b'),
    entry('/scratch/2'),
    entry('/a', 'a'),
  ];
  const groups = (open: string[]) =>
    groupByProject(entries, open).map(({ folder, entries }) => [folder, entries.length]);

  it('puts the window’s own project first, and all scratch folders in one group', () => {
    assert.deepEqual(groups(['/b']), [
      ['/b', 1],
      ['/a', 2],
      [undefined, 2],
    ]);
    assert.deepEqual(groups([]), [
      [undefined, 2],
      ['/a', 2],
      ['/b', 1],
    ]);
  });

  it('gives ages in the largest whole unit', () => {
    const ages = [-5, 0.9, 59, 60, 1439, 1440].map((minutes) => formatAge(0, minutes * 60_000));
    assert.deepEqual(ages, ['now', 'now', '59 min', '1 h', '23 h', '1 d']);
  });
});
