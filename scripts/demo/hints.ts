import { text, type Reply } from '../../test/support/replies';
import type { ModelRequest } from '../../test/support/scripted-model';
import { SCENES } from './scenes';

/** Names a conversation after its scene, and suggests another scene. */
export function demoHints({ body }: ModelRequest): Reply {
  const said: { role: string; text: string }[] = JSON.parse(body.input.at(-1).content[0].text);
  const message = said.findLast(({ role }) => role === 'user')?.text ?? '';
  const index = SCENES.findIndex(({ keywords }) => keywords.test(message));
  return text(
    JSON.stringify({
      title: SCENES[index]?.example ?? '',
      suggestion: SCENES.at(index < 0 ? -1 : index - 1)?.example,
    }),
  );
}
