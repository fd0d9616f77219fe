export type { Conversation } from './conversation';
export { Conversations } from './conversations';
export { AgentToolRegistry, type AgentTool } from './core/agent-tool-registry';
export type { MessageOutcome } from './core/message-tracker';
export { ConversationReferences } from './core/references';
export { conversationLeaseName } from './core/thread-ownership';
export type { AutomatedMessage } from './features/automated-messages';
export { Forks } from './history/forks';
export { History, type HistoryFilter } from './history/history';
export { MarkdownExporter } from './history/markdown-exporter';
export { ConversationStore, type ConversationRecord } from './store/conversation-store';
export { DividerStore } from './store/divider-store';
export { checkMessage, titleFromMessage, titleFromText } from './store/message-text';
export { Outbox } from './store/outbox';
export { Projects } from './store/projects';
export {
  failureProgress,
  progressOf,
  remainingOutage,
  TURN_INTERRUPTED,
  type TurnProgress,
} from './transcript/turn-progress';
export { visibleText } from './transcript/visible-text';
