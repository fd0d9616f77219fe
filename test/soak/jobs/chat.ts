import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConversationRequest } from '../../../src/shared/messages';
import { userTexts } from '../../support/chat-fixture';
import { exec, patch, text } from '../../support/replies';
import { tempDir } from '../../support/temp';
import type { Side } from '../plan';
import type { World } from '../world';
import { followsTool, eventually, type SoakJob } from './job';

/** `unknown` is for a process that was killed before it answered. */
type Answer = 'taken' | 'refused' | 'unknown';

const TYPING_MS = 100;

/** Both processes write to one conversation, and one types a draft in another. */
export async function chatJob(world: World): Promise<SoakJob> {
  const folder = tempDir('chat');
  const id = await world.host(0).call('createConversation', folder);
  const draftId = await world.host(0).call('createConversation', tempDir('draft'));
  const messages = new Map<string, Answer>();
  /** The last draft that was certainly stored, and any typed since. */
  let drafts = [''];
  let keystrokes = 0;

  world.addAgent((request) => {
    const number = /^Message (\S+)/.exec(userTexts(request).at(-1) ?? '')?.[1];
    if (!number) return undefined;
    if (followsTool(request)) return text('That is all for now.');
    const longCommand = number.endsWith('a') ? exec('sleep 600', { yield_time_ms: 1 }) : [];
    return [...patch(`*** Add File: ${number}.txt\n+${number}`), ...longCommand];
  });

  function ask(side: Side, conversationId: string, request: ConversationRequest): Promise<Answer> {
    const asking = world.host(side).call('request', conversationId, request);
    return asking.then(
      (error) => (error ? 'refused' : 'taken'),
      () => 'unknown',
    );
  }

  async function send(side: Side, text: string, mode: 'queue' | 'steer'): Promise<void> {
    messages.set(text, await ask(side, id, { type: 'send', text, mode }));
  }

  /** A refused draft counts too, because the process keeps it and stores it later. */
  async function type(side: Side, faultEnded: AbortSignal): Promise<void> {
    do {
      const text = `Draft ${++keystrokes}`;
      const answer = await ask(side, draftId, { type: 'draft', text });
      drafts = answer === 'unknown' ? [...drafts, text] : [text];
      await sleep(TYPING_MS);
    } while (!faultEnded.aborted);
  }

  async function assertIdle(side: Side): Promise<void> {
    const { pending, activity } = await world.host(side).call('state', id);
    if (pending.some(({ state }) => state === 'paused')) await ask(side, id, { type: 'resumeQueue' });
    for (const { id: messageId, state } of pending)
      if (state === 'failed') await ask(side, id, { type: 'sendPendingNow', messageId });
    assert.deepEqual(pending, [], `Messages wait in ${world.host(side).label}, which is ${activity}.`);
    assert.match(activity, /idle|failed/);
  }

  return {
    async work({ number, sides, afterMs }, faultEnded) {
      const talk = async () => {
        await send(sides.chat, `Message ${number}a`, 'queue');
        await sleep(afterMs + TYPING_MS / 2);
        await send(sides.followUp, `Message ${number}b`, number % 2 ? 'queue' : 'steer');
      };
      await Promise.all([talk(), type(sides.victim, faultEnded)]);
    },

    async check({ number, fault, sides }) {
      // The other process can know only what is stored.
      const other = world.host(sides.victim ? 0 : 1);
      await eventually(async () =>
        assert.ok(drafts.includes(await other.call('draft', draftId)), 'A draft was lost.'),
      );
      for (const [text, side] of [
        [`Message ${number}a`, sides.chat] as const,
        [`Message ${number}b`, sides.followUp] as const,
      ]) {
        if (messages.get(text) !== 'refused') continue;
        await eventually(async () =>
          assert.match(await other.call('draft', id), /Message/, `${text} was lost.`),
        );
        await send(side, text, 'queue');
        assert.equal(messages.get(text), 'taken');
      }

      const turns = await eventually(async () => {
        for (const side of [0, 1] as const) await assertIdle(side);
        return other.call('turns', id);
      });
      const recorded = turns.flatMap(({ items }) =>
        items.flatMap((item) => (item.kind === 'user' ? item.text : [])),
      );
      const expected = [...messages].filter(
        ([text, answer]) => answer === 'taken' || recorded.includes(text),
      );
      assert.deepEqual(
        recorded.toSorted(),
        expected.map(([text]) => text).sort(),
        'Each message counts once.',
      );

      await eventually(async () => {
        for (const { items, changes } of await other.call('turns', id)) {
          assert.notEqual(changes?.state, 'live', 'A card is still open.');
          const wrote = items.some((item) => item.kind === 'user' && item.text === `Message ${number}a`);
          // A process can be killed before it learns that its turn has begun.
          if (wrote && existsSync(join(folder, `${number}a.txt`)) && fault !== 'killHost')
            assert.ok(changes, 'A turn that wrote a file has no card.');
        }
      });
    },

    summary: () => `${messages.size} messages, ${keystrokes} drafts`,
  };
}
