// A Codex home with many conversations, named "Conversation 1" (the oldest) and up.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HistoryEntry } from '../../src/shared/history';
import { type ChatFixture, createChatFixture } from './chat-fixture';
import { text } from './replies';

const HOUR_MS = 3_600_000;

/** A real conversation of one turn, and the file that Codex wrote for it. */
interface Original {
  readonly entry: HistoryEntry;
  readonly session: string;
}

export async function converse(): Promise<Original> {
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

/** Writes copies an hour apart, which Codex indexes at its first start, and adds each to our database. */
export async function fill(fixture: ChatFixture, { entry, session }: Original, count: number): Promise<void> {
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
  for (const copy of copies) window.conversations.openFromHistory(copy);
  await window.close();
}
