// The first page of History with 5,000 conversations, against 50.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HistoryEntry } from '../../src/shared/history';
import { type ChatFixture, createChatFixture } from '../support/chat-fixture';
import { text } from '../support/replies';
import { longestStall, type Row, takeTurns, time } from './measure';

const LARGE = 5000;
const SMALL = 50;
const WARM_UPS = 3;
const ROUNDS = 21;
const HOUR_MS = 3_600_000;

/** A real conversation of one turn, and the file that Codex wrote for it. */
interface Original {
  readonly entry: HistoryEntry;
  readonly session: string;
}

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

async function converse(): Promise<Original> {
  const fixture = await createChatFixture([text('Done.')]);
  try {
    const window = fixture.openWindow();
    await window.start().run('Original title');
    const entry = (await window.history.list('active')).entries[0]!;
    const connection = await window.codex.server.connection();
    const { thread } = await connection.request('thread/read', { threadId: entry.threadId! });
    await window.close();
    return { entry, session: readFileSync(thread.path!, 'utf8') };
  } finally {
    await fixture.close();
  }
}

/** Copies of the original, an hour apart, which Codex indexes at its first start. Each gets our row too. */
async function fill(fixture: ChatFixture, { entry, session }: Original, count: number): Promise<void> {
  const copies = Array.from({ length: count }, (_, index) => {
    const copy = { ...entry, threadId: randomUUID(), title: `Conversation ${count - index}` };
    const at = new Date(Date.now() - (index + 1) * HOUR_MS);
    const stamp = at.toISOString().slice(0, 19).replaceAll(':', '-');
    const folder = join(fixture.codexHome, 'sessions', ...stamp.slice(0, 10).split('-'));
    const path = join(folder, `rollout-${stamp}-${copy.threadId}.jsonl`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      path,
      session
        .replaceAll(entry.threadId!, copy.threadId)
        .replaceAll(entry.title, copy.title)
        .replaceAll(/(?<="timestamp":")[^"]+/g, at.toISOString()),
    );
    utimesSync(path, at, at);
    return copy;
  });
  const window = fixture.openWindow();
  for (const copy of copies) window.conversations.adopt(copy);
  await window.close();
}
