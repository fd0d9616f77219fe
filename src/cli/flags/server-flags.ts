// The global flags that choose the app-server on which to look for a thread.
import type { Command } from 'commander';
import { resolve } from 'node:path';
import { parseEndpoint } from '../../services/codex/protocol';
import type { ServerChoice } from '../../services/external-servers';
import { nonEmpty, oneOf } from './common-flags';

const TARGETS = ['auto', 'app', 'managed'] as const;

export function addServerFlags(program: Command): void {
  const endpointHelp = 'the app-server to use: ws://127.0.0.1:PORT, unix://PATH or stdio://';
  program
    .option('--endpoint <url>', endpointHelp, nonEmpty)
    .option('--target <kind>', 'where threads are looked for: auto, app or managed', oneOf(TARGETS));
}

/** `--endpoint` wins over `--target`. */
export function serverChoice(command: Command): ServerChoice {
  const { endpoint, target } = command.optsWithGlobals<{ endpoint?: string; target?: ServerChoice }>();
  return endpoint ? { endpoint: endpointArg(endpoint) } : (target ?? 'auto');
}

/** Validates an endpoint, and resolves a socket's path against the current folder. */
export function endpointArg(typed: string): string {
  const endpoint = typed.trim().replace(/^unix:\/\/(.+)/, (_all, path: string) => `unix://${resolve(path)}`);
  if (endpoint !== 'stdio://' && endpoint !== 'unix://') parseEndpoint(endpoint);
  return endpoint;
}
