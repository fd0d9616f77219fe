// A conversation of 10,000 turns in the real editor: opening it, and scrolling through all of it.
import assert from 'node:assert/strict';
import { type ChatPage, newChat } from '../../support/chat-page';
import type { WheelhouseEditor } from '../../support/wheelhouse-editor';
import { workbench } from '../../support/workbench';
import { type Row, takeTurns } from '../measure';
import { launchPackaged } from '../packaged';
import { footprintOf, footprintRows } from './footprint';
import { LONG, PROJECT, SHORT, storedConversations, type StoredConversation } from './stored-conversations';

const ROUNDS = 9;
/** A tall view shows more rows in each frame, so scrolling takes fewer frames. */
const TALL = { width: 700, height: 2400 };

export function benchOpening(): Promise<Row[]> {
  return withConversations(async (editor, chat) => {
    const opening = [LONG, SHORT].map((conversation) => () => open(editor, chat, conversation));
    const [value = NaN, baseline] = await takeTurns(ROUNDS, opening);
    return [{ name: 'Open 10,000 turns, against 10', unit: 'ms', value, baseline, target: 1.5 }];
  });
}

export function benchScrolling(): Promise<Row[]> {
  return withConversations(async (editor, chat) => {
    await editor.page.setViewportSize(TALL);
    await open(editor, chat, LONG);
    const opened = await footprintOf(chat);
    const { messages, elements } = await chat.log.evaluate(scrollToStart);
    assert.equal(messages, LONG.turns, 'Scrolling did not show every turn.');
    return footprintRows('Scroll through 10,000 turns', { ...(await footprintOf(chat)), elements }, opened);
  });
}

async function withConversations(work: (editor: WheelhouseEditor, chat: ChatPage) => Promise<Row[]>) {
  const editor = await launchPackaged({ env: { WHEELHOUSE_CODEX_HOME: await storedConversations() } });
  try {
    const chat = await newChat(editor);
    await workbench(editor).historyRow(PROJECT).click();
    return await work(editor, chat);
  } finally {
    await editor.close();
  }
}

/** Milliseconds from the click in History to the frame that has the newest reply in view. */
async function open(editor: WheelhouseEditor, chat: ChatPage, { title, ending }: StoredConversation) {
  const row = workbench(editor).historyRow(new RegExp(`^${title},`));
  const click = await row.evaluateHandle(() => ({
    at: new Promise<number>((resolve) => {
      addEventListener('click', () => resolve(Date.now()), { capture: true, once: true });
    }),
  }));
  const [shownAt] = await Promise.all([chat.frame.evaluate(whenInView, ending), row.click()]);
  return shownAt - (await click.evaluate(({ at }) => at));
}

/** Runs in the chat. */
async function whenInView(ending: string): Promise<number> {
  for (;;) {
    await new Promise(requestAnimationFrame);
    const last = [...document.querySelectorAll('[data-kind=reply] p')].at(-1);
    if (last?.textContent === ending && last.getBoundingClientRect().bottom < innerHeight) return Date.now();
  }
}

/** Runs in the chat. Each frame goes up to the first mounted row, so that no row is skipped. */
async function scrollToStart(log: HTMLElement) {
  const seen = new Set<number>();
  let elements = 0;
  let movedAt = Date.now();
  for (;;) {
    const known = seen.size;
    for (const message of log.querySelectorAll('[data-kind=user] .plain-text'))
      seen.add(Number(/\d+/.exec(message.textContent)));
    elements = Math.max(elements, document.querySelectorAll('*').length);
    if (seen.size > known) movedAt = Date.now();
    if (Date.now() - movedAt > 30_000) throw new Error(`Scrolling came to a halt after ${known} turns.`);
    if (log.scrollTop === 0 && !log.querySelector('.earlier')) return { messages: seen.size, elements };
    log.scrollTop = log.querySelector<HTMLElement>('[data-row]')!.offsetTop - log.clientHeight;
    await new Promise(requestAnimationFrame);
  }
}
