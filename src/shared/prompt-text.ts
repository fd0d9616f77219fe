import { revealHidden } from './hidden-characters';
import type { Prompt } from './prompts';
import type { FileEdit } from './transcript';

const CHANGES: Readonly<Record<FileEdit['change'], string>> = {
  add: 'Add',
  update: 'Change',
  delete: 'Delete',
};

/** The whole prompt as plain text. The reason comes last, because the model wrote it. */
export function promptText(prompt: Prompt): string {
  return `${revealHidden(partsOf(prompt).filter(Boolean).join('\n\n'))}\n`;
}

function partsOf(prompt: Prompt): (string | undefined)[] {
  switch (prompt.kind) {
    case 'command':
      return [part('Command', prompt.command), part('Folder', prompt.folder), ...grantsAndReason(prompt)];
    case 'fileChange':
      return [...prompt.edits.map(editText), ...grantsAndReason(prompt)];
    case 'permissions':
      return grantsAndReason(prompt);
    case 'questions':
      return prompt.questions.map(({ header, text }) => part(header, text));
    case 'elicitation':
      return [
        part(`Request from ${prompt.server}`, prompt.message),
        part('Input', prompt.input),
        part('Address', prompt.url),
        ...prompt.fields.map(({ label, description }) => part('Field', [label, description].join('\n'))),
      ];
  }
}

function grantsAndReason({ grants, reason }: Extract<Prompt, { grants: unknown }>): (string | undefined)[] {
  return [part('Allowing this grants', grants.join('\n')), part('Reason', reason)];
}

function editText({ change, path, movedTo, diff, omittedLines }: FileEdit): string {
  const title = `${CHANGES[change]} ${path}${movedTo ? `, and move it to ${movedTo}` : ''}`;
  const rest = omittedLines > 0 ? '\nThe rest of the file is deleted too.' : '';
  return part(title, diff + rest) ?? title;
}

/** Indents the text, so that none of its lines can be mistaken for a title. */
function part(title: string, text = ''): string | undefined {
  return text === '' ? undefined : `${title}:\n${text.replace(/^/gm, '  ')}`;
}
