// Codex's errors, as a cause, the provider's own words, and what to do about it.
import type { TurnFailure } from '../../../../shared/transcript';
import type { v2 } from '../generated';
import { isResponseBody, providerWords } from '../requests/provider-words';
import { parseQuotaReset } from './quota-reset';

type Cause = Pick<TurnFailure, 'summary' | 'advice' | 'limit' | 'outage' | 'refusesSummaries'> &
  Partial<Pick<TurnFailure, 'nextStep'>>;

const SIGN_IN: Cause = { summary: 'The model provider did not accept the credentials.', nextStep: 'signIn' };
const RATE_LIMIT: Cause = {
  summary: 'The model provider is limiting requests.',
  limit: 'rate',
  outage: true,
};
const AT_CAPACITY: Cause = { summary: 'The model is at capacity.', limit: 'capacity', outage: true };
const NO_CAPACITY: Cause = { summary: 'The model provider has no capacity for this request.', outage: true };
const SERVER_ERROR: Cause = { summary: 'The model provider had a server error.', outage: true };
const REFUSED: Cause = { summary: 'The model provider refused the request.', nextStep: 'checkProvider' };
const NO_MODEL: Cause = {
  summary: 'The provider does not offer this model.',
  advice: 'Choose another model.',
  nextStep: 'checkProvider',
};
const SPEND_LIMIT: Cause = {
  summary: 'The account has reached its spend limit.',
  advice: 'Raise the limit at the provider, or use another account.',
  limit: 'usage',
  outage: true,
};
const POLICY: Cause = {
  summary: 'The model provider refused this under its usage policy.',
  advice: 'The same request would be refused again. Edit the message, or ask for something else.',
  nextStep: 'reword',
};
const UNREACHABLE: Cause = {
  summary: 'Codex could not reach the model provider.',
  nextStep: 'checkConnection',
  outage: true,
};
const BROKEN: Cause = { ...UNREACHABLE, summary: 'The connection to the model provider broke.' };
const NO_SUMMARIES: Cause = {
  summary: 'The model provider gives no reasoning summaries.',
  refusesSummaries: true,
};

/** By Codex's name for the error. */
const NAMED: Readonly<Record<string, Cause>> = {
  unauthorized: SIGN_IN,
  contextWindowExceeded: {
    summary: 'The conversation no longer fits the model’s context.',
    limit: 'context',
  },
  usageLimitExceeded: { summary: 'The account has reached its usage limit.', limit: 'usage', outage: true },
  apiKeySpendLimitExceeded: SPEND_LIMIT,
  projectSpendLimitExceeded: SPEND_LIMIT,
  organizationSpendLimitExceeded: SPEND_LIMIT,
  rateLimitExceeded: RATE_LIMIT,
  serverOverloaded: AT_CAPACITY,
  flexUnavailable: NO_CAPACITY,
  policyCapacityUnavailable: NO_CAPACITY,
  internalServerError: SERVER_ERROR,
  badRequest: REFUSED,
  modelNotFound: NO_MODEL,
  cyberPolicy: POLICY,
  bioPolicy: POLICY,
  misalignmentPolicyViolation: POLICY,
  inferenceHookDenied: { summary: 'A hook refused the request to the model.' },
  sessionBudgetExceeded: { summary: 'The conversation has used up its token budget.' },
  tooManyDenials: { summary: 'The automatic review denied too many actions.' },
  sandboxError: { summary: 'Codex’s sandbox failed.' },
};

const BY_STATUS: Readonly<Record<number, Cause>> = {
  401: SIGN_IN,
  402: {
    summary: 'The model provider asks for payment.',
    advice: 'Add credit at the provider, or use another account.',
    nextStep: 'switchAccount',
    outage: true,
  },
  403: {
    summary: 'The model provider denies access.',
    advice: 'Check that the account may use this model, and from this network.',
    nextStep: 'checkProvider',
  },
  404: {
    summary: 'The model provider has nothing at this address.',
    advice: 'The address usually ends in /v1, and the server must speak the Responses API.',
    nextStep: 'checkProvider',
  },
  408: { summary: 'The model provider timed out.', outage: true },
  413: { summary: 'The request is too large for the model provider.', advice: 'Compact the conversation.' },
  429: RATE_LIMIT,
};

/** Causes that Codex reports only in its message. The first that matches counts. */
const BY_MESSAGE: readonly (readonly [RegExp, Cause])[] = [
  [/selected model is at capacity/i, AT_CAPACITY],
  [/^rate limit exceeded: /, RATE_LIMIT],
  [/content_filter|content_policy_violation|violating our usage polic/, POLICY],
  [/^Connection failed|error sending request/, UNREACHABLE],
  [/^stream disconnected .*(stream closed|Transport error|idle timeout|websocket)/i, BROKEN],
  [/^stream disconnected/, { summary: 'The model provider failed while it answered.', outage: true }],
];

/** For an error of these kinds that has no HTTP status. */
const TRANSPORT: Readonly<Record<string, Cause>> = {
  httpConnectionFailed: UNREACHABLE,
  responseStreamConnectionFailed: UNREACHABLE,
  responseStreamDisconnected: BROKEN,
  responseTooManyFailedAttempts: SERVER_ERROR,
};

const STATUS_MESSAGE = /^unexpected status (\d{3})[^:]*: /;
const URL_SUFFIX = /, url: (\S+?)((?:, [\w -]+: [^,]*)*)$/;
const CODEX_PREFIX = /^(stream disconnected before completion|rate limit exceeded): /;
/** Some servers name only the field. A tool, or an item of the input, can have one of that name too. */
const SUMMARY_FIELD =
  /reasoning.{0,12}summar|^(?![^]*(?:\b(?:tools?|function|schema)\b|\binput\W+\d))[^]*\Wsummary\W/i;
/** Codex's stand-ins for an answer that it has dropped. */
const DROPPED_500 = /currently experiencing high demand/;
const DROPPED = /^exceeded retry limit, last status: (\d{3})/;

export function toFailure(error: v2.TurnError, failedAt: number): TurnFailure {
  const { message, additionalDetails, misalignment } = error;
  const { name, ...info } = parseErrorInfo(error.codexErrorInfo);
  const unquotedStatus = DROPPED_500.test(message) ? 500 : Number(DROPPED.exec(message)?.[1]) || undefined;
  // Codex passes on the body of an HTTP 400, and of no other status, as the whole message.
  const stated = Number(STATUS_MESSAGE.exec(message)?.[1]) || (isResponseBody(message) ? 400 : 0);
  const status = info.status || unquotedStatus || stated;
  const cause = NAMED[name] ?? causeOf(status, message) ?? TRANSPORT[name] ?? { summary: 'The turn failed.' };
  const more = [additionalDetails, misalignment?.detailedExplanation].map((text) =>
    providerWords(text ?? ''),
  );
  const said = unquotedStatus
    ? `Codex does not pass on what the provider said (HTTP ${unquotedStatus}).`
    : quote(message, status);
  const reset = cause.limit === 'usage' && parseQuotaReset(`${message} ${additionalDetails}`, failedAt);
  return {
    nextStep: 'retry',
    ...cause,
    detail: [said, ...more].filter(Boolean).join('\n'),
    ...(reset && { reset }),
    ...(unquotedStatus && { unquotedStatus }),
  };
}

function causeOf(status: number, message: string): Cause | undefined {
  if ((status === 400 || status === 422) && SUMMARY_FIELD.test(message)) return NO_SUMMARIES;
  if (status === 404 && /\b(model|deployment)\b/i.test(message.replace(URL_SUFFIX, ''))) return NO_MODEL;
  const worded = BY_MESSAGE.find(([pattern]) => pattern.test(message))?.[1];
  if (!status || worded === AT_CAPACITY || worded === POLICY) return worded;
  return BY_STATUS[status] ?? (status >= 500 ? SERVER_ERROR : REFUSED);
}

/** The provider's words, without what Codex wraps around them. */
function quote(message: string, status: number): string {
  const [suffix = '', address = '', ids = ''] = URL_SUFFIX.exec(message) ?? [];
  const body = message.slice(0, message.length - suffix.length).replace(STATUS_MESSAGE, '');
  const words = providerWords(body.replace(CODEX_PREFIX, '').replace(/^Unknown error$/, ''));
  if (!status) return words;
  const url = URL.parse(address);
  const source = url ? url.host + (status === 404 ? url.pathname : '') : 'The provider';
  const requestId = /, request id: ([\w-]+)/.exec(ids)?.[1];
  const facts = `HTTP ${status}${requestId ? `, request ${requestId}` : ''}`;
  return words ? `${source} says (${facts}): ${words}` : `${source} gives no reason (${facts}).`;
}

/** The error is either a name, or an object whose one key is the name and whose value may hold an HTTP status. */
function parseErrorInfo(info: v2.CodexErrorInfo | null): { name: string; status: number } {
  if (typeof info === 'string') return { name: info, status: 0 };
  const [name = '', details] = Object.entries<unknown>(info ?? {})[0] ?? [];
  return { name, status: (details as { httpStatusCode?: number | null } | undefined)?.httpStatusCode ?? 0 };
}
