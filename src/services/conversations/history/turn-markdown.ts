import { stripVTControlCharacters } from 'node:util';
import { capturedTexts, codeFenceFor, describeAttachment } from '../../../shared/attachments';
import { withMemories } from '../../../shared/memory-citations';
import { dividerLabels } from '../../../shared/model-choice';
import { shownItems } from '../../../shared/plan-reply';
import { portableMarkdown } from '../../../shared/reply-markers';
import type { FileEdit, Item, StepStatus, Turn, UserItem } from '../../../shared/transcript';

const FENCE_LINE = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

type OutputOf = (itemId: string) => string;

export function titleMarkdown(title: string): string {
  return `# ${literal(title)}`;
}

/** Messages are quoted and output is fenced, so that no part can swallow those after it. */
export function turnMarkdown({ items, status, failure }: Turn, outputOf: OutputOf): string {
  const blocks = shownItems({ items }).flatMap((item, index) => {
    const opensAnswer = item.kind !== 'user' && (items[index - 1]?.kind ?? 'user') === 'user';
    return [opensAnswer ? '## Codex' : '', ...itemBlocks(item, outputOf)];
  });
  if (status === 'interrupted') blocks.push('_Interrupted._');
  if (status === 'failed')
    blocks.push(`**Failed.** ${literal(failure?.summary ?? '')}`, fenced(failure?.detail));
  return blocks.filter((block) => /\S/.test(block)).join('\n\n');
}

function itemBlocks(item: Item, outputOf: OutputOf): string[] {
  switch (item.kind) {
    case 'user':
      return messageBlocks(item);
    case 'reply':
      return [
        withMemories(item, closeFence(portableMarkdown(item.text).trimEnd())),
        ...(item.questions ?? []).map(({ title, options }) =>
          [literal(title), ...options.map((option) => `- ${literal(option)}`)].join('\n'),
        ),
      ];
    case 'reasoning':
      return /\S/.test(item.text) ? ['**Thought**', quoted(portableMarkdown(item.text))] : [];
    case 'command': {
      const exit = item.exitCode ? `exit code ${item.exitCode}` : '';
      const output = stripVTControlCharacters(outputOf(item.id));
      return [step('Command', item.status, exit), fenced(item.command, 'sh'), fenced(output)];
    }
    case 'fileChange':
      return item.edits.flatMap((edit) => editBlocks(edit, item.status));
    case 'tool': {
      const name = item.server ? `${item.server}.${item.tool}` : item.tool;
      return [step('Tool', item.status, name), fenced(item.input, 'json'), fenced(item.output)];
    }
    case 'search':
      return [step(item.action === 'open' ? 'Web page' : 'Web search', item.status, item.subject)];
    case 'subagent':
      return [step('Subagent', item.status, item.summary), fenced(item.detail)];
    case 'image':
      return [step('Image', item.status, item.path ?? item.caption)];
    case 'plan': {
      const steps = item.steps.map(
        ({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${literal(text)}`,
      );
      return ['**Plan**', literal(item.explanation ?? ''), steps.join('\n')];
    }
    case 'notice':
      return [`_${literal(item.text)}_`];
    case 'divider':
      return [`_${literal(dividerLabels(item).join(' → '))}_`];
    case 'unknown':
      return [step(item.title, item.status), fenced(item.detail)];
  }
}

function messageBlocks({ text, attachments, origin }: UserItem): string[] {
  return [
    origin ? `## Wheelhouse: ${literal(origin.label)}` : '## You',
    quoted(text),
    ...attachments.map((attachment) => quoted(describeAttachment(attachment))),
    ...capturedTexts(attachments).map((captured) => fenced(captured)),
    fenced(origin?.untrusted),
  ];
}

function editBlocks({ path, movedTo, change, diff, omittedLines }: FileEdit, status: StepStatus): string[] {
  const name = { add: 'New file', delete: 'Deleted file', update: 'Edit' }[change];
  const omitted = omittedLines > 0 ? `_Lines left out: ${omittedLines}._` : '';
  return [step(name, status, movedTo ? `${path} → ${movedTo}` : path), fenced(diff, 'diff'), omitted];
}

function step(name: string, status: StepStatus, subject = ''): string {
  return [`**${literal(name)}**`, literal(subject), status === 'done' ? '' : status]
    .filter(Boolean)
    .join(' · ');
}

/** Plain text on one line, which Markdown shows as it is. */
function literal(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>&~#]/g, '\\$&');
}

function quoted(text: string): string {
  return /\S/.test(text)
    ? text
        .trimEnd()
        .split(/\r\n?|\n/)
        .map((line) => (line ? `> ${line}` : '>'))
        .join('\n')
    : '';
}

function fenced(text = '', language = 'text'): string {
  const fence = codeFenceFor(text);
  return /\S/.test(text) ? `${fence}${language}\n${text.trimEnd()}\n${fence}` : '';
}

/** A reply may have been cut off inside a code block. */
function closeFence(markdown: string): string {
  let open = '';
  for (const line of markdown.split(/\r?\n/)) {
    const [, fence = '', rest = ''] = FENCE_LINE.exec(line) ?? [];
    if (!open) open = fence;
    else if (fence.startsWith(open) && rest.trim() === '') open = '';
  }
  return open ? `${markdown}\n${open}` : markdown;
}
