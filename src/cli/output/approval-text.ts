import type { Services } from '../../services/create-services';
import { count } from '../../shared/format';
import { promptText, takesValues } from '../../shared/prompt-text';
import { approvalId, type Prompt } from '../../shared/prompts';
import { oneLine, printErr } from './terminal';

const MAX_ANNOUNCED_LINES = 40;

/** Prints each prompt of this process's own work, with the commands that answer it. */
export function announcePrompts({ conversations, codex }: Services): void {
  conversations.onPrompt(({ conversation: { runsHere, state }, prompt }) => {
    if (!runsHere) return;
    // This output often ends up in a log.
    const lines = indented(codex.policies.secrets().mask(promptText(prompt)));
    const left = lines.length - MAX_ANNOUNCED_LINES;
    printErr([
      `Codex waits for your answer in “${oneLine(state.title)}”.`,
      ...lines.slice(0, MAX_ANNOUNCED_LINES),
      ...(left > 0 ? [`${count(left, 'more line')}: wheelhouse approve ${approvalId(prompt)} --show`] : []),
      'Answer in the editor, or in another terminal with one of:',
      ...answerCommands(prompt).map((command) => `  ${command}`),
    ]);
  });
}

/** The whole request, indented so that none of its lines can pass for one of ours. */
export function promptLines(prompt: Prompt): string[] {
  return indented(promptText(prompt));
}

export function answerCommands(prompt: Prompt): string[] {
  const id = approvalId(prompt);
  const decisions = 'decisions' in prompt ? prompt.decisions : [];
  return [
    takesValues(prompt) ? `wheelhouse answer ${id}` : `wheelhouse approve ${id}`,
    ...(decisions.includes('acceptForSession') ? [`wheelhouse approve ${id} --session`] : []),
    ...(decisions.includes('acceptAlways') ? [`wheelhouse approve ${id} --always`] : []),
    `wheelhouse decline ${id}`,
  ];
}

function indented(text: string): string[] {
  return text.split('\n').flatMap((line) => (line === '' ? [] : `  ${line}`));
}
