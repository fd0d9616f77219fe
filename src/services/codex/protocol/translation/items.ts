import { OUTPUT_TAIL_CHARS, type Item, type StepStatus } from '../../../../shared/transcript';
import type { v2 } from '../generated';
import { toFileEdit } from './file-edits';
import { unwrapShell } from './shell-command';

const MAX_DETAIL_CHARS = 20_000;

type Wire<Type extends v2.ThreadItem['type']> = Extract<v2.ThreadItem, { type: Type }>;

const STATUSES: Readonly<Record<string, StepStatus>> = {
  inProgress: 'running',
  completed: 'done',
  failed: 'failed',
  declined: 'declined',
  interrupted: 'stopped',
};

const SUBAGENT_CALLS: Readonly<Record<string, string>> = {
  spawnAgent: 'Started a subagent',
  resumeAgent: 'Resumed a subagent',
  wait: 'Waited for subagents',
  closeAgent: 'Closed a subagent',
  interruptAgent: 'Interrupted a subagent',
  listAgents: 'Listed the subagents',
};

/** `phase` is the status of item types that carry none of their own. */
export function toItem(item: v2.ThreadItem, phase: 'running' | 'done'): Item {
  const { id } = item;
  const status = ('status' in item && STATUSES[item.status]) || phase;
  switch (item.type) {
    case 'userMessage': {
      const clientId = item.clientId ?? undefined;
      return { kind: 'user', id, clientId, text: inputText(item), attachments: [] };
    }
    case 'agentMessage': {
      const questions = item.questions?.map(({ title, options }) => ({ title, options: options ?? [] }));
      return {
        kind: 'reply',
        id,
        status,
        text: item.text,
        questions,
        memories: item.memoryCitation?.entries,
      };
    }
    case 'plan':
      return { kind: 'reply', id, status, text: item.text, isProposal: true };
    case 'reasoning':
      return { kind: 'reasoning', id, status, text: item.summary.join('\n\n') };
    case 'commandExecution':
      return toCommand(item, status);
    case 'fileChange':
      return { kind: 'fileChange', id, status, edits: item.changes.map(toFileEdit) };
    case 'mcpToolCall': {
      const output = item.error?.message ?? mcpResultText(item.result);
      return { ...toTool(item, status, output), server: item.server };
    }
    case 'dynamicToolCall':
      return toTool(item, status, (item.contentItems ?? []).map(contentText).join('\n'));
    case 'webSearch':
      return toSearch(item, status);
    case 'collabAgentToolCall':
      return toSubagentCall(item, status);
    case 'subAgentActivity':
      return { kind: 'subagent', id, status, summary: `Subagent ${item.agentPath} ${item.kind}`, detail: '' };
    case 'imageView':
      return { kind: 'image', id, status, source: 'viewed', caption: '', path: item.path };
    case 'imageGeneration':
      return toGeneratedImage(item, status);
    case 'contextCompaction':
      return notice(id, phase === 'done' ? 'Compacted the context' : 'Compacting the context…');
    case 'sleep':
      return notice(id, `${phase === 'done' ? 'Waited' : 'Waiting'} ${Math.round(item.durationMs / 1000)} s`);
    case 'hookPrompt':
      return notice(id, clip(`A hook added: ${item.fragments.map(({ text }) => text).join('\n')}`));
    case 'enteredReviewMode':
      return notice(id, `Reviewing ${item.review}`);
    case 'exitedReviewMode':
      return notice(id, 'Finished the review');
    default:
      return { kind: 'unknown', id, status, title: item.type, detail: clip(JSON.stringify(item, null, 2)) };
  }
}

/** All the output that Codex kept of a command. Our transcript item has only its tail. */
export function fullOutput(item: v2.ThreadItem): string | undefined {
  return (item.type === 'commandExecution' && item.aggregatedOutput) || undefined;
}

function inputText({ content }: Wire<'userMessage'>): string {
  const describe = (input: v2.UserInput): string => {
    if (input.type === 'text') return input.text;
    return 'path' in input ? `[${input.path}]` : `[${input.type}]`;
  };
  return content.map(describe).join('\n\n');
}

function toCommand(item: Wire<'commandExecution'>, status: StepStatus): Item {
  const output = item.aggregatedOutput ?? '';
  return {
    kind: 'command',
    id: item.id,
    status,
    command: unwrapShell(item.command),
    folder: item.cwd,
    exitCode: item.exitCode ?? undefined,
    durationMs: item.durationMs ?? undefined,
    outputLength: output.length,
    outputTail: output.slice(-OUTPUT_TAIL_CHARS),
  };
}

function toTool(
  item: Wire<'mcpToolCall' | 'dynamicToolCall'>,
  status: StepStatus,
  output: string,
): Extract<Item, { kind: 'tool' }> {
  return {
    kind: 'tool',
    id: item.id,
    status,
    tool: item.tool,
    input: clip(JSON.stringify(item.arguments, null, 2)),
    output: clip(output),
    durationMs: item.durationMs ?? undefined,
  };
}

function mcpResultText(result: v2.McpToolCallResult | null): string {
  if (result?.content.length) return result.content.map(contentText).join('\n');
  return result?.structuredContent ? JSON.stringify(result.structuredContent, null, 2) : '';
}

function contentText(part: unknown): string {
  const { type, text } = (part ?? {}) as { type?: unknown; text?: unknown };
  return typeof text === 'string' ? text : `[${String(type)}]`;
}

function toSearch({ id, query, action }: Wire<'webSearch'>, status: StepStatus): Item {
  const url = action && 'url' in action ? action.url : null;
  return { kind: 'search', id, status, action: url ? 'open' : 'search', subject: url ?? query };
}

function toSubagentCall(item: Wire<'collabAgentToolCall'>, status: StepStatus): Item {
  const answers = Object.values(item.agentsStates).map((state) => state?.message);
  const detail = clip([item.prompt, ...answers].filter(Boolean).join('\n\n'));
  const summary = SUBAGENT_CALLS[item.tool] ?? 'Messaged a subagent';
  return { kind: 'subagent', id: item.id, status, summary, detail };
}

function toGeneratedImage(item: Wire<'imageGeneration'>, status: StepStatus): Item {
  return {
    kind: 'image',
    id: item.id,
    status,
    source: 'generated',
    caption: item.revisedPrompt ?? '',
    dataUrl: 'result' in item && item.result ? `data:image/png;base64,${item.result}` : undefined,
    path: item.savedPath,
  };
}

function notice(id: string, text: string): Item {
  return { kind: 'notice', id, severity: 'info', text };
}

function clip(text: string): string {
  const omitted = text.length - MAX_DETAIL_CHARS;
  return omitted > 0 ? `${text.slice(0, MAX_DETAIL_CHARS)}\n… ${omitted} more characters` : text;
}
