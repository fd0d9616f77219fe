// Windows without an editor: the real services and the real Codex, driven as a webview drives them.
import { Emitter } from '../../src/services/platform/events';
import type { Conversation } from '../../src/services/conversations/conversation';
import { createServices, type Services, type ServicesOptions } from '../../src/services/create-services';
import type { ConversationRequest, EditorRequest, ToWebview } from '../../src/shared/messages';
import { applyPatch, type ConversationView } from '../../src/shared/patches';
import type { Item } from '../../src/shared/transcript';
import { nextEvent } from './codex-fixture';
import { PLAN_AND_ASK, writeCodexHome, type CodexHomeOptions } from './codex-home';
import { poll } from './poll';
import { createPrivateEnvironment } from './private-environment';
import { startModel, type ModelOptions, type ModelRequest, type Script } from './scripted-model';

export type ChatFixture = Awaited<ReturnType<typeof createChatFixture>>;
export type View = ReturnType<typeof openView>;

export async function createChatFixture(script?: Script, modelOptions?: ModelOptions) {
  const { env: own, ...folders } = createPrivateEnvironment();
  const env = { ...process.env, ...own };
  const model = await startModel(script, modelOptions);
  const configure = (options?: CodexHomeOptions) =>
    writeCodexHome(folders.codexHome, model.url, { ...PLAN_AND_ASK, ...options });
  configure();
  const errors: string[] = [];
  const log = { info() {}, warn() {}, error: (message: string) => void errors.push(message) };
  const windows = new Set<Services>();

  function openWindow(label = 'First', extra: Partial<ServicesOptions> = {}) {
    const options = { env, userHome: folders.home, clientVersion: '1.2.3', settings: () => ({}) };
    const services = createServices({ ...options, label, log, ...extra });
    windows.add(services);
    return {
      ...services,
      /** Shows a new conversation in the workspace. */
      start: (folder = folders.workspace) => openView(services, services.conversations.create(folder)),
      show: (id: string) => openView(services, services.conversations.get(id)!),
      killCodex: () => process.kill(services.codex.server.pid!, 'SIGKILL'),
      async close() {
        windows.delete(services);
        await services.dispose();
      },
    };
  }

  return {
    ...folders,
    env,
    model,
    /** What was logged as an error. */
    errors,
    configure,
    openWindow,
    async close() {
      await Promise.all([...windows].map((services) => services.dispose()));
      await model.close();
    },
  };
}

/** Holds what a webview would: the page that it was sent, with every patch applied. */
export function openView(services: Services, conversation: Conversation) {
  const received: ToWebview[] = [];
  const performed: EditorRequest[] = [];
  const changed = new Emitter<void>();
  let shown!: ConversationView;
  let draft = '';

  function post(sent: ToWebview) {
    const message: ToWebview = JSON.parse(JSON.stringify(sent));
    received.push(message);
    if (message.type === 'show') ({ conversation: shown, draft } = message);
    if (message.type === 'draft') draft = message.text;
    if (message.type === 'patches') shown = message.patches.reduce(applyPatch, shown);
    changed.fire();
  }

  const session = services.openChat(
    { post, perform: async (request) => void performed.push(request) },
    conversation,
  );
  void session.receive({ type: 'ready' });

  const view = {
    id: conversation.id,
    conversation,
    session,
    received,
    performed,
    get state() {
      return shown.state;
    },
    get turns() {
      return shown.turns;
    },
    get hasEarlier() {
      return shown.hasEarlier;
    },
    get draft() {
      return draft;
    },
    get errors() {
      return received.flatMap((message) => (message.type === 'error' ? message.message : []));
    },
    items: <Kind extends Item['kind']>(kind: Kind) =>
      shown.turns.flatMap(({ items }) => items).filter((item) => item.kind === kind) as Extract<
        Item,
        { kind: Kind }
      >[],
    texts: (kind: 'user' | 'reply' | 'notice'): string[] => view.items(kind).map(({ text }) => text),
    request: (request: ConversationRequest | EditorRequest) =>
      session.receive({ ...request, conversationId: conversation.id }),
    send: (text: string, mode: 'queue' | 'steer' = 'queue'): Promise<void> =>
      view.request({ type: 'send', text, mode }),

    /** The model can get a message before Codex has acknowledged it. */
    taken: () =>
      poll('Codex to take the message', () =>
        view.conversation.state.pending.every(({ state }) => state !== 'sending'),
      ),

    async until<T>(look: () => T) {
      if (!look()) await nextEvent(changed.event, look);
      return look() as NonNullable<T>;
    },

    /** Waits until `count` turns have ended and the conversation is idle or failed, and returns the last. */
    async ended(count = 1) {
      const atRest = () => ['idle', 'failed'].includes(shown.state.activity);
      await view.until(
        () => shown.turns.filter(({ status }) => status !== 'running').length >= count && atRest(),
      );
      return shown.turns.at(-1)!;
    },

    /** Sends a message and waits for the end of its turn. */
    async run(text: string) {
      const count = shown.turns.length + 1;
      await view.send(text);
      return view.ended(count);
    },

    prompt: () => view.until(() => shown.state.prompts[0]),
  };
  return view;
}

/** What the user wrote, as the model received it, without the context that Codex adds. */
export function userTexts({ body }: ModelRequest): string[] {
  return body.input
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content.map(({ text }) => text).join(''))
    .filter((text: string) => !text.startsWith('<'));
}
