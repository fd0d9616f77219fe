import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { TargetConfig } from '../../shared/monitors';
import { parseEndpoint } from '../codex/protocol/endpoint';
import { listedServers } from '../codex/protocol/server-list';
import { InputError } from '../platform/input-error';
import { candidatesIn, readProcessList, type Candidate } from './process-list';

export type ServerChoice = Extract<TargetConfig, { kind: 'thread' }>['server'];

/** The placeholder endpoint for the Codex that Wheelhouse runs itself. */
export const MANAGED = 'managed';

const VARIABLES = ['CDXM_ENDPOINT', 'CODEX_MONITOR_ENDPOINT', 'CODEX_APP_SERVER_ENDPOINT'];

export interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  readonly userHome: string;
  /** The folder that lists the listening servers that Wheelhouse has started. */
  readonly listing: string;
  /** The server that our conversations run on, if the user has set one. */
  readonly attachedTo?: string;
}

/** The servers that may be running. It connects to none of them. */
export async function discover({ env, userHome, listing, attachedTo }: Surroundings): Promise<Candidate[]> {
  const named = VARIABLES.flatMap((source) => {
    const address = env[source]?.trim();
    return address ? { source, endpoint: address } : [];
  });
  const app = appSocket(userHome);
  const hasApp = process.platform !== 'win32' && existsSync(app);
  return distinct([
    ...named.map((candidate) => checked(candidate, userHome)),
    ...(attachedTo ? [{ source: 'wheelhouse.codex.endpoint', endpoint: attachedTo }] : []),
    ...(hasApp ? [{ source: 'codex-app-control-socket', endpoint: `unix://${app}` }] : []),
    ...listedServers(listing).map(({ endpoint }) => ({ source: 'wheelhouse', endpoint })),
    ...usable(candidatesIn(await readProcessList(env))),
  ]);
}

/** The one server that a choice other than `auto` names. */
export function endpointOf(choice: Exclude<ServerChoice, 'auto'>, userHome: string): string {
  const address = typeof choice === 'string' ? choice : choice.endpoint.trim();
  if (choice === 'managed' || address === 'stdio://') return MANAGED;
  if (choice !== 'app' && address !== 'unix://') {
    parseEndpoint(address);
    return address;
  }
  if (process.platform === 'win32')
    throw new InputError('The Codex app has no socket on Windows. `wheelhouse app-hook` reaches it there.');
  return `unix://${appSocket(userHome)}`;
}

/** Drops addresses that are invalid, on another machine, or on port 0, where the real port is unknown. */
export function usable(candidates: readonly Candidate[]): Candidate[] {
  return candidates.filter(({ endpoint }) => {
    try {
      return new URL(parseEndpoint(endpoint).url).port !== '0';
    } catch {
      return false;
    }
  });
}

function checked({ source, endpoint }: Candidate, userHome: string): Candidate {
  try {
    return { source, endpoint: endpointOf({ endpoint }, userHome) };
  } catch (error) {
    throw new InputError(`${(error as Error).message} Correct ${source}.`);
  }
}

function distinct(candidates: readonly Candidate[]): Candidate[] {
  return candidates.filter(
    ({ endpoint }, index) => candidates.findIndex((other) => other.endpoint === endpoint) === index,
  );
}

function appSocket(userHome: string): string {
  return join(userHome, '.codex', 'app-server-control', 'app-server-control.sock');
}
