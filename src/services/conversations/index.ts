export type { Approvals } from './approvals';
export type { Conversation } from './conversation';
export type { Conversations } from './conversations';
export type { AgentTool } from './core/agent-tool-registry';
export type { MessageOutcome } from './core/message-tracker';
export { conversationLeaseName } from './core/thread-ownership';
export { createConversations } from './create-conversations';
export type { AutomatedMessage } from './features/automated-messages';
export type { Forks } from './history/forks';
export type { History, HistoryFilter } from './history/history';
export type { MarkdownExporter } from './history/markdown-exporter';
export type { ConversationRecord, ConversationStore } from './store/conversation-store';
export { checkMessage, titleFromMessage, titleFromText, UNTITLED } from './store/message-text';
export { Projects } from './store/projects';
export {
  failureProgress,
  progressOf,
  remainingOutage,
  TURN_INTERRUPTED,
  type TurnProgress,
} from './transcript/turn-progress';
export { isInUseAgain } from './store/version-store';
export { visibleText } from './transcript/visible-text';
