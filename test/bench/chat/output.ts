// The chat's memory and DOM size while a command prints 50 MB into its open step, and afterwards.
import { newChat, type ChatPage } from '../../support/chat-page';
import { exec, gate, text } from '../../support/replies';
import type { WheelhouseEditor } from '../../support/wheelhouse-editor';
import { median, type Row } from '../measure';
import { launchPackaged } from '../packaged';
import { footprintOf, footprintRows } from './footprint';

const ROUNDS = 3;
/** 500 bursts of 1,000 lines of 100 bytes, over some seconds, so that the view has to follow. */
const PRINTER = `
  for (let burst = 0; burst < 500; burst++) {
    const lines = Array.from({ length: 1000 }, (_, line) => \`line \${burst * 1000 + line + 1} \`.padEnd(99, '.'));
    await new Promise((written) => process.stdout.write(lines.join('\\n') + '\\n', written));
    await new Promise((go) => setTimeout(go, 4));
  }`;

export async function benchOutput(): Promise<Row[]> {
  await using stack = new AsyncDisposableStack();
  const editor = await launchPackaged({ files: { 'print.mjs': PRINTER } });
  stack.defer(editor.close);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await print(editor, await newChat(editor)));
  const growths = rounds.map(({ most, opened }) => most.heap - opened.heap);
  const { most, opened } = rounds[growths.indexOf(median(growths))]!;
  return footprintRows('A command prints 50 MB', most, opened);
}

async function print(editor: WheelhouseEditor, chat: ChatPage) {
  const opened = await footprintOf(chat);
  const most = { elements: 0, heap: 0 };
  async function sample(): Promise<void> {
    const { elements, heap } = await footprintOf(chat);
    most.elements = Math.max(most.elements, elements);
    most.heap = Math.max(most.heap, heap);
  }

  let printed = false;
  const end = gate();
  void end.reached.then(() => (printed = true));
  editor.model.push(exec('node print.mjs', { yield_time_ms: 30_000, login: false }), [
    end.step,
    text('Printed.'),
  ]);
  await chat.send('Print');
  await chat.button(/^(Running|Ran) node print.mjs/).click();
  while (!printed) await sample();
  await chat.waitForText('Exit code 0');
  await sample();
  end.open();
  await chat.waitForReply('Printed.');
  await sample();
  return { most, opened };
}
