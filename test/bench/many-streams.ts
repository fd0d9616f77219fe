// The host's longest stall while 20 conversations stream, each to its own view, against one conversation.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { createChatFixture, type View } from '../support/chat-fixture';
import { initRepository } from '../support/git';
import { pause, text } from '../support/replies';
import { longestStall, type Row, takeTurns, threadCpu } from './measure';
import { writeSourceTree } from './source-tree';

const CONVERSATIONS = 20;
const FILES = 1000;
const ROUNDS = 3;
/** A hundred words a second for three seconds, which is faster than a model writes. */
const ANSWER = Array.from({ length: 300 }, (_, index) => `word${index}`).join(' ');
const WORD_MS = 10;

export async function benchManyStreams(): Promise<Row[]> {
  const fixture = await createChatFixture(() => text(ANSWER).map((event) => [event, pause(WORD_MS)]));
  try {
    writeSourceTree(fixture.workspace, FILES);
    initRepository(fixture.workspace);
    const window = fixture.openWindow();
    const views = Array.from({ length: CONVERSATIONS }, () => window.start());

    async function stream(some: readonly View[]): Promise<void> {
      const turns: Promise<unknown>[] = [];
      for (const view of some) {
        turns.push(view.run('Go on.'));
        // Each message from a webview is a task of its own.
        await setImmediate();
      }
      await Promise.all(turns);
      await window.conversations.settled();
      for (const view of some) assert.equal(view.texts('reply').at(-1), ANSWER);
    }

    const groups = [views, [window.start()]];
    async function rowOf(name: string, clock?: () => number): Promise<Row> {
      const runs = groups.map((some) => () => longestStall(() => stream(some), clock));
      const [value = NaN, baseline] = await takeTurns(ROUNDS, runs);
      assert.deepEqual(fixture.errors, []);
      return { name, unit: 'ms', value, baseline, target: 50, limits: 'value' };
    }

    await stream(groups.flat());
    return [
      await rowOf('20 conversations at once, longest stall, beside one'),
      await rowOf('The same in CPU time', threadCpu),
    ];
  } finally {
    await fixture.close();
  }
}
