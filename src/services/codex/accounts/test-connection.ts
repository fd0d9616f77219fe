import type { Dispatcher } from 'undici';
import * as z from 'zod';
import { firstLine } from '../../../shared/format';
import { redact } from '../../../shared/redact';
import { proxyDispatcher } from '../install/http';
import type { Accounts, ProviderDraft } from './api';
import { checkKey, checkProvider } from './input';
import { errorWords, parseJson, ProviderFault, refusal, unreachable } from './test-connection-faults';

/** A local server may have to load the model first. */
const ANSWER_MS = 60_000;
const MAX_ANSWER_BYTES = 4 * 1024 * 1024;
const MODEL_LIST = z.object({ data: z.array(z.object({ id: z.string() })) });
const EVENT = z.looseObject({ type: z.string(), response: z.unknown().optional() });
const FAILED = /^(error|response\.failed)$/;
const ANSWERING = /^response\.(output_item\.|completed$|incomplete$)|\.delta$/;

type Answer = Dispatcher.ResponseData;
type Target = Omit<ProviderDraft, 'name'>;

/** Sends a provider requests as Codex would. It follows no redirect, so the key goes only to the typed URL. */
export class ConnectionTest {
  constructor(
    private readonly accounts: Pick<Accounts, 'keyOf'>,
    /** Includes the editor's proxy settings. */
    private readonly environment: () => NodeJS.ProcessEnv,
    private readonly answerMs = ANSWER_MS,
  ) {}

  listModels(target: Target, signal: AbortSignal): Promise<string[]> {
    // The draft may have no models yet, so a placeholder gets it through validation.
    return this.ask({ ...target, models: ['any'] }, 'models', undefined, signal, async ({ body }, host) => {
      const list = MODEL_LIST.safeParse(parseJson(await body.text())).data;
      if (!list?.data.length) throw new ProviderFault(`${host} lists no models.`);
      return [...new Set(list.data.map(({ id }) => id))].sort();
    });
  }

  /** Requests the start of a reply from the default model, which costs a few tokens. Rejects with the cause. */
  async run(target: Target, signal: AbortSignal): Promise<void> {
    const [model] = target.models;
    const input = [{ type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Say OK.' }] }];
    const request = { model, instructions: 'Answer in one word.', input, stream: true, store: false };
    await this.ask(target, 'responses', request, signal, awaitReply);
  }

  private async ask<T>(
    target: Target,
    path: string,
    request: object | undefined,
    cancelled: AbortSignal,
    read: (answer: Answer, host: string) => Promise<T>,
  ): Promise<T> {
    const url = new URL(checkProvider(target).baseUrl);
    url.pathname = url.pathname.replace(/\/?$/, `/${path}`);
    const env = this.environment();
    const key = await this.keyOf(target, env);
    const dispatcher = await proxyDispatcher(env, { maxResponseSize: MAX_ANSWER_BYTES });
    const overdue = AbortSignal.timeout(this.answerMs);
    try {
      const answer = await dispatcher.request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: request ? 'POST' : 'GET',
        headers: { ...(key && { authorization: `Bearer ${key}` }), 'content-type': 'application/json' },
        body: request && JSON.stringify(request),
        signal: AbortSignal.any([cancelled, overdue]),
      });
      // An unread body emits an error when the dispatcher closes.
      answer.body.on('error', () => {});
      if (answer.statusCode >= 300) throw await refusal(answer, url, Boolean(key));
      return await read(answer, url.host);
    } catch (error) {
      cancelled.throwIfAborted();
      const late = `${url.host} did not answer within ${this.answerMs / 1000} seconds.`;
      const cause =
        error instanceof ProviderFault
          ? error.message
          : overdue.aborted
            ? late
            : unreachable(error, url.host);
      throw errorWithout(key, cause);
    } finally {
      await dispatcher.destroy();
    }
  }

  private async keyOf({ id, key, keyVariable }: Target, env: NodeJS.ProcessEnv): Promise<string> {
    const own = key ?? (id && (await this.accounts.keyOf(id)));
    return checkKey(own || (keyVariable && env[keyVariable]) || '');
  }
}

/** Servers may quote the key that they reject, so it is redacted and the original error is not set as `cause`. */
function errorWithout(key: string, message: string): Error {
  return new Error(firstLine(redact(key ? message.replaceAll(key, '[redacted]') : message), 400));
}

/** A server may accept the request, and only then report a failure in the stream. */
async function awaitReply({ body, headers }: Answer, host: string): Promise<void> {
  for await (const line of linesOf(body)) {
    const event = line.startsWith('data:') ? EVENT.safeParse(parseJson(line.slice(5))).data : undefined;
    if (!event) continue;
    if (ANSWERING.test(event.type)) return;
    if (FAILED.test(event.type))
      throw new ProviderFault(`The model at ${host} failed. ${errorWords(event.response ?? event)}`);
  }
  throw new ProviderFault(
    String(headers['content-type']).includes('html')
      ? `${host} answered with a web page. Check the address, which usually ends in /v1.`
      : `${host} did not stream a reply in the format of the Responses API, which Codex needs.`,
  );
}

async function* linesOf(body: Answer['body']): AsyncGenerator<string> {
  let rest = '';
  for await (const text of body.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = (rest + text).split('\n');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}
