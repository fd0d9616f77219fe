import { realPathOrSelf } from '../../../platform/files/paths';
import { writeConfig } from '../requests/tool-config';
import type { Connection } from '../rpc/connection';

/** Sets whether Codex loads the project's own configuration, hooks and rules. Only a person may decide that. */
export function setTrust(connection: Connection, project: string, isTrusted: boolean): Promise<void> {
  const entry = isTrusted ? { trust_level: 'trusted' } : null;
  return writeConfig(connection, ['projects', realPathOrSelf(project)], entry);
}

export function untrustedText(project: string): string {
  return (
    `The Codex configuration, hooks and rules of ${project} are not used, because nobody has trusted that project. ` +
    'Read its .codex folder, then run "wheelhouse trust" there.'
  );
}

/** The hooks that Codex skips in a folder, because nobody has trusted them as they are now. */
export async function skippedHooks(connection: Connection, folder: string): Promise<string[]> {
  const { data } = await connection.request('hooks/list', { cwds: [folder] });
  return data
    .flatMap(({ hooks }) => hooks)
    .filter(({ enabled, trustStatus }) => enabled && ['untrusted', 'modified'].includes(trustStatus))
    .map(({ eventName, sourcePath }) => `${eventName} in ${sourcePath}`);
}
