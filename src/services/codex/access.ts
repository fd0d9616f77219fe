import type { Access } from '../../shared/conversation';
import type { Connection } from './connection';
import type { v2 } from './generated';

/** How each access mode is put to Codex when a thread is loaded. */
export const THREAD_ACCESS = {
  'read-only': { sandbox: 'read-only', approvalPolicy: 'on-request' },
  workspace: { sandbox: 'workspace-write', approvalPolicy: 'on-request' },
  full: { sandbox: 'danger-full-access', approvalPolicy: 'never' },
} as const satisfies Record<Access, Partial<v2.ThreadStartParams>>;

/** A turn takes a whole policy instead of a mode, so the user's own sandbox settings must be carried over. */
export async function turnAccess(
  connection: Connection,
  access: Access,
  cwd: string,
): Promise<Pick<v2.TurnStartParams, 'approvalPolicy' | 'sandboxPolicy'>> {
  const { approvalPolicy } = THREAD_ACCESS[access];
  if (access === 'full') return { approvalPolicy, sandboxPolicy: { type: 'dangerFullAccess' } };
  if (access === 'read-only')
    return { approvalPolicy, sandboxPolicy: { type: 'readOnly', networkAccess: false } };
  const own = (await connection.request('config/read', { cwd })).config.sandbox_workspace_write;
  const sandboxPolicy: v2.SandboxPolicy = {
    type: 'workspaceWrite',
    writableRoots: own?.writable_roots ?? [],
    networkAccess: own?.network_access ?? false,
    excludeTmpdirEnvVar: own?.exclude_tmpdir_env_var ?? false,
    excludeSlashTmp: own?.exclude_slash_tmp ?? false,
  };
  return { approvalPolicy, sandboxPolicy };
}
