// A real app-server that Wheelhouse did not start, and the client that owns its threads.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Connection } from '../../src/services/codex/protocol/rpc/connection';
import type { ServerRequest } from '../../src/services/codex/protocol/generated';
import { connectSocket } from '../../src/services/codex/protocol/server/socket';
import { nextEvent } from './codex-fixture';
import { poll } from './poll';
import { tempDir } from './temp';

export type OtherServer = Awaited<ReturnType<typeof startOtherServer>>;

const LOG = { info() {}, warn() {}, error() {} };

/** On Windows, Node takes a socket's path for the name of a pipe. */
const newAddress = () =>
  process.platform === 'win32' ? 'ws://127.0.0.1:0' : `unix://${join(tempDir(), 'codex.sock')}`;

/** `home` is a Codex home from `writeCodexHome`, and `env` a private environment. */
export async function startOtherServer(env: NodeJS.ProcessEnv, home: string, address = newAddress()) {
  const child = spawn(env.WHEELHOUSE_CODEX_PATH!, ['app-server', '--listen', address], {
    cwd: home,
    // The model is on loopback, which Codex would ask a fixture's proxy for.
    env: { ...env, CODEX_HOME: home, NO_PROXY: '127.0.0.1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  let printed = '';
  child.stderr.on('data', (chunk) => (printed += chunk));
  const endpoint = address.endsWith(':0')
    ? await poll('the port', () => /ws:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(printed)?.[0])
    : address;
  const link = await poll('the server', () => connectSocket({ endpoint }).catch(() => undefined));
  const owner = new Connection(link.transport, LOG);
  const asked: { request: ServerRequest; answer: (reply: object) => void }[] = [];
  owner.handleRequests((request) => new Promise((answer) => asked.push({ request, answer })));
  await owner.initialize('1.2.3');

  const server = {
    endpoint,
    pid: child.pid!,
    owner,
    /** The approvals that the owner was asked for. */
    asked,
    async startThread(cwd: string): Promise<string> {
      const access = { approvalPolicy: 'on-request', sandbox: 'workspace-write' } as const;
      return (await owner.request('thread/start', { cwd, ...access })).thread.id;
    },
    resume: (threadId: string) => owner.request('thread/resume', { threadId, excludeTurns: true }),
    /** Resolves with the turn's id once the message is recorded. */
    async say(threadId: string, text: string): Promise<string> {
      const recorded = nextEvent(
        owner.onNotification,
        ({ method, params }) => method === 'item/completed' && params.threadId === threadId,
      );
      const input = [{ type: 'text' as const, text, text_elements: [] }];
      const { turn } = await owner.request('turn/start', { threadId, input });
      await recorded;
      return turn.id;
    },
    idle: (threadId: string) =>
      poll('the end of the turn', async () => {
        const { thread } = await owner.request('thread/read', { threadId });
        return thread.status.type !== 'active';
      }),
    /** The texts of the user's messages in history, turn by turn. */
    async messages(threadId: string): Promise<string[][]> {
      const { data } = await owner.request('thread/turns/list', { threadId, limit: 100, itemsView: 'full' });
      return data
        .toReversed()
        .map(({ items }) =>
          items
            .flatMap((item) => (item.type === 'userMessage' ? item.content : []))
            .flatMap((part) => (part.type === 'text' ? part.text : [])),
        );
    },
    async kill(): Promise<void> {
      child.kill('SIGKILL');
      await exited;
    },
  };
  return server;
}
