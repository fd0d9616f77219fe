// A 200 kB answer streams into the real editor, with highlighting, while somebody types.
import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { type ChatPage, newChat, reloadChat } from '../../support/chat-page';
import { gate, pause, text, type Step } from '../../support/replies';
import type { WheelhouseEditor } from '../../support/wheelhouse-editor';
import { median, type Row } from '../measure';
import { answer, chunksOf, SHAPES, type ShapeName } from './answers';
import { launchPackaged } from '../packaged';

const ROUNDS = 3;
const WITH_CODE: ShapeName[] = ['prose', 'one code fence'];
/** Five chunks in this time are 40 kB a second, far more than a model writes. */
const BURST_MS = 10;
const BURST_CHUNKS = 5;
const KEY_MS = 60;
const TYPED = 'and then check the other cache too ';
/** A reply that has not changed for this long is fully highlighted. */
const QUIET_MS = 500;

/** In milliseconds. */
interface Tasks {
  readonly longest: number;
  readonly mostCpu: number;
}

export async function benchTyping(): Promise<Row[]> {
  await using stack = new AsyncDisposableStack();
  const editor = stack.adopt(await launchPackaged(), (launched) => launched.close());
  const rows: Row[] = [];
  for (const shape of Object.keys(SHAPES) as ShapeName[]) {
    const rounds: Tasks[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      // A new page, so that each round loads the highlighter.
      const chat = await reloadChat(editor, await newChat(editor));
      rounds.push(await streamWhileTyping(editor, chat, shape));
      if (round > 0) continue;
      const streamed = await settledHtml(chat);
      const atOnce = await settledHtml(await reloadChat(editor, chat));
      assert.ok(streamed === atOnce, `Streamed, ${shape} differs from the same text rendered at once.`);
      assert.equal(streamed.includes('token-keyword'), WITH_CODE.includes(shape));
    }
    const name = `Type during 200 kB of ${shape}, longest task`;
    rows.push(
      { name, unit: 'ms', value: median(rounds.map(({ longest }) => longest)), target: 50 },
      { name: `${name}, CPU`, unit: 'ms', value: median(rounds.map(({ mostCpu }) => mostCpu)), target: 50 },
    );
  }
  return rows;
}

async function streamWhileTyping(editor: WheelhouseEditor, chat: ChatPage, shape: ShapeName): Promise<Tasks> {
  const start = gate();
  editor.model.push([start.step, paced(answer(shape, 200, 'ts'))]);
  await chat.send('Explain the cache');
  await start.reached;
  // Collect the previous page's garbage.
  await editor.page.requestGC();

  let typed = '';
  let ended = false;
  async function keepTyping(): Promise<void> {
    while (!ended) {
      const key = TYPED[typed.length % TYPED.length]!;
      await editor.page.keyboard.type(key, { delay: KEY_MS });
      typed += key;
    }
  }
  const tasks = await longestTasks(editor.page, async () => {
    start.open();
    await Promise.all([waitUntilSettled(chat).finally(() => (ended = true)), keepTyping()]);
  });
  assert.equal(await chat.frame.locator('textarea:focus').inputValue(), typed);
  return tasks;
}

function paced(markdown: string): Step[] {
  const events = text(markdown);
  const deltas = chunksOf(markdown).map((delta, index): Step => [
    { type: 'response.output_text.delta', delta },
    index % BURST_CHUNKS === 0 ? pause(BURST_MS) : [],
  ]);
  return [events[0]!, deltas, events.at(-1)!];
}

/** Avoids Playwright's locators, which would walk the whole reply on the thread that is measured. */
function waitUntilSettled({ frame }: ChatPage): Promise<void> {
  return frame.evaluate(async (quietMs) => {
    while (!document.querySelector('.result .markdown:not([aria-busy=true])'))
      await new Promise((go) => setTimeout(go, 100));
    let changedAt = performance.now();
    const changes = new MutationObserver(() => (changedAt = performance.now()));
    changes.observe(document.querySelector('.markdown')!, { subtree: true, childList: true });
    while (performance.now() - changedAt < quietMs) await new Promise((go) => setTimeout(go, 100));
    changes.disconnect();
  }, QUIET_MS);
}

async function settledHtml(chat: ChatPage): Promise<string> {
  await waitUntilSettled(chat);
  return chat.replies.evaluate((reply) => reply.outerHTML);
}

interface TraceEvent {
  readonly name: string;
  readonly pid: number;
  readonly tid: number;
  /** Wall-clock time and CPU time, in microseconds. */
  readonly dur?: number;
  readonly tdur?: number;
  readonly args: { readonly name?: string };
}

/** The webview shares its thread with the workbench, whose tasks count too. */
async function longestTasks(page: Page, work: () => Promise<void>): Promise<Tasks> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['toplevel'] });
  await work();
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threadOf = ({ pid, tid }: TraceEvent) => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args.name === 'CrRendererMain').map(threadOf));
  const tasks = events.filter((event) => event.name.endsWith('RunTask') && main.has(threadOf(event)));
  assert.ok(tasks.length > 0, 'The trace holds no task.');
  const most = (field: 'dur' | 'tdur') =>
    tasks.reduce((max, task) => Math.max(max, task[field] ?? 0), 0) / 1000;
  return { longest: most('dur'), mostCpu: most('tdur') };
}
