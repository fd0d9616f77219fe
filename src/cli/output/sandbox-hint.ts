import { UnsupportedNodeError } from '../../services/platform/node-version';
import { printErr } from './terminal';

const SANDBOX_HINT =
  'This ran in Codex’s sandbox, which keeps a command from sockets and from Wheelhouse’s data. ' +
  'Ask for approval to run it outside the sandbox.';

/** Rethrows `error`, after a hint if an agent ran us in Codex's sandbox. The error itself would not say so. */
export function hintAtSandbox(error: unknown): never {
  const { CODEX_SANDBOX, CODEX_SANDBOX_NETWORK_DISABLED } = process.env;
  const isInSandbox = Boolean(CODEX_SANDBOX || CODEX_SANDBOX_NETWORK_DISABLED);
  if (isInSandbox && !(error instanceof UnsupportedNodeError)) printErr(SANDBOX_HINT);
  throw error;
}
