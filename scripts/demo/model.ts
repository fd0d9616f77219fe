// The demo's model. It keeps no state: each request says which scene is playing and how far it has got.
import type { Reply } from '../../test/support/replies';
import { toolOutputs, type ModelRequest } from '../../test/support/scripted-model';
import { answer, type Scene } from './scene';
import { SCENES } from './scenes';

export const THINGS_TO_TRY = SCENES.map(({ example, shows }) => `- **${example}**: ${shows}`).join('\n');

const HELP = `I am a **scripted model**, so I know only a few scenes. Codex, its sandbox and the changes to your files are real. Try one of these:

${THINGS_TO_TRY}`;

interface InputItem {
  readonly type: string;
  readonly role?: string;
  readonly content?: readonly { readonly text?: string }[];
  readonly output?: string | readonly { readonly text?: string }[];
}

export function demoReply({ body }: ModelRequest): Reply {
  const input: readonly InputItem[] = body.input;
  const start = input.findLastIndex((item) => typedText(item) !== undefined);
  const message = typedText(input[start]) ?? '';
  const scene = SCENES.find(({ keywords }) => keywords.test(message));
  if (!scene) return answer(HELP);
  return nextReply(scene, message, toolOutputs(input.slice(start)));
}

function nextReply(scene: Scene, message: string, outputs: readonly string[]): Reply {
  const play = scene.play(message);
  let step = play.next();
  for (const output of outputs) {
    if (!step.done) step = play.next(output);
  }
  return step.value;
}

/** Codex sends its own notes, such as the environment's description, as user messages in tags. */
function typedText(item: InputItem | undefined): string | undefined {
  if (item?.role !== 'user') return undefined;
  return item.content?.find(({ text }) => text && !/^\s*<(\w+)[\s>].*<\/\1>\s*$/s.test(text))?.text;
}
