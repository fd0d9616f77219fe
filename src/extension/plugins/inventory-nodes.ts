import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../shared/format';
import type {
  FileLoadError,
  Marketplace,
  McpServer,
  Plugin,
  PluginInventory,
  Skill,
} from '../../shared/plugins';
import { redact } from '../../shared/redact';
import { icon } from '../ui/icons';
import { joinFacts, rowNode, type RowNode, type TreeRow } from '../ui/row-tree';

/** What a row's menu passes to its command. */
export type PluginsArgs =
  | { readonly kind: 'plugin'; readonly plugin: Plugin }
  | { readonly kind: 'skill'; readonly skill: Skill }
  | { readonly kind: 'server'; readonly server: McpServer }
  | { readonly kind: 'marketplace'; readonly marketplace: Marketplace }
  | { readonly kind: 'fault'; readonly fault: FileLoadError }
  | { readonly kind: 'other' };

type Node = RowNode<PluginsArgs>;

const SCOPES: Partial<Record<Skill['scope'], string>> = { repo: 'project', admin: 'from your administrator' };

export function inventoryNodes(inventory: PluginInventory): Node[] {
  const { pluginsOn, plugins, skills, servers, marketplaces } = inventory;
  const skillNodes = (builtIn: boolean): Node[] =>
    skills.items.filter(({ scope }) => (scope === 'system') === builtIn).map(skillNode);
  const builtIn = {
    id: 'builtIn',
    title: 'Built in',
    icon: icon('library'),
    children: () => skillNodes(true),
  };
  const browse = action('Browse plugins…', 'search', 'toolbox.browse');
  const addServer = action('Add a server…', 'add', 'toolbox.addServer');
  const addMarketplace = action('Add a marketplace…', 'add', 'toolbox.addMarketplace');
  const marketplaceNodes = marketplaces.length > 0 ? marketplaces.map(marketplaceNode) : [addMarketplace];
  return [
    group('plugins', 'Plugins', 'extensions', [
      ...plugins.items.map(pluginNode),
      ...plugins.faults.map(errorNode),
      ...(pluginsOn ? [] : [action('Turn plugins on', 'play', 'toolbox.turnOn')]),
      ...(pluginsOn && plugins.items.length === 0 ? [browse] : []),
    ]),
    group('skills', 'Skills', 'mortar-board', [
      ...skillNodes(false),
      ...skills.faults.map(errorNode),
      plain(builtIn),
    ]),
    group('servers', 'MCP Servers', 'mcp', servers.length > 0 ? servers.map(serverNode) : [addServer]),
    group('marketplaces', 'Marketplaces', 'briefcase', marketplaceNodes),
  ];
}

export function unavailableNode(cause: string): Node {
  const row = { id: 'unavailable', title: 'Not available', description: redact(cause) };
  return plain({ ...row, icon: icon('error', 'list.errorForeground'), opens: 'focusChat' });
}

function pluginNode(plugin: Plugin): Node {
  const { id, title, version, marketplace, enabled } = plugin;
  const args = { kind: 'plugin', plugin } as const;
  return rowNode<PluginsArgs>(args, {
    id: `plugin:${id}`,
    title,
    detail: plugin.description,
    description: joinFacts(!enabled && 'disabled', version, marketplace.name),
    icon: enabled ? icon('package') : disabledIcon(),
    context: contextValue(toggle(enabled), 'remove'),
  });
}

function skillNode(skill: PluginInventory['skills']['items'][number]): Node {
  const { name, description, path, scope, enabled, isRemovable } = skill;
  const args = { kind: 'skill', skill } as const;
  return rowNode<PluginsArgs>(args, {
    id: `skill:${path}`,
    title: name,
    detail: path,
    opens: 'toolbox.open',
    description: joinFacts(!enabled && 'disabled', SCOPES[scope], description),
    icon: enabled ? icon('book') : disabledIcon(),
    context: contextValue(toggle(enabled), isRemovable && 'remove'),
  });
}

function serverNode(server: McpServer): Node {
  const { name, enabled, isOwn, pluginId, health } = server;
  const status = serverStatus(server);
  const isSignedOut = health?.state === 'signedOut';
  const args = { kind: 'server', server } as const;
  return rowNode<PluginsArgs>(args, {
    ...status,
    id: `server:${name}`,
    title: name,
    description: joinFacts(status.description, pluginId && `from ${pluginId}`),
    context: contextValue(isOwn && toggle(enabled), isOwn && 'remove', isSignedOut && 'signIn'),
  });
}

function serverStatus(server: McpServer): Pick<TreeRow<PluginsArgs>, 'icon' | 'description' | 'detail'> {
  const { enabled, health } = server;
  if (!enabled) return { icon: disabledIcon(), description: 'disabled' };
  if (!health) return { icon: icon('loading~spin'), description: 'starting' };
  switch (health.state) {
    case 'ready':
      return {
        icon: icon('pass', 'testing.iconPassed'),
        description: count(health.tools.length, 'tool'),
        detail: health.tools.join(', '),
      };
    case 'signedOut':
      return { icon: icon('key', 'list.warningForeground'), description: 'needs a sign-in' };
    case 'failed':
      return { icon: icon('error', 'list.errorForeground'), description: redact(health.error) };
  }
}

function marketplaceNode(marketplace: Marketplace): Node {
  const { name, source, isGit } = marketplace;
  const args = { kind: 'marketplace', marketplace } as const;
  return rowNode<PluginsArgs>(args, {
    id: `marketplace:${name}`,
    title: name,
    description: redact(source),
    icon: icon(isGit ? 'repo' : 'folder'),
    context: contextValue('browse', 'remove', isGit && 'update'),
  });
}

function errorNode(fault: FileLoadError): Node {
  const { path, message } = fault;
  const row = { id: `fault:${path}`, title: basename(dirname(path)), description: message, detail: path };
  return rowNode<PluginsArgs>(
    { kind: 'fault', fault },
    { ...row, icon: icon('warning', 'list.warningForeground'), opens: 'toolbox.open' },
  );
}

function group(id: string, title: string, codicon: string, children: Node[]): Node {
  return plain({ id, title, icon: icon(codicon), context: id, isExpanded: true, children: () => children });
}

function action(title: string, codicon: string, opens: string): Node {
  return plain({ id: opens, title, icon: icon(codicon, 'textLink.foreground'), opens });
}

const plain = (row: TreeRow<PluginsArgs>): Node => rowNode<PluginsArgs>({ kind: 'other' }, row);
const toggle = (enabled: boolean): string => (enabled ? 'disable' : 'enable');
/** The menus in package.json look for these words. */
const contextValue = (...words: (string | false)[]): string => words.filter(Boolean).join(' ');
const disabledIcon = (): vscode.ThemeIcon => icon('circle-slash', 'disabledForeground');
