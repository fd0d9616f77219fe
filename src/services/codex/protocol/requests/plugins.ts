import type { InventoryList, Plugin, PluginContents } from '../../../../shared/plugins';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';

/** Takes `folders` because a project can have its own marketplace. */
export async function readInstalledPlugins(
  connection: Connection,
  folders: readonly string[],
): Promise<InventoryList<Plugin>> {
  const { items, faults } = toListing(await connection.request('plugin/installed', { cwds: [...folders] }));
  return { items: items.filter(({ installed }) => installed), faults };
}

/** The plugins of all marketplaces. Codex may query its remote catalogs. */
export async function readAvailablePlugins(
  connection: Connection,
  folders: readonly string[],
): Promise<InventoryList<Plugin>> {
  return toListing(await connection.request('plugin/list', { cwds: [...folders] }));
}

export async function readPluginContents(connection: Connection, plugin: Plugin): Promise<PluginContents> {
  const { skills, mcpServers, apps, hooks } = (await connection.request('plugin/read', toParams(plugin)))
    .plugin;
  return {
    skills: skills.map(({ name }) => name),
    servers: mcpServers,
    apps: apps.map(({ name }) => name),
    hooks: hooks.length,
  };
}

/** Resolves with the apps that the user has yet to connect to their account. */
export async function installPlugin(
  connection: Connection,
  plugin: Plugin,
): Promise<{ name: string; url?: string }[]> {
  const { appsNeedingAuth } = await connection.request('plugin/install', toParams(plugin));
  return appsNeedingAuth.map(({ name, installUrl }) => ({ name, url: installUrl ?? undefined }));
}

export async function uninstallPlugin(connection: Connection, pluginId: string): Promise<void> {
  await connection.request('plugin/uninstall', { pluginId });
}

export async function registerMarketplace(connection: Connection, source: string): Promise<string> {
  return (await connection.request('marketplace/add', { source })).marketplaceName;
}

export async function removeMarketplace(connection: Connection, marketplaceName: string): Promise<void> {
  await connection.request('marketplace/remove', { marketplaceName });
}

export async function updateMarketplace(connection: Connection, marketplaceName: string): Promise<void> {
  const { errors } = await connection.request('marketplace/upgrade', { marketplaceName });
  if (errors[0]) throw new Error(`${marketplaceName} could not be updated: ${errors[0].message}`);
}

function toParams({ name, marketplace }: Plugin): v2.PluginReadParams {
  return marketplace.path === undefined
    ? { pluginName: name, remoteMarketplaceName: marketplace.name }
    : { pluginName: name, marketplacePath: marketplace.path };
}

function toListing({
  marketplaces,
  marketplaceLoadErrors,
}: v2.PluginInstalledResponse): InventoryList<Plugin> {
  return {
    items: marketplaces.flatMap((marketplace) =>
      marketplace.plugins.map((plugin) => toPlugin(plugin, marketplace)),
    ),
    faults: marketplaceLoadErrors.map(({ marketplacePath, message }) => ({ path: marketplacePath, message })),
  };
}

function toPlugin(plugin: v2.PluginSummary, marketplace: v2.PluginMarketplaceEntry): Plugin {
  const { id, name, installed, enabled } = plugin;
  return {
    id,
    name,
    installed,
    enabled,
    title: plugin.interface?.displayName ?? name,
    description: plugin.interface?.shortDescription ?? '',
    version: plugin.localVersion ?? plugin.version ?? undefined,
    marketplace: { name: marketplace.name, path: marketplace.path ?? undefined },
    available: plugin.installPolicy !== 'NOT_AVAILABLE' && plugin.availability === 'AVAILABLE',
  };
}
