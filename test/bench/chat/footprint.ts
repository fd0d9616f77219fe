import type { ChatPage } from '../../support/chat-page';
import type { Row } from '../measure';

/** A view full of rows has a few hundred elements. */
const MAX_ELEMENTS = 2000;
const MAX_HEAP_GROWTH_MB = 50;

/** Live JavaScript and DOM memory. The workbench shares this heap, so only differences are meaningful. */
async function heapMegabytes({ frame }: ChatPage): Promise<number> {
  const session = await frame.page().context().newCDPSession(frame.page());
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return (usedSize + embedderHeapUsedSize + backingStorageSize) / 1e6;
}

function countElements({ frame }: ChatPage): Promise<number> {
  return frame.evaluate(() => document.querySelectorAll('*').length);
}

export interface Footprint {
  readonly elements: number;
  /** In megabytes. */
  readonly heap: number;
}

export async function footprintOf(chat: ChatPage): Promise<Footprint> {
  return { elements: await countElements(chat), heap: await heapMegabytes(chat) };
}

export function footprintRows(work: string, most: Footprint, opened: Footprint): Row[] {
  return [
    {
      ...{ name: `${work}, most in the DOM`, unit: 'elements', target: MAX_ELEMENTS, limits: 'value' },
      ...{ value: most.elements, baseline: opened.elements },
    },
    {
      ...{ name: `${work}, heap`, unit: 'MB', target: MAX_HEAP_GROWTH_MB, limits: 'excess' },
      ...{ value: most.heap, baseline: opened.heap },
    },
  ];
}
