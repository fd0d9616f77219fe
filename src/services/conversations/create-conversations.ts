import type { PromptStore } from '../codex/prompt-rules';
import type { Codex } from '../codex/setup';
import { Emitter } from '../platform/events';
import type { FromPlatform } from '../platform/platform';
import { Approvals } from './approvals';
import { Conversations } from './conversations';
import { AgentToolRegistry } from './core/agent-tool-registry';
import { ConversationReferences } from './core/references';
import { conversationLeaseName } from './core/thread-ownership';
import { Forks } from './history/forks';
import { History } from './history/history';
import { MarkdownExporter } from './history/markdown-exporter';
import { ApprovalRules } from './store/approval-rules';
import { ConversationStore } from './store/conversation-store';
import { DividerStore } from './store/divider-store';
import type { ConversationServices } from './wired-conversation';

type BuiltHere =
  | 'approvalRules'
  | 'home'
  | 'setup'
  | 'references'
  | 'tools'
  | 'dividers'
  | 'accessOptions'
  | 'deniedAmong'
  | 'releaseSeconds';

export interface ConversationsParts
  extends Omit<ConversationServices, BuiltHere>, FromPlatform<'database' | 'readSettings'> {
  readonly codex: Codex;
  readonly promptStore: PromptStore;
  readonly trashedThreads: () => ReadonlySet<string>;
}

export interface ConversationsFeature {
  readonly conversations: Conversations;
  readonly approvals: Approvals;
  readonly store: ConversationStore;
  readonly history: History;
  readonly forks: Forks;
  readonly exporter: MarkdownExporter;
  readonly hasOwner: (conversationId: string) => Promise<boolean>;
}

export function createConversations(parts: ConversationsParts): ConversationsFeature {
  const { database, leases, peers, threadHistory, readSettings } = parts;
  const { home, setup, server, policies } = parts.codex;
  const store = new ConversationStore(database, home);
  const hasOwner = (id: string): Promise<boolean> => leases.isOwned(conversationLeaseName(home, id));
  const approvalRules = new ApprovalRules(database, peers);
  const conversations = new Conversations(store, {
    ...parts,
    home,
    setup,
    approvalRules,
    references: new ConversationReferences({ ...parts, store, hasOwner }),
    tools: new AgentToolRegistry(),
    dividers: new DividerStore(database, home),
    accessOptions: (folder) => policies.options(server, folder),
    deniedAmong: ({ folder, settings, variables }, paths) =>
      policies.deniedAmong(server, { folder, access: settings.access, variables }, paths),
    releaseSeconds: () => readSettings('chat').releaseAfterSeconds,
  });
  const history = new History(threadHistory, store, parts.projects, {
    hasOwner,
    trashedThreads: parts.trashedThreads,
    notifyPeers: () => peers.broadcast({ type: 'historyChanged', home }),
  });
  conversations.onSummaryChange(() => history.publishChange());
  server.onConnected(() => history.invalidate());
  peers.onPeerExit(() => history.invalidate());
  const activity = new Emitter<void>();
  history.onChange(() => activity.fire());
  // Another Codex home has a history of its own, but its approvals are listed here too.
  peers.on('historyChanged', (message) => (message.home === home ? history.invalidate() : activity.fire()));
  const forks = new Forks(conversations, threadHistory, parts.promptStore);
  const exporter = new MarkdownExporter(threadHistory, store);
  const approvals = new Approvals({
    database,
    leases,
    peers,
    home,
    conversations,
    rules: approvalRules,
    onActivity: activity.event,
  });
  return { conversations, approvals, store, history, forks, exporter, hasOwner };
}
