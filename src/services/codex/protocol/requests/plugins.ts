import type { InventoryList, Plugin, PluginContents } from '../../../../shared/plugins';
import type { v2 } from '../generated';
import type { Connection } from '../rpc/connection';

/** Codex's plugins and marketplaces. Lists take `folders`, because a project can have its own marketplace. */
export class PluginClient {
  constructor(private readonly connection: Connection) {}

  async installed(folders: readonly string[]): Promise<InventoryList<Plugin>> {
    const listing = toListing(await this.connection.request('plugin/installed', { cwds: [...folders] }));
    return { ...listing, items: listing.items.filter(({ installed }) => installed) };
  }

  /** The plugins of all marketplaces. Codex may query its remote catalogs. */
  async available(folders: readonly string[]): Promise<InventoryList<Plugin>> {
    return toListing(await this.connection.request('plugin/list', { cwds: [...folders] }));
  }

  async contents(plugin: Plugin): Promise<PluginContents> {
    const read = await this.connection.request('plugin/read', toParams(plugin));
    const { skills, mcpServers, apps, hooks } = read.plugin;
    return {
      skills: skills.map(({ name }) => name),
      servers: mcpServers,
      apps: apps.map(({ name }) => name),
      hooks: hooks.length,
    };
  }

  /** Resolves with the apps that the user has yet to connect to their account. */
  async install(plugin: Plugin): Promise<{ name: string; url?: string }[]> {
    const { appsNeedingAuth } = await this.connection.request('plugin/install', toParams(plugin));
    return appsNeedingAuth.map(({ name, installUrl }) => ({ name, url: installUrl ?? undefined }));
  }

  async uninstall(pluginId: string): Promise<void> {
    await this.connection.request('plugin/uninstall', { pluginId });
  }

  async addMarketplace(source: string): Promise<string> {
    return (await this.connection.request('marketplace/add', { source })).marketplaceName;
  }

  async removeMarketplace(marketplaceName: string): Promise<void> {
    await this.connection.request('marketplace/remove', { marketplaceName });
  }

  async updateMarketplace(marketplaceName: string): Promise<void> {
    const { errors } = await this.connection.request('marketplace/upgrade', { marketplaceName });
    if (errors[0]) throw new Error(`${marketplaceName} could not be updated: ${errors[0].message}`);
  }
}

function toParams({ name, marketplace }: Plugin): v2.PluginReadParams {
  return marketplace.path === undefined
    ? { pluginName: name, remoteMarketplaceName: marketplace.name }
    : { pluginName: name, marketplacePath: marketplace.path };
}

function toListing(response: v2.PluginInstalledResponse): InventoryList<Plugin> {
  const { marketplaces, marketplaceLoadErrors } = response;
  return {
    items: marketplaces.flatMap((entry) => entry.plugins.map((plugin) => toPlugin(plugin, entry))),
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
