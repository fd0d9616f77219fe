// A Wheelhouse process without an editor, which runs the operations that the soak test sends it.
import { homedir } from 'node:os';
import { ThreadHistory } from '../../src/services/codex/protocol/threads/thread-history';
import type { ChatSession } from '../../src/services/chat/session/chat-session';
import { createServices } from '../../src/services/create-services';
import type { RunRequest } from '../../src/services/gate/api';
import { messageOf } from '../../src/shared/errors';
import type { ConversationRequest } from '../../src/shared/messages';
import type { MonitorConfig } from '../../src/shared/monitors';
import type { Turn } from '../../src/shared/transcript';

const log = { info() {}, warn: console.log, error: console.log };
const options = { env: process.env, userHome: homedir(), clientVersion: '1.2.3', settings: () => ({}) };
const monitorPace = { gatherMs: 0, deliveriesPerMinute: 1000 };
const services = createServices({
  ...options,
  label: process.argv[2]!,
  cliScript: process.argv[3],
  log,
  monitorRateLimits: monitorPace,
});
const { codex, conversations, installer, monitors, review, runs } = services;
const chats = new Map<string, ChatSession>();
const chatErrors = new Map<string, string | undefined>();

/** Returns the conversation's chat session, opening one if needed. */
function chat(id: string): ChatSession {
  if (!chats.has(id)) {
    const post = (message: { type: string; message?: string }) =>
      void (message.type === 'error' && chatErrors.set(id, message.message));
    const session = services.openChat({ post, perform: async () => {} }, conversations.get(id)!);
    session.connect();
    chats.set(id, session);
  }
  return chats.get(id)!;
}

const operations = {
  async ready() {
    // After five crashes, Codex restarts only when the user asks.
    if (codex.server.status.state === 'failed') await codex.server.reconnect();
    await codex.setup.settled();
  },
  codexPid: () => codex.server.pid,
  examine: () => services.storage.checkIntegrity(),
  close: () => services.dispose(),

  createConversation(folder: string) {
    const conversation = conversations.create(folder);
    conversation.configure(conversation.state.settings);
    return conversation.id;
  },
  /** Resolves with the error that the chat shows, if any. */
  async request(conversationId: string, request: ConversationRequest) {
    const session = chat(conversationId);
    chatErrors.delete(conversationId);
    await session.receive({ ...request, conversationId });
    return chatErrors.get(conversationId);
  },
  state: (id: string) => chat(id).conversation.state,
  draft: (id: string) => conversations.get(id)!.composer.draft,
  /** The turns as Codex has recorded them, oldest first, each with its card of changed files. */
  async turns(id: string) {
    const { threadId, state } = conversations.get(id)!;
    const [history, cards] = [new ThreadHistory(codex.server), review.recorderFor(id, () => state.folder)];
    const turns: Turn[] = [];
    let cursor: string | undefined;
    do {
      const page = await history.turns(threadId!, 100, cursor);
      turns.unshift(...page.turns.map((turn) => ({ ...turn, changes: cards.turnChanges(turn.id) })));
      cursor = page.nextCursor;
    } while (cursor);
    return turns;
  },

  undo: (id: string, turnId: string) => review.undo.turn(conversations.get(id)!, turnId),
  redo: (turnId: string) => review.undo.redoTurn(turnId),
  card: (id: string, turnId: string) => review.recorderFor(id, () => '').turnChanges(turnId),

  createRun: (request: RunRequest) => runs.create(request),
  latestRun: (folder: string) => runs.latest(folder),
  startInBackground: (id: string) => services.background.start({ kind: 'run', id }),
  drive: (runId: string) => runs.drive(runId),

  saveMonitor: (config: MonitorConfig) => monitors.save(config),
  monitors: () => monitors.list(),
  deliveries: (monitorId: string) => monitors.deliveries(monitorId),
  retryMonitor: (monitorId: string) => monitors.retry(monitorId),

  install: () => installer.install({ signal: new AbortController().signal, report() {} }),
  installStatus: () => installer.status(),
};

export type Operations = typeof operations;

// Ignore SIGXFSZ: each write past the file size limit raises it, but a real full disk would not.
process.on('SIGXFSZ', () => {});
process.on('disconnect', () => process.exit());
process.on('message', async ({ id, name, args }: { id: number; name: keyof Operations; args: [] }) => {
  try {
    process.send!({ id, value: await (operations[name] as (...args: unknown[]) => unknown)(...args) });
  } catch (error) {
    process.send!({ id, error: messageOf(error) });
  }
});
monitors.start();
