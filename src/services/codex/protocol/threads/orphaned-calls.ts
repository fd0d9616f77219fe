import { killOrphans, waitForOrphans } from '../../../platform/process/orphans';
import type { CallKind } from './tool-use';

/** In a sandbox, Codex writes each file of a patch through a process of its own that has this argument. */
const FILE_HELPER = '--codex-run-as-fs-helper';
/** For a command to remove its lock files and run its exit traps. */
const KILL_GRACE_MS = 2000;

/**
 * Resolves when the calls that were running as Codex crashed can write nothing more. `calls` is keyed by call id.
 * A file helper gets to finish, since killing it could leave half a file.
 */
export async function endOrphanedCalls(
  calls: ReadonlyMap<string, { readonly threadId: string; readonly kind: CallKind }>,
): Promise<void> {
  const endings = [...calls].map(async ([callId, { threadId, kind }]) => {
    const variables = { CODEX_THREAD_ID: threadId, CODEX_TOOL_CALL_ID: callId };
    if (kind === 'command') await killOrphans(variables, KILL_GRACE_MS);
    if (kind === 'patch') await waitForOrphans(FILE_HELPER);
  });
  await Promise.all(endings);
}
