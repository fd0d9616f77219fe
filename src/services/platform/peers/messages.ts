import * as z from 'zod';
import { answerSchema } from './answer-schema';

const aboutConversation = z.object({
  /** The first two say that something is different now. The others ask its holder to act. */
  type: z.enum(['changed', 'draftChanged', 'stop', 'retry', 'retryTurn', 'handOver']),
  home: z.string(),
  conversationId: z.string(),
});

const aboutPrompt = z.discriminatedUnion('type', [
  /** From a process that has no window, and so nobody to ask. */
  aboutConversation.extend({ type: z.literal('prompted') }),
  /** A person's answer, for the holder to pass on. */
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
  /** `stopRun` asks its driver to halt, and is answered when it has. */
  type: z.enum(['runChanged', 'stopRun']),
  runId: z.string(),
});

const aboutWork = z.object({ type: z.literal('workChanged'), workId: z.string() });

const aboutMonitor = z.object({
  /** `monitorChanged` is answered once acted on. `monitorFed` says that its owner has events to read, or work to retry. */
  type: z.enum(['monitorChanged', 'monitorFed']),
  monitorId: z.string(),
});

/** Windows of different versions run side by side, so what arrives is checked. */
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
