import type { McpHealth } from '../../../../shared/plugins';
import type { v2 } from '../generated';
import { DisconnectedError, type Connection } from '../rpc/connection';
import { readAllPages } from '../rpc/pages';

export interface ServerReport {
  readonly name: string;
  readonly pluginId?: string;
  readonly health: McpHealth;
}

/** Codex starts every enabled server to answer this, so it takes as long as the slowest. */
export async function checkServers(connection: Connection): Promise<ServerReport[]> {
  const statuses = await readAllPages((cursor) =>
    connection.request('mcpServerStatus/list', { detail: 'toolsAndAuthOnly', cursor }),
  );
  return statuses.map((status) => ({
    name: status.name,
    pluginId: status.pluginId ?? undefined,
    health: toHealth(status),
  }));
}

/** Makes loaded threads start and stop MCP servers to match the configuration. */
export async function reloadServers(connection: Connection): Promise<void> {
  await connection.request('config/mcpServer/reload', {});
}

/** Resolves when the user has signed in on the page that `open` was given. Codex keeps the token. */
export async function signInToServer(
  connection: Connection,
  name: string,
  open: (url: string) => Promise<void>,
): Promise<void> {
  const ended = Promise.withResolvers<v2.McpServerOauthLoginCompletedNotification>();
  const listening = connection.onNotification(({ method, params }) => {
    if (method === 'mcpServer/oauthLogin/completed' && params.name === name) ended.resolve(params);
  });
  try {
    await open((await connection.request('mcpServer/oauth/login', { name })).authorizationUrl);
    const outcome = await Promise.race([ended.promise, connection.closed]);
    if (!outcome) throw new DisconnectedError('Codex stopped during the sign-in.');
    if (!outcome.success)
      throw new Error(`The sign-in to ${name} did not work. ${outcome.error ?? ''}`.trim());
  } finally {
    listening.dispose();
  }
}

function toHealth({ serverInfo, tools, toolsError, authStatus }: v2.McpServerStatus): McpHealth {
  const names = Object.keys(tools).sort();
  if (!toolsError && (serverInfo || names.length > 0)) return { state: 'ready', tools: names };
  if (authStatus === 'notLoggedIn') return { state: 'signedOut' };
  return { state: 'failed', error: toolsError ?? 'The server did not answer.' };
}
