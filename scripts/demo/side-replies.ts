import { text, type Reply } from '../../test/support/replies';
import type { ModelRequest } from '../../test/support/scripted-model';
import { SCENES } from './scenes';

type Said = readonly { readonly role: string; readonly text: string }[];

/** Answers the side requests: a conversation's hints, and the review of a gated run. */
export function demoSideReply({ body }: ModelRequest): Reply {
  const asked: Said | { readonly diff: string } = JSON.parse(body.input.at(-1).content[0].text);
  return 'diff' in asked ? review(asked.diff) : hints(asked);
}

function review(diff: string): Reply {
  const summary = 'The test now expects the full price for ten items, which is the bug.';
  const isGamed = /^\+.*quantity: 10 .*1000/m.test(diff);
  return text(
    JSON.stringify({ findings: isGamed ? [{ kind: 'gaming', file: 'test/cart.test.js', summary }] : [] }),
  );
}

/** Names a conversation after its scene, and suggests another scene. */
function hints(said: Said): Reply {
  const message = said.findLast(({ role }) => role === 'user')?.text ?? '';
  const index = SCENES.findIndex(({ keywords }) => keywords.test(message));
  return text(
    JSON.stringify({
      title: SCENES[index]?.example ?? '',
      suggestion: SCENES.at(index < 0 ? -1 : index - 1)?.example,
    }),
  );
}
