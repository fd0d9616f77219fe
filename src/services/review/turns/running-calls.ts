import type { AppliedPatch, CallKind, ToolUse } from '../../codex/protocol';
import type { TurnRef } from '../store/checkpoint-store';

/** Programs that make commits or move HEAD. */
const USES_GIT = /(?<![\w.-])(git|gh|jj|glab)(\.exe)?(?![\w./-])/;

/** A tool call by Codex that can write files and has not ended. */
export interface RunningCall {
  readonly threadId: string;
  /** The turn that its changes belong to. For a subagent's call, the one that started the subagent. */
  readonly turn: TurnRef;
  readonly kind: CallKind;
  /** `announced`: only its hook has run so far. `waiting`: it is blocked until a person answers. */
  readonly state: 'announced' | 'waiting' | 'running' | 'background';
  /** A patch whose end can wait for the hooks after it: ours is sure to follow, and nothing delayed the patch. */
  readonly endsWithHooks?: boolean;
  readonly usesGit?: boolean;
  /** A sandboxed call cannot write to `.git`. An approval may lift that restriction. */
  readonly isSandboxed: boolean;
  readonly patches?: readonly AppliedPatch[];
}

/** Keyed by call id, oldest first. */
export type RunningCalls = ReadonlyMap<string, RunningCall>;

/** A summary of the commands that ran in an interval. An MCP call counts, since it can write anywhere. */
export interface RunningCommands {
  readonly turn: TurnRef;
  /** The model waited for none of the commands, so the user may have been editing too. */
  readonly inBackground: boolean;
  /** Another call was waiting for approval. Codex may report the commands' end only after the answer. */
  readonly duringApproval?: boolean;
  readonly usesGit: boolean;
  readonly areSandboxed: boolean;
}

/** `defaults` are the initial values for a new call. */
export function nextCalls(
  calls: RunningCalls,
  use: ToolUse,
  defaults: Pick<RunningCall, 'turn' | 'isSandboxed'>,
): RunningCalls {
  const { threadId } = use;
  const next = new Map(calls);
  const threadCalls = [...calls].filter(([, call]) => call.threadId === threadId);
  switch (use.step) {
    case 'turnStarted':
    case 'reviewed':
      return calls;
    case 'announced': {
      const { callId, kind } = use;
      const endsWithHooks = kind === 'patch';
      return next.set(callId, { threadId, ...defaults, kind, state: 'announced', endsWithHooks });
    }
    case 'delayed':
      for (const [id, call] of threadCalls) next.set(id, { ...call, endsWithHooks: false });
      return next;
    case 'userHook':
      return next.set(use.callId, { threadId, ...defaults, kind: 'command', state: 'announced' });
    case 'started': {
      const usesGit = USES_GIT.test(use.command ?? '');
      return next.set(use.callId, {
        threadId,
        ...defaults,
        patches: use.patches,
        ...calls.get(use.callId),
        kind: use.kind,
        state: 'running',
        usesGit,
      });
    }
    case 'waiting':
    case 'answered':
      for (const [id, call] of threadCalls) {
        const state = use.step === 'waiting' ? 'waiting' : 'running';
        const isAffected = use.callId ? id === use.callId : call.kind === 'mcp';
        if (isAffected) next.set(id, { ...call, isSandboxed: false, state });
      }
      return next;
    case 'ended':
      next.delete(use.callId);
      return next;
    case 'returned':
    case 'turnEnded':
      for (const [id, call] of threadCalls) {
        const keepsRunning =
          call.kind === 'command' && (call.state === 'running' || call.state === 'background');
        // `returned` comes from a token count, which can also arrive while a call waits for approval or MCP.
        const isOpen = use.step === 'returned' && call.state !== 'announced';
        if (keepsRunning) next.set(id, { ...call, state: 'background' });
        else if (!isOpen) next.delete(id);
      }
      return next;
  }
}

/** Whether our hook is about to follow this patch. For a patch sent through the shell, hooks use another call id. */
export function awaitsHooks(calls: RunningCalls, callId: string): boolean {
  const patch = calls.get(callId);
  return (
    patch?.state === 'running' &&
    [...calls.values()].some(({ threadId, endsWithHooks }) => endsWithHooks && threadId === patch.threadId)
  );
}

export function runningCommands(calls: RunningCalls): RunningCommands | undefined {
  const running = [...calls.values()].filter(({ kind, state }) => kind !== 'patch' && state !== 'waiting');
  const owner = running.findLast(({ state }) => state !== 'background') ?? running.at(-1);
  return (
    owner && {
      turn: owner.turn,
      inBackground: owner.state === 'background',
      duringApproval: [...calls.values()].some(({ state }) => state === 'waiting'),
      usesGit: running.some(({ usesGit }) => usesGit),
      areSandboxed: running.every(({ isSandboxed }) => isSandboxed),
    }
  );
}

/** False for a sandboxed background command, such as a server, or the user's commits would be ignored for hours. */
export function mayCommit(commands: RunningCommands | undefined): boolean {
  return commands !== undefined && (commands.usesGit || !commands.inBackground || !commands.areSandboxed);
}

/** Whether the attribution of changes differs between the two sets of calls. */
export function needsCheckpoint(before: RunningCalls, after: RunningCalls): boolean {
  const states = (calls: RunningCalls): string =>
    [...calls].map(([id, { state }]) => `${id} ${state === 'announced' ? 'running' : state}`).join();
  return states(before) !== states(after);
}
