// A Codex home with a long and a short conversation. Real turns would take ten minutes, so one turn is copied.
import { appendFileSync, readFileSync } from 'node:fs';
import { createFixture, nextEvent, type CodexFixture } from '../../support/codex-fixture';
import { exec, text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import { sentence } from './answers';

export interface StoredConversation {
  readonly title: string;
  readonly turns: number;
  /** The last paragraph of its last reply. */
  readonly ending: string;
}

export const LONG: StoredConversation = { title: 'Long', turns: 10_000, ending: 'That was turn 10000.' };
export const SHORT: StoredConversation = { title: 'Short', turns: 10, ending: 'That was turn 10.' };

/** The project of both conversations, as History names it. */
export const PROJECT = 'stored';

const REPLY = `${sentence(0)} ${sentence(1)}\n\n- ${sentence(2)}\n- ${sentence(3)}\n\nThat was turn 1.`;
const UUID = /\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g;
/** Matches settings, which the first turn has already recorded, and token counts. */
const NOT_COPIED = /"type":"(turn_context|token_count|token_usage_record)"/;

let home: Promise<string> | undefined;

/** Written once for all benchmarks of a run. */
export function storedConversations(): Promise<string> {
  return (home ??= writeHome());
}

async function writeHome(): Promise<string> {
  const fixture = await createFixture();
  try {
    fixture.configure();
    const cwd = tempDir(PROJECT);
    for (const conversation of [LONG, SHORT]) await writeConversation(fixture, cwd, conversation);
    return fixture.codexHome;
  } finally {
    await fixture.close();
  }
}

async function writeConversation(
  fixture: CodexFixture,
  cwd: string,
  { title, turns }: StoredConversation,
): Promise<void> {
  const writer = fixture.open();
  const connection = await writer.server.connection();
  const { thread } = await connection.request('thread/start', { cwd });
  const threadId = thread.id;
  for (const turn of [1, 2]) {
    fixture.model.push(
      exec('echo checked', { login: false }),
      text(REPLY.replace('turn 1.', `turn ${turn}.`)),
    );
    const ended = nextEvent(connection.onNotification, ({ method }) => method === 'turn/completed');
    const input = [{ type: 'text' as const, text: `Go on with turn ${turn}.`, text_elements: [] }];
    await connection.request('turn/start', { threadId, input });
    await ended;
  }
  await connection.request('thread/name/set', { threadId, name: title });
  await writer.dispose();
  copySecondTurn(thread.path!, threadId, turns);

  // Codex indexes the new lines when it loads the thread.
  const indexer = fixture.open();
  await (await indexer.server.connection()).request('thread/resume', { threadId, excludeTurns: true });
  await indexer.dispose();
}

function copySecondTurn(path: string, threadId: string, turns: number): void {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  const [start, end] = ['"task_started"', '"task_complete"'].map((type) =>
    lines.findLastIndex((line) => line.includes(type)),
  );
  const original = lines.slice(start, end! + 1).filter((line) => !NOT_COPIED.test(line));
  let ordinal: number = JSON.parse(lines.at(-1)!).ordinal;
  for (let turn = 3; turn <= turns; turn++) {
    const copy = `${original.join('\n')}\n`
      .replaceAll('turn 2.', `turn ${turn}.`)
      .replace(UUID, (id) => (id === threadId ? id : id.slice(0, -8) + String(turn).padStart(8, '0')))
      .replace(/"(call|msg)_\d+_\d+/g, `$&_${turn}`)
      .replace(/"ordinal":\d+/g, () => `"ordinal":${++ordinal}`);
    appendFileSync(path, copy);
  }
}
