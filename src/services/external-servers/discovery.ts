import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TargetConfig } from '../../shared/monitors';
import { parseEndpoint, registeredServers } from '../codex/protocol';
import { InputError } from '../platform/input-error';
import { parseServerCandidates, readProcessList, type ServerCandidate } from './process-list';

export type ServerChoice = Extract<TargetConfig, { kind: 'thread' }>['server'];

/** The placeholder endpoint for the Codex that Wheelhouse runs itself. */
export const MANAGED_ENDPOINT = 'managed';

/** The variables that codex-monitor reads. */
const ENDPOINT_VARIABLES = ['CDXM_ENDPOINT', 'CODEX_MONITOR_ENDPOINT', 'CODEX_APP_SERVER_ENDPOINT'];

export interface DiscoveryOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  /** The folder that lists the listening servers that Wheelhouse has started. */
  readonly listFolder: string;
  /** The server that our conversations run on, if the user has set one. */
  readonly attachedTo?: string;
}

/** The servers that may be running. It connects to none of them. */
export async function discoverServers(options: DiscoveryOptions): Promise<ServerCandidate[]> {
  const { env, userHome, listFolder, attachedTo } = options;
  const fromVariables = ENDPOINT_VARIABLES.flatMap((source) => {
    const address = env[source]?.trim();
    return address ? { source, endpoint: address } : [];
  });
  const app = appSocketPath(userHome);
  const hasApp = process.platform !== 'win32' && existsSync(app);
  return uniqueByEndpoint([
    ...fromVariables.map((candidate) => validateCandidate(candidate, userHome)),
    ...(attachedTo ? [{ source: 'wheelhouse.codex.endpoint', endpoint: attachedTo }] : []),
    ...(hasApp ? [{ source: 'codex-app-control-socket', endpoint: `unix://${app}` }] : []),
    ...registeredServers(listFolder).map(({ endpoint }) => ({ source: 'wheelhouse', endpoint })),
    ...usableCandidates(parseServerCandidates(await readProcessList(env))),
  ]);
}

/** The one server that a choice other than `auto` names. */
export function resolveEndpoint(choice: Exclude<ServerChoice, 'auto'>, userHome: string): string {
  const address = typeof choice === 'string' ? choice : choice.endpoint.trim();
  if (choice === 'managed' || address === 'stdio://') return MANAGED_ENDPOINT;
  if (choice !== 'app' && address !== 'unix://') {
    parseEndpoint(address);
    return address;
  }
  if (process.platform === 'win32')
    throw new InputError('The Codex app has no socket on Windows. `wheelhouse app-hook` reaches it there.');
  return `unix://${appSocketPath(userHome)}`;
}

/** Drops addresses that are invalid, on another machine, or on port 0, where the real port is unknown. */
export function usableCandidates(candidates: readonly ServerCandidate[]): ServerCandidate[] {
  return candidates.filter(({ endpoint }) => {
    try {
      return new URL(parseEndpoint(endpoint).url).port !== '0';
    } catch {
      return false;
    }
  });
}

function validateCandidate({ source, endpoint }: ServerCandidate, userHome: string): ServerCandidate {
  try {
    return { source, endpoint: resolveEndpoint({ endpoint }, userHome) };
  } catch (error) {
    throw new InputError(`${(error as Error).message} Correct ${source}.`);
  }
}

function uniqueByEndpoint(candidates: readonly ServerCandidate[]): ServerCandidate[] {
  const endpoints = candidates.map(({ endpoint }) => endpoint);
  return candidates.filter(({ endpoint }, index) => endpoints.indexOf(endpoint) === index);
}

function appSocketPath(userHome: string): string {
  return join(userHome, '.codex', 'app-server-control', 'app-server-control.sock');
}
