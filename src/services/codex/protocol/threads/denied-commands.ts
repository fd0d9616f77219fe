import * as z from 'zod';
import { firstLine } from '../../../../shared/format';
import { redact } from '../../../../shared/redact';
import type { NoticeItem } from '../../../../shared/transcript';
import type { ToolUse } from './tool-use';

const HOOK_INPUT = z.object({
  hook_event_name: z.literal('PostToolUse'),
  tool_name: z.literal('Bash'),
  tool_use_id: z.string(),
  tool_input: z.object({ command: z.string() }),
  tool_response: z.string(),
});
/** A patch that is sent through the shell has an item, but under another id. */
const PATCH = /\bapply_?patch\b/;

/** Codex makes no item of a command that the sandbox denies within 150 ms. Only our hooks hear of it. */
export class DeniedCommands {
  /** The thread of each call that was announced and has no item, by the call's id. */
  private readonly unseen = new Map<string, string>();

  get isExpecting(): boolean {
    return this.unseen.size > 0;
  }

  track(use: ToolUse): void {
    if (use.step === 'announced' && use.kind === 'command') this.unseen.set(use.callId, use.threadId);
    if (use.step === 'started') this.unseen.delete(use.callId);
    if (use.step !== 'turnEnded') return;
    for (const [callId, threadId] of this.unseen) if (threadId === use.threadId) this.unseen.delete(callId);
  }

  /** The notice for such a command, if that is what Codex gave our hook. */
  fromHookInput(input: unknown): { threadId: string; item: NoticeItem } | undefined {
    const call = HOOK_INPUT.safeParse(input).data;
    const threadId = call && this.unseen.get(call.tool_use_id);
    if (!threadId) return undefined;
    this.unseen.delete(call.tool_use_id);
    const { command } = call.tool_input;
    if (PATCH.test(command)) return undefined;
    const lastLine = call.tool_response.trim().split('\n').at(-1) ?? '';
    const text = `The sandbox denied “${firstLine(redact(command))}”: ${firstLine(redact(lastLine))}`;
    return { threadId, item: { kind: 'notice', id: `denied:${call.tool_use_id}`, severity: 'info', text } };
  }
}
