import type { InventoryList, Skill } from '../../../../shared/plugins';
import type { Connection } from '../rpc/connection';

/** The skills of the home and of these projects. Rescans the disk, so that a newly written skill is included. */
export async function readSkills(
  connection: Connection,
  folders: readonly string[],
): Promise<InventoryList<Skill>> {
  const { data } = await connection.request('skills/list', { cwds: [...folders], forceReload: true });
  const items = uniqueByPath(data.flatMap(({ skills }) => skills)).map((skill) => ({
    name: skill.name,
    description: skill.interface?.shortDescription ?? skill.shortDescription ?? skill.description,
    path: skill.path,
    scope: skill.scope,
    pluginId: skill.pluginId ?? undefined,
    enabled: skill.enabled,
  }));
  return { items, faults: uniqueByPath(data.flatMap(({ errors }) => errors)) };
}

export async function setSkillEnabled(connection: Connection, path: string, enabled: boolean): Promise<void> {
  await connection.request('skills/config/write', { path, enabled });
}

function uniqueByPath<T extends { readonly path: string }>(found: readonly T[]): T[] {
  return [...new Map(found.map((one) => [one.path, one])).values()];
}
