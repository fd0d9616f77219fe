import type { Conversation } from '../../conversations';

const MAX_TEXTS = 100;
/** All of them cross to the view at once, and one message can have a million characters. */
const MAX_CHARS = 2_000_000;

/** What Up recalls, newest first and each once: this conversation's typed messages, then those of its project. */
export function sentTexts({ composer, transcript, state }: Conversation): string[] {
  // Only the transcript has the messages that were sent from another program.
  const recorded = transcript
    .latestPage()
    .turns.flatMap(({ items }) => items.filter((item) => item.kind === 'user'))
    .map((item) => ({ ...item, id: item.clientId }));
  const own = [...recorded, ...state.pending]
    .filter(({ id, origin }) => !origin && !composer.payloadOf(id)?.generated)
    .map(({ text }) => text);
  const texts = new Set([...own.reverse(), ...composer.typedInProject(MAX_TEXTS)]);
  let chars = 0;
  return [...texts]
    .filter((text) => /\S/.test(text) && (chars += text.length) <= MAX_CHARS)
    .slice(0, MAX_TEXTS);
}
