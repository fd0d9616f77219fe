// The baseline for latency to the model: a bare `turn/start`, without Wheelhouse.
import type { Connection } from '../../src/services/codex/protocol/rpc/connection';
import type { Codex } from '../../src/services/codex/setup/create-codex';
import { nextEvent } from '../support/codex-fixture';

/**
 * Starts a thread, and returns a function that runs one turn in it, as `runTurn` does.
 * `confined` gives it the permission profile of a conversation, whose deny rules cost Codex time in each turn.
 */
export async function directTurns(
  { server, policies }: Codex,
  cwd: string,
  { confined = false } = {},
): Promise<() => Promise<number>> {
  const connection = await server.connection();
  const policy = await policies.get(connection, cwd);
  const access = confined
    ? { ...policy.params('workspace'), config: policy.threadConfig() }
    : { sandbox: 'workspace-write' as const };
  const { thread } = await connection.request('thread/start', { cwd, ...access });
  const input = [{ type: 'text' as const, text: 'Hello', text_elements: [] }];
  return () =>
    runTurn(connection, () => void connection.request('turn/start', { threadId: thread.id, input }));
}

/** Waits for the turn that `send` starts to end. Resolves with the time at which `send` returned. */
export async function runTurn(connection: Connection, send: () => void): Promise<number> {
  const ended = nextEvent(connection.onNotification, ({ method }) => method === 'turn/completed');
  send();
  const sentAt = now();
  await ended;
  return sentAt;
}

/** In epoch milliseconds, with a fraction. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}
