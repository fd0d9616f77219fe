import * as z from 'zod';
import { answerSchema } from './answer-schema';

const aboutConversation = z.object({
  /** `changed` and `draftChanged` are notifications. The others ask the conversation's owner to act. */
  type: z.enum(['changed', 'draftChanged', 'stop', 'retry', 'retryTurn', 'handOver']),
  home: z.string(),
  conversationId: z.string(),
});

const aboutPrompt = z.discriminatedUnion('type', [
  /** A prompt is open in the sending process, which has no window to show it in. */
  aboutConversation.extend({ type: z.literal('prompted') }),
  /** The user's answer to a prompt, for the conversation's owner to pass to Codex. */
  aboutConversation.extend({ type: z.literal('answer'), promptId: z.string(), answer: answerSchema }),
]);

const aboutBin = aboutConversation.extend({ type: z.literal('binChanged') });

const aboutList = z.object({
  type: z.enum([
    'historyChanged',
    'unreviewedChanged',
    'worktreesChanged',
    'schedulesChanged',
    'accountsChanged',
    'usageChanged',
  ]),
  home: z.string(),
});

const aboutRun = z.object({
  /** `stopRun` asks the process that drives the run to stop it, and is answered once it has stopped. */
  type: z.enum(['runChanged', 'stopRun']),
  runId: z.string(),
});

const aboutWork = z.object({ type: z.literal('workChanged'), workId: z.string() });

const aboutMonitor = z.object({
  /** `monitorChanged` is answered once acted on. `monitorFed` wakes the owner to read events or retry jobs. */
  type: z.enum(['monitorChanged', 'monitorFed']),
  monitorId: z.string(),
});

/** Editor windows with different versions of Wheelhouse run side by side, so incoming messages are validated. */
export const peerMessage = z.union([
  aboutConversation,
  aboutPrompt,
  aboutBin,
  aboutList,
  aboutRun,
  aboutMonitor,
  aboutWork,
]);
export type PeerMessage = z.infer<typeof peerMessage>;
export type ConversationMessage = z.infer<typeof aboutConversation>;
export type PromptMessage = z.infer<typeof aboutPrompt>;
export type RunMessage = z.infer<typeof aboutRun>;
export type MonitorMessage = z.infer<typeof aboutMonitor>;
