// On Linux the sandbox mounts something over each path that it hides, and does not start if one of them has just been
// removed. That happens when runs work side by side, since each hides the others' copies and worktrees.
import { explainLinkFailure } from '../../codex/protocol';
import { NO_SANDBOX } from './check-sandbox';
import type { ProcessResult } from './run-process';

const MAX_TRIES = 5;
const PREFIX = 'bwrap: Can';
/** Codex itself refuses a rule. */
const REFUSAL_PREFIX = 'error building bubblewrap command';
const MAX_MESSAGE_CHARS = 4096;

/**
 * Calls `start` again if its only output was such a failure. The output of those tries is dropped. Throws if a link is
 * the cause, since the command has not run.
 */
export async function withMountRetry<Result extends ProcessResult>(
  start: (onOutput: (text: string) => void) => Promise<Result>,
  onOutput: (text: string) => void,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    let held: string | undefined = '';
    const result = await start((text) => {
      const all = (held ?? '') + text;
      held = held !== undefined && mayBeMountFailure(all) ? all : undefined;
      if (held === undefined) onOutput(all);
    });
    if (result.exitCode && held?.startsWith(PREFIX) && tries < MAX_TRIES) continue;
    if (held) onOutput(held);
    const explained = result.exitCode && held && explainLinkFailure(held);
    if (explained) throw new Error(`${NO_SANDBOX}: ${explained}`);
    return result;
  }
}

function mayBeMountFailure(output: string): boolean {
  const isOneLine = output.length < MAX_MESSAGE_CHARS && !output.trimEnd().includes('\n');
  return (
    isOneLine && [PREFIX, REFUSAL_PREFIX].some((prefix) => prefix.startsWith(output.slice(0, prefix.length)))
  );
}
