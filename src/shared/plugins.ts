// Types for Codex's plugins, skills and MCP servers.

export interface Plugin {
  /** `name@marketplace`. */
  readonly id: string;
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly version?: string;
  /** A marketplace without a path is one of OpenAI's remote catalogs. */
  readonly marketplace: { readonly name: string; readonly path?: string };
  readonly installed: boolean;
  readonly enabled: boolean;
  /** False where its marketplace or an administrator forbids installing it. */
  readonly available: boolean;
}

export interface PluginContents {
  readonly skills: readonly string[];
  readonly servers: readonly string[];
  readonly apps: readonly string[];
  readonly hooks: number;
}

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** The path of the skill's SKILL.md. */
  readonly path: string;
  readonly scope: 'user' | 'repo' | 'system' | 'admin';
  readonly pluginId?: string;
  readonly enabled: boolean;
}

export interface Marketplace {
  readonly name: string;
  /** A folder, or a Git address. */
  readonly source: string;
  readonly isGit: boolean;
}

export type McpServerAddress =
  { readonly url: string } | { readonly command: string; readonly args: string[] };

export interface McpServer {
  readonly name: string;
  readonly enabled: boolean;
  /** The server is defined in the Codex home's config.toml, so Wheelhouse may edit it. */
  readonly isOwn: boolean;
  readonly pluginId?: string;
  /** Absent until Codex has tried to connect to the server. */
  readonly health?: McpHealth;
}

export type McpHealth =
  | { readonly state: 'ready'; readonly tools: readonly string[] }
  | { readonly state: 'signedOut' }
  | { readonly state: 'failed'; readonly error: string };

/** A skill or a marketplace that Codex could not read. */
export interface FileLoadError {
  readonly path: string;
  readonly message: string;
}

export interface InventoryList<T> {
  readonly items: readonly T[];
  readonly faults: readonly FileLoadError[];
}

export interface PluginInventory {
  /** Whether Codex's `plugins` feature is enabled. */
  readonly pluginsOn: boolean;
  /** The installed plugins. */
  readonly plugins: InventoryList<Plugin>;
  readonly skills: InventoryList<Skill & { readonly isRemovable: boolean }>;
  readonly servers: readonly McpServer[];
  /** The marketplaces that the user added. */
  readonly marketplaces: readonly Marketplace[];
}
