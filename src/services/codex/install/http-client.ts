import type { Dispatcher } from 'undici';
import { proxyDispatcher } from '../../platform/http';
import { RateLimitError } from './install-errors';

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 10;
/** The wait that GitHub recommends when a rate limit response gives no time. */
const DEFAULT_WAIT_MS = 60_000;

export interface HttpResponse extends Pick<Dispatcher.ResponseData, 'statusCode' | 'headers' | 'body'> {
  /** The final URL, after redirects. */
  readonly url: URL;
}

export class HttpClient {
  private constructor(
    private readonly dispatcher: Dispatcher,
    private readonly userAgent: string,
  ) {}

  static async open(env: NodeJS.ProcessEnv, userAgent: string): Promise<HttpClient> {
    return new HttpClient(await proxyDispatcher(env), userAgent);
  }

  /** Follows redirects. Throws on a rate limit, and leaves every other status to the caller. */
  async get(first: URL, headers: Record<string, string>, signal: AbortSignal): Promise<HttpResponse> {
    let url = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.send(url, headers, signal);
      const { location } = response.headers;
      if (!REDIRECTS.includes(response.statusCode) || typeof location !== 'string')
        return checkRateLimit(response);
      await response.body.dump();
      url = resolveLink(url, location);
    }
    throw new Error(`${first.host} redirects more than ${MAX_REDIRECTS} times.`);
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async send(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<HttpResponse> {
    try {
      const { statusCode, body, ...rest } = await this.dispatcher.request({
        method: 'GET',
        origin: url.origin,
        path: url.pathname + url.search,
        signal,
        headers: { 'user-agent': this.userAgent, ...headers },
      });
      // An unread body emits an error when the client closes.
      body.on('error', () => {});
      return { url, statusCode, body, headers: rest.headers };
    } catch (error) {
      const advice = 'Check the connection and the proxy, or install from a file.';
      throw new Error(`${url.host} cannot be reached. ${advice}`, { cause: error });
    }
  }
}

/** Resolves a link or a redirect against `from`. Throws on a downgrade from HTTPS. */
export function resolveLink(from: URL, link: string): URL {
  const to = URL.parse(link, from.href);
  if (to && (to.protocol === 'https:' || to.protocol === from.protocol)) return to;
  throw new Error(`${from.host} points to an address that is not HTTPS, so nothing was downloaded.`);
}

/** Wraps read errors, so that a network failure is not mistaken for a disk failure. */
export async function* readChunks({ body, url }: HttpResponse): AsyncGenerator<Buffer> {
  try {
    yield* body as AsyncIterable<Buffer>;
  } catch (cause) {
    throw new Error(`The download from ${url.host} was interrupted. Try again to resume it.`, { cause });
  }
}

export function statusError({ url, statusCode }: HttpResponse): Error {
  const advice = statusCode >= 500 ? 'Try again later' : 'Check the mirror and the proxy, if you use one';
  return new Error(`${url.host} answered with HTTP ${statusCode}. ${advice}, or install from a file.`);
}

/** GitHub reports a rate limit as 403 or 429. A secondary limit may be mentioned only in the body. */
async function checkRateLimit(response: HttpResponse): Promise<HttpResponse> {
  const { statusCode, headers, body, url } = response;
  if (statusCode !== 403 && statusCode !== 429) return response;
  const retryAt = Date.now() + Number(headers['retry-after']) * 1000;
  const resetAt =
    headers['x-ratelimit-remaining'] === '0' ? Number(headers['x-ratelimit-reset']) * 1000 : NaN;
  const until = [retryAt, resetAt].find(Number.isFinite);
  if (until === undefined && statusCode === 403 && !/rate limit/i.test(await body.text())) return response;
  throw new RateLimitError(url.host, until ?? Date.now() + DEFAULT_WAIT_MS);
}
