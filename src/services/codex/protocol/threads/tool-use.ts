import type { ServerNotification, ServerRequest, v2 } from '../generated';
import { toAppliedPatch, type AppliedPatch } from '../translation/file-edits';
import { toHookRun } from './tool-hook';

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
  /** The call may have run already. A command that the sandbox denies at once has neither this step nor an item. */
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
      readonly patches?: readonly AppliedPatch[];
    }
  /** The model has the result of every call. A command that still runs is in the background from here on. */
  | { readonly step: 'returned' }
  | { readonly step: 'turnEnded' }
);

const KINDS: Partial<Record<v2.ThreadItem['type'], CallKind>> = {
  commandExecution: 'command',
  fileChange: 'patch',
  mcpToolCall: 'mcp',
};

export function toToolUse({ method, params }: ServerNotification, isShared: boolean): ToolUse | undefined {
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
      if (!run)
        return isUserPostHook(params.run)
          ? { step: 'announced', threadId, turnId: turnId ?? '', callId: params.run.id, kind: 'command' }
          : undefined;
      const { is, callId } = run;
      return is === 'end'
        ? { step: 'ended', threadId, callId, hasRun: true }
        : { step: 'announced', threadId, turnId: turnId ?? '', callId, kind: is };
    }
    case 'hook/completed':
      if (!isUserPostHook(params.run)) return undefined;
      return { step: 'ended', threadId: params.threadId, callId: params.run.id, hasRun: true };
    case 'item/started': {
      const { threadId, turnId, item } = params;
      const kind = KINDS[item.type];
      const command = item.type === 'commandExecution' ? item.command : undefined;
      const patches = item.type === 'fileChange' ? item.changes.map(toAppliedPatch) : undefined;
      return kind && { step: 'started', threadId, turnId, callId: item.id, kind, command, patches };
    }
    case 'item/autoApprovalReview/completed': {
      const { threadId, targetItemId: callId, action, startedAtMs: from, completedAtMs: to } = params;
      const hasWaited = action.type === 'command' || action.type === 'mcpToolCall';
      return hasWaited && callId ? { step: 'reviewed', threadId, callId, during: { from, to } } : undefined;
    }
    case 'item/completed': {
      const { threadId, item } = params;
      if (!KINDS[item.type]) return undefined;
      const isApplied = item.type === 'fileChange' && item.status === 'completed';
      const hasRun = item.type === 'commandExecution' ? item.exitCode !== null : isApplied;
      const patches = isApplied ? item.changes.map(toAppliedPatch) : undefined;
      return { step: 'ended', threadId, callId: item.id, hasRun, patches };
    }
    default:
      return undefined;
  }
}

/** A user's hook that runs after a call, such as a formatter, counts as part of that call's work. */
function isUserPostHook(run: v2.HookRunSummary): boolean {
  return run.eventName === 'postToolUse' && run.executionMode === 'sync' && !toHookRun(run);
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
