import { describeRule, type ApprovalRule } from './approval-rules';
import { firstLine } from './format';
import { escapeHiddenCharacters } from './hidden-characters';
import { approvalId, type FormField, type Prompt, type Question } from './prompts';
import type { FileEdit } from './transcript';

const CHANGES = { add: 'Add', update: 'Change', delete: 'Delete' } as const;

/** One sentence, such as: Codex asks for approval to run “npm install”. */
export function promptSummary(prompt: Prompt, mask?: (text: string) => string): string {
  return `Codex asks ${promptSubject(prompt, mask)}.`;
}

/** Whether it takes values, and not only a yes or a no. */
export function takesValues(prompt: Prompt): boolean {
  return prompt.kind === 'questions' || (prompt.kind === 'elicitation' && prompt.fields.length > 0);
}

/** One sentence that names the commands which answer the prompt. */
export function answerAdvice(prompt: Prompt): string {
  const [verb, id] = [takesValues(prompt) ? 'answer' : 'approve', approvalId(prompt)];
  return `Answer in the editor, or with "wheelhouse ${verb} ${id}" or "wheelhouse decline ${id}".`;
}

/** What follows the words “Codex asks”. */
export function promptSubject(prompt: Prompt, mask = (text: string) => text): string {
  // Later lines are joined to the first, so that a script does not read as its first command alone.
  const excerpt = (text: string): string =>
    firstLine(escapeHiddenCharacters(mask(text).trim()).replaceAll('\n', '\\n'));
  switch (prompt.kind) {
    case 'command':
      if (prompt.command === '') return `for approval of more access: ${excerpt(prompt.grants.join('; '))}`;
      return `for approval to run “${excerpt(prompt.command)}”`;
    case 'fileChange':
      return `for approval to change ${excerpt(prompt.edits.map(({ path }) => path).join(', ')) || 'files'}`;
    case 'permissions':
      return `for approval of more access: ${excerpt(prompt.grants.join('; '))}`;
    case 'questions':
      return `“${excerpt(prompt.questions[0]?.text ?? '')}”`;
    case 'elicitation':
      return `for input to ${excerpt(prompt.server)}`;
  }
}

/** The whole prompt as plain text. The reason comes last, because the model wrote it. */
export function promptText(prompt: Prompt): string {
  return `${escapeHiddenCharacters(promptSections(prompt).filter(Boolean).join('\n\n'))}\n`;
}

function promptSections(prompt: Prompt): (string | undefined)[] {
  switch (prompt.kind) {
    case 'command':
      return [
        section('Command', prompt.command),
        section('Folder', prompt.folder),
        ...grantsAndReason(prompt, prompt.rule),
      ];
    case 'fileChange':
      return [...prompt.edits.map(editText), ...grantsAndReason(prompt)];
    case 'permissions':
      return grantsAndReason(prompt);
    case 'questions':
      return prompt.questions.map((question) =>
        section(question.header.replace(/\s+/g, ' '), questionText(question)),
      );
    case 'elicitation':
      return [
        section(`Request from ${prompt.server}`, prompt.message),
        section('Input', prompt.input),
        section('Address', prompt.url),
        ...prompt.fields.map((field) => section('Field', fieldText(field))),
      ];
  }
}

function grantsAndReason(
  { grants, reason }: Extract<Prompt, { grants: unknown }>,
  rule?: ApprovalRule,
): (string | undefined)[] {
  return [
    section('Allowing this grants', grants.join('\n')),
    section('Always allowing saves this rule', rule && proposalText(rule)),
    section('Reason', reason),
  ];
}

/** The command stands above, and may be long, so it is not repeated. */
function proposalText(rule: ApprovalRule): string {
  const lines = ruleLines(rule);
  return (rule.kind === 'exact' ? lines.with(0, `${describeRule(rule).lead}.`) : lines).join('\n');
}

export function ruleLines(rule: ApprovalRule): string[] {
  const { lead, pattern, access, scope } = describeRule(rule);
  return [`${lead}: ${pattern}`, access, scope];
}

function questionText({ text, options, allowsOther }: Question): string {
  const choices = options.map(({ label, description }) => `- ${label}${description && `: ${description}`}`);
  return [
    text,
    ...choices,
    ...(allowsOther && options.length > 0 ? ['- Or an answer of your own'] : []),
  ].join('\n');
}

function fieldText({ name, label, description, type, required, options }: FormField): string {
  const choices = options.map((option) => `- ${option.value}: ${option.label}`);
  return [`${label} (${name}, ${type}${required ? ', required' : ''})`, description, ...choices]
    .filter(Boolean)
    .join('\n');
}

function editText({ change, path, movedTo, diff, omittedLines }: FileEdit): string {
  const title = `${CHANGES[change]} ${path}${movedTo ? `, and move it to ${movedTo}` : ''}`;
  const rest = omittedLines > 0 ? '\nThe rest of the file is deleted too.' : '';
  return section(title, diff + rest) ?? title;
}

/** Indents the text, so that none of its lines can be mistaken for a title. */
function section(title: string, text = ''): string | undefined {
  return text === '' ? undefined : `${title}:\n${text.replace(/^/gm, '  ')}`;
}
