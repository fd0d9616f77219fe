import { setTimeout as delay } from 'node:timers/promises';
import type { Access, TurnSettings } from '../../../../shared/conversation';
import { messageOf } from '../../../../shared/errors';
import { Emitter } from '../../../platform/events';
import type { TomlTable } from '../../../platform/files/toml-table';
import type { v2 } from '../generated';
import { explainLinkFailure } from '../permissions/link-failure';
import type { PolicyResolver } from '../permissions/policy-resolver';
import { ThreadPolicy } from '../permissions/thread-policy';
import { RefusedError, type Connection } from '../rpc/connection';
import type { CodexServer } from '../server/server-supervisor';
import { toWireTool, type ToolSpec } from '../translation/agent-tools';
import { LiveThread } from './live-thread';
import { MISSING_ON_RESUME } from './missing-thread';
import { runningTurn } from './read-turns';
import { refreshSkillCache } from './skill-cache';
import type { ThreadEvent } from './thread-events';
import { ThreadGoal } from './thread-goal';
import { ThreadRouter } from './thread-router';

const HAS_WRITER = /already has an active writer/;
const IS_CLOSING = /is closing; retry/;
export const LACKS_PROVIDER = /uses model provider .* no longer configured/;
const WRITER_TRIES = 10;
const WRITER_RETRY_MS = 250;

/** Adds the two settings that Codex accepts only when it loads a thread. */
export interface ThreadSettings extends TurnSettings {
  /** Replaces the system prompt. */
  readonly instructions?: string;
  /** Set once an event has started a turn in the conversation: the secret variables that it is still allowed to have. */
  readonly variables?: readonly string[];
}

/** Lets a running turn change its model, without Codex warning about an unstable feature in every conversation. */
const MODEL_SWITCHING = { 'features.step_model_switching': true, suppress_unstable_features_warning: true };

type Listener = (event: ThreadEvent) => void;

/** Codex has no record of the thread. It writes none until the first message. */
export class ThreadMissingError extends RefusedError {}

/** A thread keeps the provider that it was started with. Only a fork can have another. */
export class OtherProviderError extends RefusedError {}

/** Must be included in every request that starts, resumes or forks a thread that will call the model. */
export function threadOptions(
  { threadConfig }: Connection,
  more: TomlTable = {},
): Pick<v2.ThreadStartParams, 'config'> {
  return { config: { ...MODEL_SWITCHING, ...threadConfig, ...more } };
}

/** Loads threads into Codex for writing. Reading needs none of this: see `ThreadHistory`. */
export class ThreadLoader {
  private readonly routers = new WeakMap<Connection, ThreadRouter>();
  private readonly loaded = new Set<LiveThread>();
  private readonly unloaded = new Emitter<void>();

  readonly onUnloaded = this.unloaded.event;

  constructor(
    private readonly server: CodexServer,
    private readonly policies: PolicyResolver,
    private readonly hookFolder: string,
  ) {}

  get anyLoaded(): boolean {
    return this.loaded.size > 0;
  }

  /** `model` in the result is the one that Codex chose, if `settings` left it open. */
  async start(
    folder: string,
    settings: ThreadSettings,
    tools: readonly ToolSpec[],
    listener: Listener,
  ): Promise<{ thread: LiveThread; model: string }> {
    const connection = await this.server.connection();
    const policy = await this.prepareLoad(connection, folder, settings);
    const { config, ...access } = policy.startParams(settings.access, folder);
    const started = await connection
      .request('thread/start', {
        cwd: folder,
        model: settings.model,
        dynamicTools: tools.map(toWireTool),
        ...access,
        baseInstructions: settings.instructions,
        ...threadOptions(connection, { ...config, ...(await this.routerFor(connection).hookConfig()) }),
      })
      .catch(throwExplained);
    const thread = this.open(started.thread.id, connection, folder, policy, settings.access, listener);
    return { thread, model: started.model };
  }

  async resume(
    threadId: string,
    folder: string,
    settings: ThreadSettings,
    listener: Listener,
  ): Promise<LiveThread> {
    const connection = await this.server.connection();
    const router = this.routerFor(connection);
    const policy = await this.prepareLoad(connection, folder, settings);
    const goal = new ThreadGoal(threadId, connection);
    // Pause an active goal first: loading the thread would start its turn at once, before any snapshot.
    const wasActive = !(await this.runningTurnId(threadId)) && (await goal.pause());
    // Register the thread first: Codex sends its notifications before the resume response.
    const thread = this.open(threadId, connection, folder, policy, settings.access, listener);
    try {
      const { initialTurnsPage, activePermissionProfile } = await resumeWhenFree(connection, {
        ...(await this.loadParams(connection, threadId, folder, policy, settings)),
        // Codex replays a pending approval right after resuming, and only this page has the patch that it refers to.
        initialTurnsPage: connection.isShared ? { limit: 1, itemsView: 'full' } : undefined,
      });
      // A shared server ignores our configuration for a thread that another of its clients has loaded.
      const id = activePermissionProfile?.id;
      const isOurs = id === policy.params(settings.access).permissions || ThreadPolicy.isOurProfile(id);
      if (connection.isShared && !isOurs) thread.policy = policy.withoutDefinitions();
      for (const item of initialTurnsPage?.data[0]?.items ?? []) router.recordProposedEdits(item);
      const turnId = await this.runningTurnId(threadId);
      if (turnId) thread.join(turnId);
      return thread;
    } catch (error) {
      router.remove(threadId);
      this.forget(thread);
      // Another program has the thread loaded, so reactivate the goal that we paused.
      if (wasActive && HAS_WRITER.test(messageOf(error))) await goal.set('active');
      throwExplained(toResumeError(error));
    }
  }

  /** Whether this server would resume the thread with another provider than its own. */
  async hasOtherProvider(threadId: string): Promise<boolean> {
    const connection = await this.server.connection();
    const [read, { config }] = await Promise.all([
      // Ignore a failure here: resuming the thread gives a better error message.
      connection.request('thread/read', { threadId }).catch(() => undefined),
      connection.request('config/read', {}),
    ]);
    return read !== undefined && read.thread.modelProvider !== (config.model_provider ?? 'openai');
  }

  /** A copy of the thread with this server's provider, and the same name, goal and turn ids. */
  async fork(
    threadId: string,
    folder: string,
    settings: ThreadSettings,
    listener: Listener,
  ): Promise<LiveThread> {
    const connection = await this.server.connection();
    const policy = await this.prepareLoad(connection, folder, settings);
    const params = await this.loadParams(connection, threadId, folder, policy, settings);
    const forkParams = { ...params, model: settings.model, deferGoalContinuation: true };
    const { thread } = await connection.request('thread/fork', forkParams).catch(throwExplained);
    await new ThreadGoal(thread.id, connection).pause();
    return this.open(thread.id, connection, folder, policy, settings.access, listener);
  }

  /** Forks with the turns before `beforeTurnId`, or all, keeping their ids. It stays loaded, so resume it here. */
  async forkBefore(
    threadId: string,
    folder: string,
    settings: ThreadSettings,
    beforeTurnId?: string,
  ): Promise<string> {
    const connection = await this.server.connection();
    const policy = await this.prepareLoad(connection, folder, settings);
    const params = await this.loadParams(connection, threadId, folder, policy, settings);
    const forked = connection.request('thread/fork', { ...params, beforeTurnId });
    return (await forked.catch(throwExplained)).thread.id;
  }

  /** Only a shared server can run a turn that we did not start, or go on with one after we have left. */
  async runningTurnId(threadId: string): Promise<string | undefined> {
    const { status } = this.server;
    if (status.state !== 'connected' || !status.connection.isShared) return undefined;
    return runningTurn(status.connection, threadId);
  }

  private async prepareLoad(
    connection: Connection,
    folder: string,
    settings: ThreadSettings,
  ): Promise<ThreadPolicy> {
    const policy = await this.policies.get(connection, folder, settings.variables);
    await refreshSkillCache(connection, folder);
    return policy;
  }

  /** What resuming and forking have in common. */
  private async loadParams(
    connection: Connection,
    threadId: string,
    folder: string,
    policy: ThreadPolicy,
    settings: ThreadSettings,
  ): Promise<v2.ThreadResumeParams & v2.ThreadForkParams> {
    const config = { ...policy.threadConfig(), ...(await this.routerFor(connection).hookConfig()) };
    return {
      threadId,
      cwd: folder,
      excludeTurns: true,
      ...policy.params(settings.access),
      baseInstructions: settings.instructions,
      ...threadOptions(connection, config),
    };
  }

  private open(
    id: string,
    connection: Connection,
    folder: string,
    policy: ThreadPolicy,
    access: Access,
    listener: Listener,
  ): LiveThread {
    const thread = new LiveThread(id, connection, folder, policy, access, (event) => {
      if (event.type === 'closed') this.forget(thread);
      listener(event);
    });
    this.loaded.add(thread);
    this.routerFor(connection).add(thread);
    return thread;
  }

  private forget(thread: LiveThread): void {
    this.loaded.delete(thread);
    this.unloaded.fire();
  }

  private routerFor(connection: Connection): ThreadRouter {
    const router = this.routers.get(connection) ?? new ThreadRouter(connection, this.hookFolder);
    this.routers.set(connection, router);
    return router;
  }
}

/** Retries: a just-closed window's Codex keeps its threads for a moment, and nothing notifies us when it exits. */
async function resumeWhenFree(
  connection: Connection,
  params: v2.ThreadResumeParams,
): Promise<v2.ThreadResumeResponse> {
  for (let triesLeft = WRITER_TRIES; ; triesLeft--) {
    try {
      return await connection.request('thread/resume', params);
    } catch (error) {
      const isTransient = [HAS_WRITER, IS_CLOSING].some((pattern) => pattern.test(messageOf(error)));
      if (triesLeft === 1 || !isTransient) throw error;
      await delay(WRITER_RETRY_MS);
    }
  }
}

/** Loading a thread starts the sandbox, to read AGENTS.md. */
function throwExplained(error: unknown): never {
  const explained = error instanceof RefusedError && explainLinkFailure(error.message);
  throw explained ? new RefusedError(explained, { cause: error }) : error;
}

function toResumeError(error: unknown): unknown {
  if (!(error instanceof RefusedError)) return error;
  if (MISSING_ON_RESUME.test(error.message))
    return new ThreadMissingError('Codex no longer has this conversation. Start a new one.');
  if (LACKS_PROVIDER.test(error.message)) return new OtherProviderError(error.message);
  if (HAS_WRITER.test(error.message)) {
    return new RefusedError(
      'Another Codex program has this conversation open. Close it there and send again.',
    );
  }
  return error;
}
