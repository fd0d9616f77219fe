import { endTurn } from '../../../../shared/patches';
import type { Turn, TurnFailure, TurnOutcome } from '../../../../shared/transcript';
import type { v2 } from '../generated';
import { toItem } from './items';
import { parseQuotaReset } from './quota-reset';

const SIGN_IN = 'The model provider did not accept the credentials.';
const UNREACHABLE = 'Codex could not reach the model provider.';
const BROKEN = 'The connection to the model provider broke.';

const FAILURES: Readonly<Record<string, string>> = {
  unauthorized: SIGN_IN,
  contextWindowExceeded: 'The conversation no longer fits the model’s context.',
  usageLimitExceeded: 'The account has reached its usage limit.',
  rateLimitExceeded: 'The model provider is limiting requests.',
  serverOverloaded: 'The model is at capacity.',
  modelNotFound: 'The provider does not offer this model. Choose another and retry.',
  sandboxError: 'Codex’s sandbox failed.',
  httpConnectionFailed: UNREACHABLE,
  responseStreamConnectionFailed: UNREACHABLE,
  responseStreamDisconnected: BROKEN,
};

const LIMITS: Readonly<Record<string, TurnFailure['limit']>> = {
  usageLimitExceeded: 'usage',
  rateLimitExceeded: 'rate',
  serverOverloaded: 'capacity',
  contextWindowExceeded: 'context',
};

const NEXT_STEPS: Readonly<Record<string, TurnFailure['nextStep']>> = {
  unauthorized: 'signIn',
  httpConnectionFailed: 'checkConnection',
  responseStreamConnectionFailed: 'checkConnection',
  responseStreamDisconnected: 'checkConnection',
};

const OUTAGES = new Set([
  'usageLimitExceeded',
  'apiKeySpendLimitExceeded',
  'projectSpendLimitExceeded',
  'organizationSpendLimitExceeded',
  'rateLimitExceeded',
  'serverOverloaded',
  'flexUnavailable',
  'policyCapacityUnavailable',
  'internalServerError',
  'httpConnectionFailed',
  'responseStreamConnectionFailed',
  'responseStreamDisconnected',
  'responseTooManyFailedAttempts',
]);
/** The 4xx statuses that are temporary: no credit left, a timeout, and too many requests. */
const TRANSIENT_STATUSES = [402, 408, 429];

/** Causes that some Codex versions and providers report only in the error message. */
const PATTERNS = Object.entries({
  unauthorized: /unexpected status 401/,
  serverOverloaded: /selected model is at capacity/i,
  responseStreamDisconnected: /^stream disconnected before completion/,
});

const HTTP_FAILURES: Readonly<Record<number, string>> = { 401: 'unauthorized', 429: 'rateLimitExceeded' };

export function toTurn(turn: v2.Turn): Turn {
  const running: Turn = {
    id: turn.id,
    status: 'running',
    startedAt: turn.startedAt ? turn.startedAt * 1000 : undefined,
    items: turn.items.map((item) => toItem(item, 'done')),
  };
  return turn.status === 'inProgress' ? running : endTurn(running, toTurnOutcome(turn));
}

/** History keeps a reviewer's steps as an interrupted turn with a later id, just ahead of the review's own turn. */
export function mergeReviewTurns(turns: readonly v2.Turn[]): v2.Turn[] {
  const joined: v2.Turn[] = [];
  for (const turn of turns) {
    const [opening, ...rest] = turn.items;
    const isJoined = opening?.type === 'enteredReviewMode' && (joined.at(-1)?.id ?? '') > turn.id;
    joined.push(isJoined ? { ...turn, items: [opening, ...(joined.pop()?.items ?? []), ...rest] } : turn);
  }
  return joined;
}

export function toTurnOutcome({ status, durationMs, completedAt, error }: v2.Turn): TurnOutcome {
  return {
    status: status === 'inProgress' ? 'running' : status,
    durationMs: durationMs ?? undefined,
    failure: status === 'failed' && error ? toFailure(error, completedAt) : undefined,
  };
}

function toFailure(error: v2.TurnError, completedAt: number | null): TurnFailure {
  const detail = [error.message, error.additionalDetails].filter(Boolean).join('\n');
  const { named, status } = parseErrorInfo(error.codexErrorInfo);
  const isRefusal = status >= 400 && status < 500 && !TRANSIENT_STATUSES.includes(status);
  const cause = LIMITS[named] ? named : (PATTERNS.find(([, pattern]) => pattern.test(detail))?.[0] ?? named);
  const failedAt = completedAt ? completedAt * 1000 : Date.now();
  const reset = LIMITS[cause] === 'usage' && parseQuotaReset(detail, failedAt);
  return {
    summary: FAILURES[cause] ?? 'The turn failed.',
    detail,
    nextStep: NEXT_STEPS[cause] ?? 'retry',
    ...(LIMITS[cause] && { limit: LIMITS[cause] }),
    ...(reset && { reset }),
    ...(OUTAGES.has(cause) && !isRefusal && { outage: true }),
  };
}

/** The error is either a name, or an object whose one key is the name and whose value may hold an HTTP status. */
function parseErrorInfo(info: v2.CodexErrorInfo | null): { named: string; status: number } {
  if (typeof info === 'string') return { named: info, status: 0 };
  const [name = '', details] = Object.entries<unknown>(info ?? {})[0] ?? [];
  const status = (details as { httpStatusCode?: number | null } | undefined)?.httpStatusCode ?? 0;
  return { named: HTTP_FAILURES[status] ?? name, status };
}
