// The part of config.toml that concerns plugins and MCP servers. Codex edits the file, and keeps its comments.
import type { Marketplace, McpServer, McpServerAddress } from '../../../../shared/plugins';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';

export interface ToolConfig {
  readonly pluginsOn: boolean;
  readonly servers: readonly McpServer[];
  readonly marketplaces: readonly Marketplace[];
}

/** The bindings leave these tables untyped. */
interface Tables {
  readonly features?: { readonly plugins?: boolean } | null;
  readonly mcp_servers?: Record<string, { readonly enabled?: boolean }> | null;
  readonly marketplaces?: Record<string, { readonly source?: string; readonly source_type?: string }> | null;
}

export async function readToolConfig(connection: Connection): Promise<ToolConfig> {
  const { config, layers } = await connection.request('config/read', { includeLayers: true });
  const { features, mcp_servers, marketplaces } = config as Tables;
  const own = layers?.find(({ name }) => name.type === 'user')?.config as Tables | undefined;
  return {
    pluginsOn: features?.plugins ?? true,
    servers: Object.entries(mcp_servers ?? {}).map(([name, { enabled = true }]) => ({
      name,
      enabled,
      isOwn: Object.hasOwn(own?.mcp_servers ?? {}, name),
    })),
    marketplaces: Object.entries(marketplaces ?? {}).map(([name, { source = '', source_type }]) => ({
      name,
      source,
      isGit: source_type === 'git',
    })),
  };
}

export function turnPluginsOn(connection: Connection): Promise<void> {
  return writeConfig(connection, ['features', 'plugins'], true);
}

export function setPluginEnabled(connection: Connection, id: string, enabled: boolean): Promise<void> {
  return writeConfig(connection, ['plugins', id, 'enabled'], enabled);
}

export function setMcpServerEnabled(connection: Connection, name: string, enabled: boolean): Promise<void> {
  return writeConfig(connection, ['mcp_servers', name, 'enabled'], enabled);
}

/** Removes the entry if `server` is left out. */
export function setMcpServer(connection: Connection, name: string, server?: McpServerAddress): Promise<void> {
  return writeConfig(connection, ['mcp_servers', name], server ?? null);
}

export async function writeConfig(
  connection: Connection,
  keys: string[],
  value: v2.ConfigEdit['value'],
): Promise<void> {
  // Quote each key, since a name may contain dots.
  const keyPath = keys.map((key) => JSON.stringify(key)).join('.');
  const { overriddenMetadata } = await connection.request('config/batchWrite', {
    edits: [{ keyPath, value, mergeStrategy: 'replace' }],
    reloadUserConfig: true,
  });
  if (overriddenMetadata)
    throw new Error(`The change was saved, but has no effect. ${overriddenMetadata.message}`);
}
