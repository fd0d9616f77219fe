import type { ContextUsage, TurnSettings } from '../../../../shared/conversation';
import type { Goal } from '../../../../shared/goal';
import type { Answer, Prompt } from '../../../../shared/prompts';
import type { Item, NoticeItem, Turn, TurnOutcome, TurnWait } from '../../../../shared/transcript';
import type { TokenCounts } from '../../../../shared/usage';
import type { ServerNotification, v2 } from '../generated';
import { toDenial } from '../translation/auto-review';
import { hookWarning } from '../translation/hooks';
import { fullOutput, toItem } from '../translation/items';
import type { RuleRequest } from '../translation/rule-request';
import { toTurn, toTurnOutcome } from '../translation/turns';
import { toGoal } from './thread-goal';
import { toHookRun } from './tool-hook';
import type { ToolUse } from './tool-use';

interface ItemRef {
  readonly turnId: string;
  readonly itemId: string;
}

export type PricingKey = Pick<TurnSettings, 'model' | 'fast'>;

export type TranscriptEvent =
  | { readonly type: 'turnStarted'; readonly turn: Turn }
  | { readonly type: 'turnEnded'; readonly turnId: string; readonly outcome: TurnOutcome }
  | { readonly type: 'item'; readonly turnId: string; readonly item: Item; readonly output?: string }
  | (ItemRef & { readonly type: 'text'; readonly delta: string })
  | (ItemRef & { readonly type: 'output'; readonly delta: string })
  | (ItemRef & { readonly type: 'progress'; readonly message: string })
  | { readonly type: 'denial'; readonly item: NoticeItem }
  /** What the running turn waits for, or nothing when it goes on. */
  | { readonly type: 'wait'; readonly wait?: TurnWait }
  /** A later warning with the same key replaces an earlier one in the turn. */
  | { readonly type: 'warning'; readonly key: string; readonly text: string };

/** An event in a thread that we have loaded, translated from Codex's wire format. */
export type ThreadEvent =
  | TranscriptEvent
  | { readonly type: 'context'; readonly usage: ContextUsage }
  | { readonly type: 'goal'; readonly goal?: Goal }
  /** `answer` throws, and leaves the prompt open, if the answer does not fit it. */
  | {
      readonly type: 'prompt';
      readonly prompt: Prompt;
      readonly ruleRequest?: RuleRequest;
      readonly answer: (answer: Answer) => void;
    }
  | { readonly type: 'promptClosed'; readonly promptId: string }
  /** The tokens used by one model request of the thread or of a subagent. */
  | {
      readonly type: 'tokens';
      readonly count: number;
      readonly turnId: string;
      readonly used: TokenCounts;
      readonly subagent?: { readonly threadId: string; readonly model?: string };
    }
  /** If Codex is blocked on this step, it stays so until the `waitFor` promises settle. `isWaiting` tells if it is. */
  | {
      readonly type: 'toolUse';
      readonly use: ToolUse;
      readonly isSubagent: boolean;
      readonly waitFor: (work: Promise<unknown>) => void;
      readonly isWaiting: () => boolean;
    }
  | { readonly type: 'subagent'; readonly threadId: string; readonly runningTurnId?: string }
  | {
      readonly type: 'toolCall';
      readonly tool: string;
      readonly input: unknown;
      readonly answer: (result: Promise<string>) => void;
    }
  /** The last event: Codex unloaded the thread or stopped. `leftRunning`: a shared server may continue the turn. */
  | { readonly type: 'closed'; readonly hasCrashed?: boolean; readonly leftRunning?: boolean };

const PLAN_STATUSES = { pending: 'pending', inProgress: 'running', completed: 'done' } as const;

export function toThreadEvent({ method, params }: ServerNotification): ThreadEvent | undefined {
  switch (method) {
    case 'turn/started':
      return { type: 'turnStarted', turn: toTurn(params.turn) };
    case 'turn/completed':
      return { type: 'turnEnded', turnId: params.turn.id, outcome: toTurnOutcome(params.turn) };
    case 'item/started':
      // A user message is stored in history only once its item has completed.
      if (params.item.type === 'userMessage') return undefined;
      return itemEvent(params.turnId, params.item, 'running');
    case 'item/completed':
      return itemEvent(params.turnId, params.item, 'done');
    case 'item/agentMessage/delta':
    case 'item/plan/delta':
    case 'item/reasoning/summaryTextDelta':
      return { ...params, type: 'text' };
    case 'item/reasoning/summaryPartAdded':
      return params.summaryIndex > 0 ? { ...params, type: 'text', delta: '\n\n' } : undefined;
    case 'item/commandExecution/outputDelta':
      return { ...params, type: 'output' };
    case 'item/mcpToolCall/progress':
      return { ...params, type: 'progress' };
    case 'turn/plan/updated':
      return { type: 'item', turnId: params.turnId, item: toPlan(params) };
    case 'thread/tokenUsage/updated':
      return contextEvent(params.tokenUsage);
    case 'thread/goal/updated':
      return { type: 'goal', goal: toGoal(params.goal) };
    case 'thread/goal/cleared':
      return { type: 'goal' };
    case 'hook/completed': {
      const text = !toHookRun(params.run) && hookWarning(params.run);
      return text ? warning(text) : undefined;
    }
    case 'warning':
      return warning(params.message);
    case 'guardianWarning':
      if (params.message.startsWith('Automatic approval review denied')) return undefined;
      return warning(params.message);
    case 'item/autoApprovalReview/completed': {
      const item = toDenial(params);
      return item && { type: 'denial', item };
    }
    case 'model/rerouted':
      return warning(`This turn was moved from ${params.fromModel} to ${params.toModel}.`);
    case 'mcpServer/startupStatus/updated':
      return params.error ? warning(params.error) : undefined;
    case 'thread/closed':
    case 'thread/archived':
      return { type: 'closed' };
    default:
      return undefined;
  }
}

/** On the wire, `inputTokens` includes cache reads and cache writes. */
export function toTokens(
  breakdown: Omit<v2.TokenUsageBreakdown, 'totalTokens' | 'reasoningOutputTokens'>,
): TokenCounts {
  const { inputTokens, cachedInputTokens: cachedInput, outputTokens: output } = breakdown;
  const cacheWrite = breakdown.cacheWriteInputTokens;
  return { input: Math.max(0, inputTokens - cachedInput - cacheWrite), cachedInput, cacheWrite, output };
}

function itemEvent(turnId: string, item: v2.ThreadItem, phase: 'running' | 'done'): ThreadEvent {
  return { type: 'item', turnId, item: toItem(item, phase), output: fullOutput(item) };
}

function toPlan({ turnId, explanation, plan }: v2.TurnPlanUpdatedNotification): Item {
  const steps = plan.map(({ step, status }) => ({ text: step, status: PLAN_STATUSES[status] }));
  return { kind: 'plan', id: `plan:${turnId}`, explanation: explanation ?? undefined, steps };
}

function contextEvent({ last, modelContextWindow }: v2.ThreadTokenUsage): ThreadEvent | undefined {
  if (!modelContextWindow) return undefined;
  return { type: 'context', usage: { usedTokens: last.totalTokens, windowTokens: modelContextWindow } };
}

function warning(text: string): ThreadEvent {
  return { type: 'warning', key: text, text };
}
