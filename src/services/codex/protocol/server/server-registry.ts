// Registry of the listening servers that we started: one file per process id, with the endpoint and any token.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isProcessRunning } from '../../../platform/process/is-process-running';
import { ipEndpoints } from './endpoint';

export interface ServerTarget {
  readonly endpoint: string;
  /** Only a server on a port has a token. It is new at each start. */
  readonly token?: string;
}

/** Returns a function that unregisters the server. */
export function registerServer(folder: string, pid: number, server: ServerTarget): () => void {
  const { endpoint, token = '' } = server;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const remove = (name: string): void => rmSync(join(folder, name), { force: true });
  // Also drop entries with our endpoint: a killed server's process id may have been reused.
  for (const name of readdirSync(folder))
    if (!isProcessRunning(Number(name)) || read(folder, name).endpoint === endpoint) remove(name);
  writeFileSync(join(folder, String(pid)), `${endpoint}\n${token}`, { mode: 0o600 });
  return () => remove(String(pid));
}

export function registeredServers(folder: string): ServerTarget[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => isProcessRunning(Number(name)));
  return names.map((name) => read(folder, name)).filter(({ endpoint }) => endpoint);
}

/** A token comes with its server's exact address: `localhost` could reach another program on the other IP version. */
export function resolveServerTarget(folder: string, endpoint: string): ServerTarget {
  const addresses = ipEndpoints(endpoint);
  return registeredServers(folder).find((server) => addresses.includes(server.endpoint)) ?? { endpoint };
}

function read(folder: string, name: string): ServerTarget {
  try {
    const [endpoint = '', token] = readFileSync(join(folder, name), 'utf8').split('\n');
    return token ? { endpoint, token } : { endpoint };
  } catch (error) {
    // The server has just ended.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { endpoint: '' };
    throw error;
  }
}
