import type { AccessOptions } from '../shared/access-choices';
import { parseSettings, type Settings, type SettingsReader } from '../shared/settings';
import { JobExecutor, JobQueue, JobStore } from './automation/jobs';
import { AgmsgInstallation, createMonitors, type Monitors, type RateLimits } from './automation/monitors';
import { createSchedules, type Schedules } from './automation/schedules';
import { StopHook } from './automation/stop-hook';
import { ComposerService, ImageStore, MentionSearch, TitleAndSuggestions } from './chat/composer';
import { ChatSession, TurnFinishedNotifier, type ChatPort } from './chat/session';
import { ConnectionTest, createAccounts, type AccountOptions, type Accounts } from './codex/accounts';
import { Installer, WindowInstalls } from './codex/install';
import { PluginService } from './codex/plugins';
import { PromptRules, PromptStore } from './codex/prompt-rules';
import { setTrust, ThreadHistory } from './codex/protocol';
import { createCodex, withProxy, type Codex, type CodexOptions } from './codex/setup';
import {
  AgentToolRegistry,
  conversationLeaseName,
  ConversationReferences,
  Conversations,
  ConversationStore,
  DividerStore,
  Forks,
  History,
  MarkdownExporter,
  Outbox,
  Projects,
  type Conversation,
} from './conversations';
import { createExternalServers, OwnThreads, ServerHost, type ExternalServers } from './external-servers';
import { createRuns, findReports, type Runs, type WatchFolder } from './gate';
import { CodexGui } from './other-tools/codex-gui';
import { Storage } from './platform/database/storage';
import { logListenerErrors } from './platform/events';
import { DataFolder } from './platform/files/data-folder';
import { isInside } from './platform/files/paths';
import { Git } from './platform/git/git';
import { findProjectRoot } from './platform/git/repository';
import { maskedLog } from './platform/log';
import { Leases } from './platform/peers/leases';
import { Peers } from './platform/peers/peers';
import { DesktopNotifier } from './platform/process/desktop-notifier';
import { registerProject } from './platform/process/search-path';
import { SecretMasker } from './platform/secret-masker';
import { createShutdown } from './platform/shutdown';
import { createReview, NO_BUFFERS, type Review, type UnsavedBuffers } from './review';
import { snapshotDatabaseFile, Snapshots, type GcRoots, type SnapshotLimits } from './snapshots';
import { ConversationDependents, HomeTransfers, Trash, TrashStore } from './trash';
import { UsageStore, UsageTracker } from './usage';
import { createCheckouts, WorktreeStore, type Checkouts } from './worktrees';

export { createExternalServers, ServerHost, StopHook };

export interface ServicesOptions extends Omit<CodexOptions, 'dataFolder' | 'trustedAs'>, AccountOptions {
  /** How other windows name this one. */
  readonly label: string;
  /** The folders that are open in the editor, where a person has trusted them. No program of ours is taken from them. */
  readonly openFolders?: () => readonly string[];
  readonly buffers?: UnsavedBuffers;

  /** Lets a finished run follow changes to its files. */
  readonly watchFolder?: WatchFolder;
  /** Without it no setting is set. `settings` has those of Codex, with what the host adds to them. */
  readonly readSettings?: SettingsReader;
  readonly snapshotLimits?: Partial<SnapshotLimits>;
  readonly monitorRateLimits?: Partial<RateLimits>;
}

export interface Services {
  readonly storage: Pick<Storage, 'damage' | 'onDamage' | 'listQuarantined' | 'checkIntegrity'>;
  readonly codex: Codex;
  readonly accounts: Accounts;
  readonly providers: { readonly connection: ConnectionTest };
  readonly installer: Installer;
  readonly installs: WindowInstalls;
  readonly conversations: Conversations;
  readonly composer: ComposerService;
  readonly history: History;
  readonly forks: Forks;
  readonly exporter: MarkdownExporter;
  readonly finishedTurns: TurnFinishedNotifier;
  readonly desktop: DesktopNotifier;
  readonly trash: Trash;
  readonly plugins: PluginService;
  readonly review: Review;
  readonly git: Git;
  readonly checkouts: Checkouts;
  readonly runs: Runs;
  readonly externalServers: ExternalServers;
  readonly jobs: JobQueue;
  readonly monitors: Monitors;
  readonly agmsg: Pick<AgmsgInstallation, 'teams' | 'teamMembers'>;
  readonly schedules: Schedules;
  readonly usage: UsageTracker;
  readonly promptRules: PromptRules;
  readonly codexGui: CodexGui;
  /** A person's decision on the project that holds this folder. Resolves with the project. */
  trustProject(folder: string, isTrusted: boolean): Promise<string>;
  openChat(port: ChatPort, conversation: Conversation): ChatSession;
  dispose(): Promise<void>;
}

/** The entry of the heavy bundle, which the extension loads on first use. */
export function createServices(given: ServicesOptions): Services {
  const secrets = new SecretMasker(given.env);
  const options = { ...given, log: maskedLog(given.log, (text) => secrets.mask(text)) };
  const data = new DataFolder(options.env, options.userHome);
  const storage = new Storage(data, snapshotDatabaseFile(data.snapshots), options.log);
  try {
    return wire(options, data, storage);
  } catch (error) {
    storage.dispose();
    throw error;
  }
}

function wire(options: ServicesOptions, data: DataFolder, storage: Storage): Services {
  const { label, env, userHome, log } = options;
  const { buffers = NO_BUFFERS, readSettings = parseSettings } = options;
  const chatSettings = (): Settings<'chat'> => readSettings('chat');
  const usageSettings = (): Settings<'usage'> => readSettings('usage');
  const { database } = storage;
  options.openFolders?.().forEach(registerProject);
  const trustedAs = (folder: string): string | undefined => {
    const project = projects.worktreeOf(folder)?.origin ?? folder;
    return options.openFolders?.().some((trusted) => isInside(trusted, project)) ? project : undefined;
  };
  const codex: Codex = createCodex({ ...options, dataFolder: data.path, trustedAs }, (launch) =>
    accounting.withoutKeys(launch),
  );
  const { home, setup, server } = codex;

  const peers = new Peers(database, data.sockets, label, log);
  const leases = new Leases(database, peers);
  const accounting = createAccounts({ ...options, codex, data, database, peers });
  const { accounts, accountRouter } = accounting;
  const installer = new Installer({ ...options, dataFolder: data.path, leases });
  const installs = new WindowInstalls(installer, codex, options.settings, log);
  const store = new ConversationStore(database, home);
  const images = new ImageStore(data.images, database);
  const trashStore = new TrashStore(database, home);
  const outboxOf = (conversationId: string): Outbox => new Outbox(database, home, conversationId);
  const worktreeStore = new WorktreeStore(database, data.worktrees);
  const projects = new Projects(data.scratch, worktreeStore);
  const threadHistory = new ThreadHistory(server);
  const usage = new UsageTracker(new UsageStore(database, home), usageSettings, () =>
    peers.broadcast({ type: 'usageChanged', home }),
  );
  const promptStore = new PromptStore(database, home);
  const promptRules = new PromptRules(promptStore, () => readSettings('promptRules'), codex);

  const git = new Git(env);
  const snapshots = new Snapshots(data.snapshots, log, options.snapshotLimits, git);

  const recorderFor: Review['recorderFor'] = (id, folder) => review.recorderFor(id, folder);
  const accessOptions = (folder: string): Promise<AccessOptions> => codex.policies.options(server, folder);
  const maskSecrets = (text: string): string => codex.policies.secrets().mask(text);
  const shared = {
    accessOptions,
    maskSecrets,
    home,
    setup,
    accountRouter,
    threadHistory,
    leases,
    peers,
    projects,
    log,
    recorderFor,
  };
  const hasOwner = (conversationId: string): Promise<boolean> =>
    leases.isOwned(conversationLeaseName(home, conversationId));
  const references = new ConversationReferences({ threadHistory, store, outboxOf, hasOwner, chatSettings });
  const conversations = new Conversations(store, outboxOf, {
    ...shared,
    usage,
    promptRules,
    references,
    tools: new AgentToolRegistry(),
    dividers: new DividerStore(database, home),
    releaseSeconds: () => chatSettings().releaseAfterSeconds,
  });
  const ownThreads = new OwnThreads({
    store,
    conversations,
    server,
    setup,
    threadHistory,
    hasOwner,
    notifyPeers: (conversationId) => peers.notifyAll({ type: 'changed', home, conversationId }),
  });
  const servers = createExternalServers(options, () => ownThreads);
  const otherRoots = (): GcRoots => gate.roots();
  const review = createReview({
    database,
    home,
    snapshots,
    git,
    buffers,
    leases,
    conversations,
    log,
    otherRoots,
    worktrees: {
      appliedTo: (folder, startedAt) => worktreeStore.appliedTo(folder, startedAt),
      backupPath: (folder): string | undefined => checkouts.worktrees.backupPath(folder),
    },
  });
  const checkouts = createCheckouts({
    database,
    store: worktreeStore,
    backupFolder: data.worktreeBackups,
    findReports,
    git,
    env,
    leases,
    review,
    conversations,
    peers,
    log,
  });
  const gate = createRuns({
    database,
    leases,
    peers,
    conversations,
    snapshots,
    git,
    log,
    label,
    worktrees: checkouts.worktrees,
    watchFolder: options.watchFolder,
    logs: data.runLogs,
    env,
    maskSecrets,
    codex,
  });
  const executor = new JobExecutor(conversations, gate.runs, checkouts.worktrees);
  const jobs = new JobQueue(new JobStore(database, home), executor, leases, peers, log);
  const host = { label, env, userHome, data, database, leases, peers, log };
  const automation = { ...host, codex, conversations, servers, jobs, git };
  const monitoring = createMonitors({
    ...automation,
    conversationStore: store,
    runs: gate.runs,
    maskSecrets,
    limits: options.monitorRateLimits,
  });
  const scheduling = createSchedules(automation);
  const history = new History(threadHistory, store, projects, {
    outboxOf,
    countUnsent: () => Outbox.countPending(database, home),
    hasOwner,
    trashedThreads: () => trashStore.hiddenThreadIds(),
    notifyPeers: () => peers.broadcast({ type: 'historyChanged', home }),
  });
  const trash = new Trash({
    home,
    server,
    threadHistory,
    store,
    trashStore,
    conversations,
    projects,
    images,
    peers,
    dependents: new ConversationDependents(monitoring.monitors, scheduling.schedules, gate.runs),
    homeTransfers: new HomeTransfers(codex, options.clientVersion, log),
  });
  const composer = new ComposerService({
    conversations,
    runs: gate.runs,
    log,
    images,
    search: new MentionSearch(() => server.connection(), history),
    titleAndSuggestions: new TitleAndSuggestions(threadHistory, chatSettings, log),
  });

  const chatServices = { conversations, setup, accounts, checkouts, runs: gate.runs, usage, composer, log };

  conversations.onSummaryChange(() => history.publishChange());
  trash.onChange(() => history.invalidate());
  server.onConnected(() => history.invalidate());
  peers.onPeerExit(() => history.invalidate());
  peers.onPeerExit(() => void review.recover());
  review.turns.onChange(({ conversationId, turnId }) =>
    conversations.get(conversationId)?.refreshChanges(turnId),
  );
  review.unreviewed.onChange(
    (where) => where === 'here' && peers.broadcast({ type: 'unreviewedChanged', home }),
  );
  checkouts.worktrees.onChange((where) => {
    history.invalidate();
    if (where === 'here') peers.broadcast({ type: 'worktreesChanged', home });
  });
  peers.setHandler(async (message) => {
    if (message.type === 'worktreesChanged') return checkouts.worktrees.invalidate();
    if (message.type === 'unreviewedChanged') return review.unreviewed.invalidate();
    if (message.type === 'workChanged') return jobs.onPeerChange(message.workId);
    if ('monitorId' in message) return monitoring.onPeerMessage(message);
    if ('runId' in message) return gate.onPeerMessage(message);
    if (message.home !== home) return;
    if (message.type === 'accountsChanged') return accounting.onPeerChange();
    if (message.type === 'usageChanged') return usage.invalidate();
    if (message.type === 'schedulesChanged') return scheduling.onPeerChange();
    if (message.type === 'binChanged') return trash.onPeerChange(message.conversationId);
    if ('conversationId' in message) await conversations.onPeerMessage(message);
    else history.invalidate();
  });
  const listenerErrors = logListenerErrors(log);
  const catchUp = (): void => {
    void review.recover();
    peers
      .listen()
      .catch((error: unknown) => log.error(`Other windows cannot reach this one: ${String(error)}`));
    for (const conversation of conversations.all()) conversation.recover();
  };
  database.onRefusedWrite(() => database.whenWritable(catchUp));
  catchUp();

  return {
    storage,
    codex,
    accounts,
    providers: { connection: new ConnectionTest(accounts, () => withProxy(env, options.settings())) },
    installer,
    installs,
    conversations,
    composer,
    history,
    forks: new Forks(conversations, threadHistory, promptStore),
    exporter: new MarkdownExporter(threadHistory, outboxOf),
    finishedTurns: new TurnFinishedNotifier(conversations, gate.runs),
    desktop: new DesktopNotifier(env, log),
    trash,
    plugins: new PluginService(server, home, () => accounting.syncSettings()),
    review,
    git,
    checkouts,
    runs: gate.runs,
    externalServers: servers,
    jobs,
    monitors: monitoring.monitors,
    agmsg: new AgmsgInstallation(options),
    schedules: scheduling.schedules,
    usage,
    promptRules,
    codexGui: new CodexGui({
      env,
      userHome,
      home,
      accounts,
      ruleSettings: () => readSettings('promptRules'),
      schedules: scheduling.repository,
      scratch: data.scratch,
    }),
    async trustProject(folder, isTrusted) {
      const project = await findProjectRoot(git, folder);
      await setTrust(await codex.defaultServer.server.connection(), project, isTrusted);
      return project;
    },
    openChat: (port, conversation) => new ChatSession(port, conversation, chatServices),
    dispose: createShutdown(log, [
      () => installs.dispose(),
      () => composer.dispose(),
      () => Promise.all([scheduling.dispose(), monitoring.dispose()]),
      () => jobs.dispose(),
      () => gate.dispose(),
      () => checkouts.worktrees.dispose(),
      () => conversations.restoreProfiles(),
      // Codex goes first, so that its threads are free by the time the leases are.
      () => Promise.all([accounting.dispose(), codex.dispose()]),
      () => conversations.settled(),
      () => review.dispose(),
      () => snapshots.dispose(),
      () => peers.dispose(),
      () => storage.dispose(),
      () => listenerErrors.dispose(),
    ]),
  };
}
