import type { ServerNotificationEnvelope, ServerRequest, v2 } from '../generated';
import { toAppliedPatch, type AppliedPatch } from '../translation/file-edits';
import { callIdOf, toHookRun } from './tool-hook';

export type CallKind = 'patch' | 'command' | 'mcp';

/** In epoch milliseconds. */
export interface TimeSpan {
  readonly from: number;
  readonly to: number;
}

/** A step in the life of a call that can write files, in a conversation's thread or in that of a subagent. */
export type ToolUse = { readonly threadId: string } & (
  | { readonly step: 'turnStarted'; readonly turnId: string; readonly outlivesUs: boolean }
  /** The call is about to run, and has done nothing yet. Codex is blocked on our hook. */
  | { readonly step: 'announced'; readonly turnId: string; readonly callId: string; readonly kind: CallKind }
  /** A hook of the user's has started after the call `follows`. It does not wait for us, so it may have written. */
  | { readonly step: 'userHook'; readonly callId: string; readonly follows: string; readonly at: number }
  /** An automatic review or a slow hook kept the thread's patch waiting, so others had time to edit its files. */
  | { readonly step: 'delayed' }
  /** The call may have run already. A command that the sandbox denies at once has no such step: see `DeniedCommands`. */
  | {
      readonly step: 'started';
      readonly turnId: string;
      readonly callId: string;
      readonly kind: CallKind;
      readonly command?: string;
      readonly patches?: readonly AppliedPatch[];
    }
  /** The call is waiting for, or has got, a person's answer. Without a `callId` it is an MCP call. */
  | { readonly step: 'waiting' | 'answered'; readonly callId?: string }
  /** The call was idle during its automatic approval review. Codex continues without waiting for us. */
  | { readonly step: 'reviewed'; readonly callId: string; readonly during: TimeSpan }
  | {
      readonly step: 'ended';
      readonly callId: string;
      readonly hasRun: boolean;
      /** Absent when a hook reports the end. */
      readonly at?: number;
      readonly patches?: readonly AppliedPatch[];
    }
  /** The model has the result of every call. A command that still runs is in the background from here on. */
  | { readonly step: 'returned' }
  | { readonly step: 'turnEnded' }
);

const SLOW_HOOK_MS = 1000;

const KINDS: Partial<Record<v2.ThreadItem['type'], CallKind>> = {
  commandExecution: 'command',
  fileChange: 'patch',
  mcpToolCall: 'mcp',
};

export function toToolUse(
  { method, params, emittedAtMs }: ServerNotificationEnvelope,
  isShared: boolean,
): ToolUse | undefined {
  switch (method) {
    case 'turn/started':
      return { step: 'turnStarted', threadId: params.threadId, turnId: params.turn.id, outlivesUs: isShared };
    case 'turn/completed':
      return { step: 'turnEnded', threadId: params.threadId };
    case 'thread/tokenUsage/updated':
      return { step: 'returned', threadId: params.threadId };
    case 'hook/started': {
      const { threadId, turnId } = params;
      const run = toHookRun(params.run);
      if (!run) return toUserHook(threadId, params.run, emittedAtMs ?? Date.now());
      const { is, callId } = run;
      return is === 'end'
        ? { step: 'ended', threadId, callId, hasRun: true }
        : { step: 'announced', threadId, turnId: turnId ?? '', callId, kind: is };
    }
    case 'hook/completed': {
      const { threadId, run } = params;
      if (isUserHook(run, 'postToolUse')) return { step: 'ended', threadId, callId: run.id, hasRun: true };
      const isBefore = isUserHook(run, 'preToolUse') || isUserHook(run, 'permissionRequest');
      return isBefore && Number(run.durationMs) >= SLOW_HOOK_MS ? { step: 'delayed', threadId } : undefined;
    }
    case 'item/started': {
      const { threadId, turnId, item } = params;
      const kind = KINDS[item.type];
      const command = item.type === 'commandExecution' ? item.command : undefined;
      const patches = item.type === 'fileChange' ? item.changes.map(toAppliedPatch) : undefined;
      return kind && { step: 'started', threadId, turnId, callId: item.id, kind, command, patches };
    }
    case 'item/autoApprovalReview/completed': {
      const { threadId, targetItemId: callId, action, startedAtMs: from, completedAtMs: to } = params;
      if (action.type === 'applyPatch') return { step: 'delayed', threadId };
      const hasWaited = action.type === 'command' || action.type === 'mcpToolCall';
      return hasWaited && callId ? { step: 'reviewed', threadId, callId, during: { from, to } } : undefined;
    }
    case 'item/completed': {
      const { threadId, item, completedAtMs: at } = params;
      if (!KINDS[item.type]) return undefined;
      const isApplied = item.type === 'fileChange' && item.status === 'completed';
      const hasRun = item.type === 'commandExecution' ? item.exitCode !== null : isApplied;
      const patches = isApplied ? item.changes.map(toAppliedPatch) : undefined;
      return { step: 'ended', threadId, callId: item.id, hasRun, at, patches };
    }
    default:
      return undefined;
  }
}

function toUserHook(threadId: string, run: v2.HookRunSummary, at: number): ToolUse | undefined {
  if (!isUserHook(run, 'postToolUse')) return undefined;
  return { step: 'userHook', threadId, callId: run.id, follows: callIdOf(run), at };
}

/** Whether it is a hook of the user's that Codex waits for. */
function isUserHook(run: v2.HookRunSummary, event: v2.HookEventName): boolean {
  return run.eventName === event && run.executionMode === 'sync' && !toHookRun(run);
}

/** The call that is blocked until this request is answered. A command that asks for the network keeps running. */
export function blockedCall({ method, params }: ServerRequest): { readonly callId?: string } | undefined {
  switch (method) {
    case 'item/commandExecution/requestApproval':
      if (params.networkApprovalContext || params.kind === 'writeStdin') return undefined;
      return { callId: params.itemId };
    case 'item/fileChange/requestApproval':
      return { callId: params.itemId };
    case 'item/tool/requestUserInput':
    case 'mcpServer/elicitation/request':
      return {};
    default:
      return undefined;
  }
}
