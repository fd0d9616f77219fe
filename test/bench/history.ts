// The first page of History with 5,000 conversations, against 50.
import assert from 'node:assert/strict';
import { createChatFixture } from '../support/chat-fixture';
import { converse, fill } from '../support/long-history';
import { longestStall, type Row, takeTurns, time } from './measure';

const LARGE = 5000;
const SMALL = 50;
const WARM_UPS = 3;
const ROUNDS = 21;

export async function benchHistory(): Promise<Row[]> {
  const original = await converse();
  await using started = new AsyncDisposableStack();

  async function historyOf(count: number): Promise<() => Promise<void>> {
    const fixture = await createChatFixture();
    started.defer(fixture.close);
    await fill(fixture, original, count);
    const { history } = fixture.openWindow();
    return async () => {
      const { entries, error } = await history.list('active');
      assert.equal(error, undefined);
      assert.equal(entries[0]?.title, `Conversation ${count}`);
      assert.ok(entries.length >= SMALL);
    };
  }

  const lists = [await historyOf(LARGE), await historyOf(SMALL)];
  const inTurns = (measure: typeof longestStall) =>
    takeTurns(
      ROUNDS,
      lists.map((list) => () => measure(list)),
      WARM_UPS,
    );
  const [value = NaN, baseline] = await inTurns(time);
  const [stall = NaN, smallStall] = await inTurns(longestStall);
  return [
    { name: 'First page of 5,000 conversations, against 50', unit: 'ms', value, baseline, target: 2 },
    {
      name: 'The same, longest stall',
      unit: 'ms',
      value: stall,
      baseline: smallStall,
      target: 50,
      limits: 'value',
    },
  ];
}
