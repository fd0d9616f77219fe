import * as z from 'zod';
import { promptAnswerSchema } from './prompt-answer-schema';

/** `changed` and `draftChanged` are notifications. The others ask the conversation's owner to act. */
export const CONVERSATION_TOPICS = [
  'changed',
  'draftChanged',
  'stop',
  'retry',
  'retryTurn',
  'handOver',
] as const;

const conversationSchema = z.object({
  type: z.enum(CONVERSATION_TOPICS),
  home: z.string(),
  conversationId: z.string(),
});

const promptSchema = z.discriminatedUnion('type', [
  /** A prompt is open in the sending process, which has no window to show it in. */
  conversationSchema.extend({ type: z.literal('prompted') }),
  /** The user's answer to a prompt, for the conversation's owner to pass to Codex. */
  conversationSchema.extend({ type: z.literal('answer'), promptId: z.string(), answer: promptAnswerSchema }),
]);

/** Raise it when the shape of a transcript's items or updates changes. A window of another version reads history. */
export const RELAY_VERSION = 1 as const;
const followSchema = conversationSchema.extend({ followId: z.string() });

const relaySchema = z.discriminatedUnion('type', [
  followSchema.extend({ type: z.literal('follow'), version: z.literal(RELAY_VERSION), peerId: z.string() }),
  followSchema.extend({ type: z.literal('unfollow') }),
  followSchema.extend({
    type: z.literal('transcript'),
    updates: z.array(z.unknown()),
    hasEnded: z.boolean(),
  }),
]);

/** Raise it when a request to an `EditorWindow`, or its answer, changes. A window of another version is not asked. */
export const EDITOR_VERSION = 1 as const;

const editorSchema = z.discriminatedUnion('type', [
  /** A window answers with the folders that it has open. */
  z.object({ type: z.literal('findEditors'), version: z.literal(EDITOR_VERSION) }),
  z.object({
    type: z.literal('askEditor'),
    method: z.enum(['diagnose', 'findSymbols', 'readTerminals']),
    request: z.unknown(),
  }),
]);

/** Editor windows with different versions of Wheelhouse run side by side, so incoming messages are validated. */
export const peerMessageSchema = z.union([
  conversationSchema,
  promptSchema,
  relaySchema,
  editorSchema,
  conversationSchema.extend({ type: z.literal('binChanged') }),
  z.object({
    type: z.enum([
      'historyChanged',
      'unreviewedChanged',
      'worktreesChanged',
      'schedulesChanged',
      'accountsChanged',
      'usageChanged',
    ]),
    home: z.string(),
  }),
  /** `stopRun` asks the process that drives the run to stop it, and is answered once it has stopped. */
  z.object({ type: z.enum(['runChanged', 'stopRun']), runId: z.string() }),
  z.object({ type: z.enum(['attemptsChanged', 'stopAttempts']), groupId: z.string() }),
  /** From a background process whose window has closed. `folders` were open in that window. */
  z.object({
    type: z.literal('backgroundEnded'),
    end: z.object({ kind: z.enum(['run', 'attempts']), id: z.string(), error: z.string().optional() }),
    folders: z.array(z.string()),
  }),
  /** `monitorChanged` is answered once acted on. `monitorFed` wakes the owner to read events or retry jobs. */
  z.object({ type: z.enum(['monitorChanged', 'monitorFed']), monitorId: z.string() }),
  /** A person has dismissed items. */
  z.object({ type: z.literal('inboxChanged') }),
  z.object({ type: z.literal('approvalRuleAdded') }),
  z.object({ type: z.literal('workChanged'), workId: z.string() }),
]);
export type PeerMessage = z.infer<typeof peerMessageSchema>;
export type PeerTopic = PeerMessage['type'];
export type ConversationTopic = (typeof CONVERSATION_TOPICS)[number];
