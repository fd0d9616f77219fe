import { realpath, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../../shared/errors';
import type {
  InventoryList,
  McpServer,
  Plugin,
  PluginContents,
  PluginInventory,
} from '../../../shared/plugins';
import { Emitter } from '../../platform/events';
import { InputError } from '../../platform/input-error';
import {
  checkServers,
  PluginClient,
  readSkills,
  readToolConfig,
  reloadServers,
  setMcpServer,
  setMcpServerEnabled,
  setPluginEnabled,
  setSkillEnabled,
  signInToServer,
  turnPluginsOn,
  type CodexServer,
  type Connection,
  type ServerReport,
} from '../protocol';
import { parseServerAddress, validateServerName } from './server-address';

/** Manages the Codex home's plugins, skills and MCP servers. `folders` are projects whose own ones are included. */
export class PluginService {
  private readonly changed = new Emitter<void>();
  private healthCheck?: { reports?: readonly ServerReport[]; error?: string };

  readonly onChange = this.changed.event;

  constructor(
    private readonly server: CodexServer,
    private readonly home: string,
    /** Propagates a change from the active account's home to the main home. */
    private readonly syncSettings: () => void,
  ) {
    server.onConnected(() => this.invalidate());
  }

  invalidate(): void {
    this.healthCheck = undefined;
    this.changed.fire();
  }

  /** Does not wait for MCP servers to start: `onChange` fires when their health is known. */
  async read(folders: readonly string[]): Promise<PluginInventory> {
    const connection = await this.server.connection();
    const [{ pluginsOn, servers: configured, marketplaces }, plugins, skills, ownSkills] = await Promise.all([
      readToolConfig(connection),
      new PluginClient(connection).installed(folders),
      readSkills(connection, folders),
      this.skillsFolder(),
    ]);
    if (!this.healthCheck) void this.checkHealth(connection);
    const items = skills.items.map((skill) => ({ ...skill, isRemovable: isSkillIn(ownSkills, skill.path) }));
    const servers = this.withHealth(configured);
    return { pluginsOn, marketplaces, plugins, skills: { ...skills, items }, servers };
  }

  async listAvailable(folders: readonly string[]): Promise<InventoryList<Plugin>> {
    const connection = await this.server.connection();
    if (!(await readToolConfig(connection)).pluginsOn)
      throw new InputError('Plugins are turned off in config.toml. Turn them on in the Plugins view.');
    return new PluginClient(connection).available(folders);
  }

  async readContents(plugin: Plugin): Promise<PluginContents> {
    return new PluginClient(await this.server.connection()).contents(plugin);
  }

  turnPluginsOn(): Promise<void> {
    return this.change(turnPluginsOn);
  }

  install(plugin: Plugin): ReturnType<PluginClient['install']> {
    return this.change((connection) => new PluginClient(connection).install(plugin));
  }

  uninstall(pluginId: string): Promise<void> {
    return this.change((connection) => new PluginClient(connection).uninstall(pluginId));
  }

  setPluginEnabled(pluginId: string, enabled: boolean): Promise<void> {
    return this.change((connection) => setPluginEnabled(connection, pluginId, enabled));
  }

  /** `source` is a full path, a Git URL or GitHub's `owner/repository`. Resolves with the marketplace's name. */
  addMarketplace(source: string): Promise<string> {
    return this.change((connection) => new PluginClient(connection).addMarketplace(source));
  }

  updateMarketplace(name: string): Promise<void> {
    return this.change((connection) => new PluginClient(connection).updateMarketplace(name));
  }

  /** Also uninstalls the marketplace's plugins, which Codex would leave installed but no longer list. */
  removeMarketplace(name: string): Promise<void> {
    return this.change(async (connection) => {
      const plugins = new PluginClient(connection);
      for (const { id, marketplace } of (await plugins.installed([])).items)
        if (marketplace.name === name) await plugins.uninstall(id);
      await plugins.removeMarketplace(name);
    });
  }

  async setSkillEnabled(path: string, enabled: boolean): Promise<void> {
    await setSkillEnabled(await this.server.connection(), path, enabled);
    this.syncSettings();
    this.changed.fire();
  }

  async removeSkill(path: string): Promise<void> {
    if (!isSkillIn(await this.skillsFolder(), path))
      throw new InputError('Only a skill in the Codex home’s skills folder can be removed here.');
    await rm(dirname(path), { recursive: true });
    // Clear any disabled flag, or a later skill of the same name would start out disabled.
    await this.setSkillEnabled(path, true);
  }

  addServer(name: string, address: string): Promise<void> {
    return this.change(async (connection) => {
      const problem = validateServerName(name, (await readToolConfig(connection)).servers);
      if (problem) throw new InputError(problem);
      await setMcpServer(connection, name, parseServerAddress(address));
    });
  }

  removeServer(name: string): Promise<void> {
    return this.change((connection) => setMcpServer(connection, name));
  }

  setServerEnabled(name: string, enabled: boolean): Promise<void> {
    return this.change((connection) => setMcpServerEnabled(connection, name, enabled));
  }

  signIn(name: string, open: (url: string) => Promise<void>): Promise<void> {
    return this.change((connection) => signInToServer(connection, name, open));
  }

  private async change<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.server.connection();
    try {
      const result = await work(connection);
      this.syncSettings();
      await reloadServers(connection);
      return result;
    } finally {
      this.invalidate();
    }
  }

  private async checkHealth(connection: Connection): Promise<void> {
    const healthCheck: PluginService['healthCheck'] = {};
    this.healthCheck = healthCheck;
    try {
      healthCheck.reports = await checkServers(connection);
    } catch (error) {
      healthCheck.error = messageOf(error);
    }
    if (this.healthCheck === healthCheck) this.changed.fire();
  }

  /** Also adds the servers that plugins provide, which only the health check reports. */
  private withHealth(configured: readonly McpServer[]): McpServer[] {
    const { reports = [], error } = this.healthCheck ?? {};
    const failure = error === undefined ? undefined : ({ state: 'failed', error } as const);
    const healthOf = (name: string): McpServer['health'] =>
      reports.find((report) => report.name === name)?.health ?? failure;
    const fromPlugins = reports.filter(({ name }) => !configured.some((server) => server.name === name));
    return [
      ...configured.map((server) => (server.enabled ? { ...server, health: healthOf(server.name) } : server)),
      ...fromPlugins.map((report) => ({ ...report, enabled: true, isOwn: false })),
    ].sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Resolves symlinks, to match the paths that Codex reports. */
  private async skillsFolder(): Promise<string> {
    return join(await realpath(this.home), 'skills');
  }
}

function isSkillIn(folder: string, path: string): boolean {
  return dirname(dirname(path)) === folder;
}
