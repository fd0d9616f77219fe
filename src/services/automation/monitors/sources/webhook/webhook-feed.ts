import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { messageOf } from '../../../../../shared/errors';
import { webhookAddress } from '../../../../../shared/monitor-text';
import type { MonitorFinding } from '../../../../../shared/monitors';
import type { DataFolder } from '../../../../platform/files/data-folder';
import { InputError } from '../../../../platform/input-error';
import { eventTitle } from '../line-events';
import type { SourceDecoder } from '../source-decoder';
import { SpoolFullError, type Spool } from '../spool';
import type { SpoolFeed } from '../spooled-source';
import { BodyReader } from './body-reader';
import { parseDelivery, type GitHubDelivery } from './github-delivery';
import type { GitHubFilter } from './github-filter';
import {
  errorResponse,
  keyOf,
  maxBodyBytes,
  validateBody,
  validateRequest,
  WebhookRateLimiter,
  type WebhookResponse,
} from './request-validation';
import { webhookToken, webhookTokenFile } from './webhook-token';

const HOST = '127.0.0.1';
const REQUEST_TIMEOUT_MS = 30_000;
const MAX_CONNECTIONS = 512;

type Content = GitHubDelivery['content'];

/** What programs on this machine post to a port, and what GitHub delivers there through a tunnel. */
export class WebhookFeed implements SpoolFeed {
  readonly label: string;
  private readonly limiter = new WebhookRateLimiter();
  private readonly bodies = new BodyReader();

  constructor(
    private readonly port: number,
    private readonly data: DataFolder,
    private readonly decoder: SourceDecoder,
    private readonly whyIgnored: GitHubFilter,
  ) {
    if (!Number.isInteger(port) || port < 1 || port > 65_535)
      throw new InputError('The webhook’s port must be a whole number from 1 to 65535.');
    this.label = `webhook on port ${port}`;
  }

  get fault(): string | undefined {
    return this.decoder.describeFault('The body of a request');
  }

  async start(spool: Spool, wake: () => void, fail: (error: Error) => void): Promise<AsyncDisposable> {
    webhookToken(this.data, this.port);
    const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) => {
      const failed = (error: unknown): WebhookResponse => {
        if (error instanceof SpoolFullError)
          return errorResponse(503, error.message, { 'retry-after': '30' });
        if (!request.errored) fail(new Error(`An event was refused: ${messageOf(error)}`));
        return errorResponse(500, 'The event was not stored. The monitor’s last error says why.');
      };
      void this.receive(request, spool)
        .catch(failed)
        .then(({ status, headers, body }) => {
          response.writeHead(status, { 'content-type': 'application/json', ...headers });
          response.end(`${JSON.stringify(body)}\n`);
          if (status === 202) wake();
        });
    });
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(this.port, HOST), 'listening').catch((error: NodeJS.ErrnoException) => {
      const cause = error.code === 'EADDRINUSE' ? 'it is in use' : error.message;
      throw new Error(`The webhook cannot listen on port ${this.port}: ${cause}.`, { cause: error });
    });
    server.on('error', fail);
    return {
      async [Symbol.asyncDispose]() {
        const closed = once(server.close(), 'close');
        server.closeAllConnections();
        await closed;
      },
    };
  }

  diagnose(): MonitorFinding[] {
    const url = webhookAddress(this.port);
    const file = webhookTokenFile(this.data, this.port);
    const about = { area: 'input', facts: { url, token_file: file } };
    try {
      if (existsSync(file)) webhookToken(this.data, this.port);
      const message = `While the monitor runs, POST events to ${url} with the bearer token in ${file}. For GitHub, that token is the secret.`;
      return [{ ...about, status: 'ok', message }];
    } catch (error) {
      return [{ ...about, status: 'error', message: messageOf(error) }];
    }
  }

  private async receive(request: IncomingMessage, spool: Spool): Promise<WebhookResponse> {
    const { headers } = request;
    const token = webhookToken(this.data, this.port);
    const bytes = validateRequest(request, token) ?? (await this.bodies.read(request, maxBodyBytes(headers)));
    if (!Buffer.isBuffer(bytes)) return bytes;
    const name = headers['x-github-event'];
    const content =
      validateBody(headers, bytes, token) ??
      (name ? this.readGitHub(String(name), bytes) : this.readText(bytes));
    if ('status' in content) return content;
    // Only now, so that neither a stranger nor the events that do not count can use up the allowance.
    if (!this.limiter.tryAcquire(performance.now()))
      return errorResponse(429, 'Too many events.', { 'retry-after': '1' });

    const key = keyOf(headers);
    const id = `webhook:${key ? createHash('sha256').update(key).digest('hex') : randomUUID()}`;
    const added = spool.add([{ id, at: Date.now(), ...content }]);
    return { status: 202, body: { id, duplicate: added === 0 } };
  }

  private readText(bytes: Buffer): Content | WebhookResponse {
    const body = this.decoder.decode(bytes);
    if (body.trim() === '') return errorResponse(400, 'The body is empty.');
    return { title: eventTitle(body.replace(/\s+/g, ' ')), body };
  }

  /** GitHub shows the response beside each delivery, so it says why one starts no work. */
  private readGitHub(name: string, bytes: Buffer): Content | WebhookResponse {
    const delivery = parseDelivery(name, bytes.toString());
    if (!delivery) return errorResponse(400, 'The body is not a GitHub payload, as JSON or as a form.');
    const ignored =
      name === 'ping' ? 'A ping starts no work. The webhook is set up.' : this.whyIgnored(delivery);
    return ignored ? { status: 200, body: { ignored } } : delivery.content;
  }
}
