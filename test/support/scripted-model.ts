// A stand-in for the Responses API on loopback, for driving the real `codex app-server`.
//
//   const model = await startModel([exec('ls'), text('Done.')]);
//   writeCodexHome(home, model.url);
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { zstdDecompressSync } from 'node:zlib';
import { inCodeMode } from './code-mode';
import { created, CUT, httpError, usage } from './replies';
import type { HttpReply, Reply, Step, StreamEvent } from './replies';

export interface ModelRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into whatever Codex sent
  readonly body: any;
}

type Awaitable<T> = T | Promise<T>;
export type Responder = (request: ModelRequest, index: number) => Awaitable<Reply | Responder | undefined>;

/** One reply per model request, in order, or a function that answers them all. */
export type Script = readonly (Reply | Responder)[] | Responder;

export interface ModelOptions {
  /** Answers the requests for a title or a suggestion, which never use up the script. By default they fail. */
  readonly side?: Responder;
  /** Answers requests that are not for the model, such as those for an account's rate limits. */
  readonly other?: (request: ModelRequest) => Awaitable<HttpReply | undefined>;
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

export async function startModel(script: Script = [], { other, side }: ModelOptions = {}) {
  const queue = typeof script === 'function' ? [] : [...script];
  const requests: ModelRequest[] = [];
  const otherRequests: ModelRequest[] = [];
  const sideRequests: ModelRequest[] = [];

  async function answer(request: ModelRequest): Promise<Reply> {
    if (request.method !== 'POST' || !/\/responses(\?|$)/.test(request.path)) {
      otherRequests.push(request);
      // 426 makes Codex give up on WebSocket and use HTTP straight away.
      return (await other?.(request)) ?? { status: request.headers.upgrade ? 426 : 404 };
    }
    const isSide = isSideRequest(request);
    const index = (isSide ? sideRequests : requests).push(request) - 1;
    let reply = isSide ? side : (queue.shift() ?? (typeof script === 'function' ? script : undefined));
    while (typeof reply === 'function') reply = await reply(request, index);
    return reply ?? httpError(400, { message: `The script has no reply for request ${index}.` });
  }

  const server = createServer(async (incoming, response) => {
    try {
      const request = await readRequest(incoming);
      await send(response, await answer(request), request);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else await send(response, httpError(400, { message: `The script threw: ${error}` }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    otherRequests,
    sideRequests,
    /** Appends replies. They are used before a function script is asked. */
    push(...replies: (Reply | Responder)[]): void {
      queue.push(...replies);
    },
    /** Forgets unused replies and recorded requests, for tests that share one model. */
    reset(): void {
      for (const list of [queue, requests, otherRequests, sideRequests]) list.length = 0;
    },
    close(): Promise<void> {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

function isSideRequest({ body }: ModelRequest): boolean {
  const first = body?.input?.find(({ type }) => type === 'message')?.content[0]?.text;
  return first?.startsWith('Wheelhouse side request.') ?? false;
}

async function readRequest(incoming: IncomingMessage): Promise<ModelRequest> {
  const { method = 'GET', url: path = '/', headers } = incoming;
  const received = Buffer.concat(await incoming.toArray());
  const raw = headers['content-encoding'] === 'zstd' ? zstdDecompressSync(received) : received;
  const isJson = raw.length > 0 && headers['content-type']?.includes('json');
  return { method, path, headers, body: isJson ? JSON.parse(raw.toString()) : undefined };
}

async function send(response: ServerResponse, reply: Reply, request?: ModelRequest): Promise<void> {
  if ('status' in reply) {
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
    response.end(reply.raw ?? JSON.stringify(reply.body ?? {}));
    return;
  }
  const { steps, headers } = 'steps' in reply ? reply : { steps: reply, headers: {} };
  response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
  for (const step of flatten([created(), steps, usage()])) {
    if (response.destroyed) return;
    if (step === CUT) return void response.destroy();
    if (typeof step === 'function') {
      await step();
      continue;
    }
    await writeEvent(response, inCodeMode(step, request?.body));
    if (step.type === 'response.completed' || step.type === 'response.failed') break;
  }
  response.end();
}

function flatten(steps: readonly Step[]) {
  return (steps as unknown[]).flat(Infinity) as Exclude<Step, readonly Step[]>[];
}

function writeEvent(response: ServerResponse, event: StreamEvent): Promise<unknown> {
  return new Promise((resolve) => {
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`, resolve);
  });
}

interface InputItem {
  readonly type: string;
  readonly output?: string | readonly { readonly text?: string }[];
}

/** What Codex puts before the output of a script in code mode. */
const SCRIPT_HEADER = /^Script \w+\nWall time .*\nOutput:\n/;

/** The text that each tool call in `input` returned, the same for a plain call and for one in code mode. */
export function toolOutputs(input: readonly InputItem[]): string[] {
  return input
    .filter(({ type }) => type.endsWith('_call_output'))
    .map(({ output = '' }) => (typeof output === 'string' ? output : output.map(({ text }) => text).join('')))
    .map((output) => output.replace(SCRIPT_HEADER, ''));
}

/** Codex hands untrusted text to the model as a function's output. */
export const untrustedIn = ({ body }: ModelRequest): string[] =>
  toolOutputs(body.input.filter(({ type }) => type === 'function_call_output'));

/** What the agent's latest command or tool call returned. */
export const lastOutput = ({ requests }: ScriptedModel): string =>
  toolOutputs(requests.at(-1)!.body.input).at(-1)!;
