import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../shared/format';
import { redact } from '../../shared/redact';
import type { FileFault, Inventory, Marketplace, McpServer, Plugin, Skill } from '../../shared/toolbox';
import { icon } from '../ui/icons';
import { treeNode, type Row, type TreeNode } from '../ui/row-tree';

/** What a row's menu passes to its command. */
export type Tool =
  | { readonly kind: 'plugin'; readonly plugin: Plugin }
  | { readonly kind: 'skill'; readonly skill: Skill }
  | { readonly kind: 'server'; readonly server: McpServer }
  | { readonly kind: 'marketplace'; readonly marketplace: Marketplace }
  | { readonly kind: 'fault'; readonly fault: FileFault }
  | { readonly kind: 'other' };

type Node = TreeNode<Tool>;

const SCOPES: Partial<Record<Skill['scope'], string>> = { repo: 'project', admin: 'from your administrator' };

export function toolboxNodes({ pluginsOn, plugins, skills, servers, marketplaces }: Inventory): Node[] {
  const skillNodes = (builtIn: boolean): Node[] =>
    skills.items.filter(({ scope }) => (scope === 'system') === builtIn).map(skillNode);
  const builtIn = {
    id: 'builtIn',
    title: 'Built in',
    icon: icon('library'),
    children: () => skillNodes(true),
  };
  return [
    group('plugins', 'Plugins', 'extensions', [
      ...plugins.items.map(pluginNode),
      ...plugins.faults.map(faultNode),
      ...(pluginsOn ? [] : [action('Turn plugins on', 'play', 'toolbox.turnOn')]),
      ...(pluginsOn && plugins.items.length === 0
        ? [action('Browse plugins…', 'search', 'toolbox.browse')]
        : []),
    ]),
    group('skills', 'Skills', 'mortar-board', [
      ...skillNodes(false),
      ...skills.faults.map(faultNode),
      other(builtIn),
    ]),
    group(
      'servers',
      'MCP Servers',
      'mcp',
      servers.length > 0 ? servers.map(serverNode) : [action('Add a server…', 'add', 'toolbox.addServer')],
    ),
    group(
      'marketplaces',
      'Marketplaces',
      'briefcase',
      marketplaces.length > 0
        ? marketplaces.map(marketplaceNode)
        : [action('Add a marketplace…', 'add', 'toolbox.addMarketplace')],
    ),
  ];
}

export function unavailableNode(cause: string): Node {
  const row = { id: 'unavailable', title: 'Not available', description: redact(cause) };
  return other({ ...row, icon: icon('error', 'list.errorForeground'), opens: 'focusChat' });
}

function pluginNode(plugin: Plugin): Node {
  const { id, title, version, marketplace, enabled } = plugin;
  return treeNode<Tool>(
    { kind: 'plugin', plugin },
    {
      id: `plugin:${id}`,
      title,
      detail: plugin.description,
      description: facts(!enabled && 'disabled', version, marketplace.name),
      icon: enabled ? icon('package') : disabledIcon(),
      context: abilities(toggle(enabled), 'remove'),
    },
  );
}

function skillNode(skill: Inventory['skills']['items'][number]): Node {
  const { name, description, path, scope, enabled, isRemovable } = skill;
  return treeNode<Tool>(
    { kind: 'skill', skill },
    {
      id: `skill:${path}`,
      title: name,
      detail: path,
      opens: 'toolbox.open',
      description: facts(!enabled && 'disabled', SCOPES[scope], description),
      icon: enabled ? icon('book') : disabledIcon(),
      context: abilities(toggle(enabled), isRemovable && 'remove'),
    },
  );
}

function serverNode(server: McpServer): Node {
  const { name, enabled, isOwn, pluginId, health } = server;
  const look = lookOf(server);
  return treeNode<Tool>(
    { kind: 'server', server },
    {
      ...look,
      id: `server:${name}`,
      title: name,
      description: facts(look.description, pluginId && `from ${pluginId}`),
      context: abilities(
        isOwn && toggle(enabled),
        isOwn && 'remove',
        health?.state === 'signedOut' && 'signIn',
      ),
    },
  );
}

function lookOf({ enabled, health }: McpServer): Pick<Row<Tool>, 'icon' | 'description' | 'detail'> {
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
  return treeNode<Tool>(
    { kind: 'marketplace', marketplace },
    {
      id: `marketplace:${name}`,
      title: name,
      description: redact(source),
      icon: icon(isGit ? 'repo' : 'folder'),
      context: abilities('browse', 'remove', isGit && 'update'),
    },
  );
}

function faultNode(fault: FileFault): Node {
  const { path, message } = fault;
  const row = { id: `fault:${path}`, title: basename(dirname(path)), description: message, detail: path };
  return treeNode<Tool>(
    { kind: 'fault', fault },
    { ...row, icon: icon('warning', 'list.warningForeground'), opens: 'toolbox.open' },
  );
}

function group(id: string, title: string, codicon: string, children: Node[]): Node {
  return other({ id, title, icon: icon(codicon), context: id, isExpanded: true, children: () => children });
}

function action(title: string, codicon: string, opens: string): Node {
  return other({ id: opens, title, icon: icon(codicon, 'textLink.foreground'), opens });
}

const other = (row: Row<Tool>): Node => treeNode<Tool>({ kind: 'other' }, row);
const toggle = (enabled: boolean): string => (enabled ? 'disable' : 'enable');
const facts = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
/** The menus in package.json look for these words. */
const abilities = (...words: (string | false)[]): string => words.filter(Boolean).join(' ');
const disabledIcon = (): vscode.ThemeIcon => icon('circle-slash', 'disabledForeground');
