import { once } from 'node:events';
import type { TurnFailure } from '../../../../shared/transcript';
import type { TokenCounts } from '../../../../shared/usage';
import type { v2 } from '../generated';
import { FAST_TIER, readCatalog } from '../requests/models';
import { SIDE_REQUEST_PREFIX } from '../requests/provider-probe';
import type { Connection } from '../rpc/connection';
import type { JsonValue } from '../translation/agent-tools';
import { toTurnOutcome } from '../translation/turns';
import { interruptTurn } from './background-tasks';
import { toTokens, type PricingKey } from './thread-events';
import { threadOptions } from './thread-loader';

const SMALL_MODEL = /-(luna|mini)$/;
const FEATURES_OFF = [
  ...['apps', 'code_mode', 'goals', 'hooks', 'image_generation', 'memories', 'multi_agent', 'plugins'],
  ...[
    'default_mode_request_user_input',
    'shell_tool',
    'sleep_tool',
    'tool_suggest',
    'unified_exec',
    'view_image',
  ],
];
const MINIMAL_CONFIG = {
  ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
  'agents.enabled': false,
  'orchestrator.skills.enabled': false,
  'skills.include_instructions': false,
  'tools.experimental_request_user_input.enabled': false,
  'tools.update_plan.enabled': false,
  include_environment_context: false,
  include_permissions_instructions: false,
  notify: [],
  project_doc_max_bytes: 0,
  web_search: 'disabled',
};

export interface SideRequest {
  readonly instructions: string;
  readonly text: string;
  readonly outputSchema: object;
  /** The model that the user configured for side requests. */
  readonly model?: string;
  readonly fallbackModel?: string;
  /** In place of a small model at its lowest effort. What is absent is as Codex is configured. */
  readonly mainModel?: { readonly model?: string; readonly effort?: string };
  readonly onUsed?: (rate: PricingKey, used: TokenCounts) => void;
  /** Is told why there is no reply. */
  readonly onFailed?: (failure: TurnFailure) => void;
}

/** Uses an ephemeral thread with no environment, writes or approvals, since Codex always offers its patch tool. */
export async function sideRequest(
  connection: Connection,
  request: SideRequest,
  signal: AbortSignal,
): Promise<string> {
  const [{ config }, { models }] = await Promise.all([
    connection.request('config/read', {}),
    readCatalog(connection),
  ]);
  const own = threadOptions(connection);
  const isOpenAi = (config.model_provider ?? 'openai') === 'openai';
  const small = isOpenAi ? models.find(({ id }) => SMALL_MODEL.test(id))?.id : undefined;
  const cheap = request.model ?? small ?? request.fallbackModel;
  const { model, effort } = request.mainModel ?? {
    model: cheap,
    effort: models.find(({ id }) => id === cheap)?.efforts[0]?.id,
  };
  const servers = Object.keys(config.mcp_servers ?? {}).map((name) => [name, { enabled: false }] as const);
  signal.throwIfAborted();
  const { thread, ...chosen } = await connection.request('thread/start', {
    ...own,
    model,
    ephemeral: true,
    environments: [],
    sandbox: 'read-only',
    approvalPolicy: 'never',
    baseInstructions: `${SIDE_REQUEST_PREFIX} ${request.instructions}`,
    developerInstructions: '',
    config: { ...own.config, ...MINIMAL_CONFIG, mcp_servers: Object.fromEntries(servers) },
  });
  try {
    const input: v2.UserInput[] = [{ type: 'text', text: request.text, text_elements: [] }];
    const outputSchema = request.outputSchema as JsonValue;
    const rate = { model: chosen.model, fast: chosen.serviceTier === FAST_TIER };
    const params = { threadId: thread.id, input, effort, outputSchema };
    const onUsed = (used: TokenCounts): void => request.onUsed?.(rate, used);
    return await firstReply(connection, params, signal, onUsed, request.onFailed);
  } finally {
    await connection.request('thread/unsubscribe', { threadId: thread.id });
  }
}

/** Resolves with an empty string if the turn failed or was aborted. */
async function firstReply(
  connection: Connection,
  params: v2.TurnStartParams,
  signal: AbortSignal,
  onUsed: (used: TokenCounts) => void,
  onFailed: SideRequest['onFailed'],
): Promise<string> {
  const { threadId } = params;
  const reply = Promise.withResolvers<string>();
  let first = '';
  const listening = connection.onNotification(({ method, params: event }) => {
    if (method === 'turn/completed' && event.threadId === threadId) {
      const { failure } = toTurnOutcome(event.turn);
      if (failure && first === '') onFailed?.(failure);
      reply.resolve(first);
    }
    if (method === 'item/completed' && event.threadId === threadId && isAnswer(event.item))
      first ||= event.item.text;
    // Wait for the token count: it follows the message, and interrupting earlier would lose it.
    if (method === 'thread/tokenUsage/updated' && event.threadId === threadId) {
      onUsed(toTokens(event.tokenUsage.last));
      if (first !== '') reply.resolve(first);
    }
  });
  try {
    signal.throwIfAborted();
    void once(signal, 'abort').then(() => reply.resolve(''));
    const { turn } = await connection.request('turn/start', params);
    const text = await reply.promise;
    await interruptTurn(connection, threadId, turn.id);
    return text;
  } finally {
    listening.dispose();
  }
}

/** Today's models may remark on their work first, or message the user through a tool that cannot be switched off. */
function isAnswer(item: v2.ThreadItem): item is Extract<v2.ThreadItem, { type: 'agentMessage' }> {
  return item.type === 'agentMessage' && item.phase !== 'commentary' && item.delivery !== 'async';
}
