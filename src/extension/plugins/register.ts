import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Toolbox } from '../../services/codex/plugins/toolbox';
import { messageOf } from '../../shared/errors';
import type { EditorLog } from '../ui/log';
import { openLoginPage } from '../codex/sign-in';
import { onRows, registerCommands } from '../ui/commands';
import { workspaceFolders } from '../ui/current-editor';
import { confirm, inProgress } from '../ui/dialogs';
import { plainNotice } from '../ui/plain-text';
import { RowTree } from '../ui/row-tree';
import type { Runtime } from '../runtime/runtime';
import { addMarketplace, addServer, browse } from './adding';
import { toolboxNodes, unavailableNode, type Tool } from './nodes';

type Only<Kind> = Extract<Tool, { kind: Kind }>;

export function registerToolbox(runtime: Runtime, log: EditorLog): vscode.Disposable {
  const toolbox = (): Toolbox => runtime.services.toolbox;
  const tree = new RowTree<Tool>('wheelhouse.toolbox', async () => {
    try {
      return toolboxNodes(await toolbox().read(workspaceFolders()));
    } catch (error) {
      return [unavailableNode(messageOf(error))];
    }
  });

  const commands = {
    'toolbox.browse': (tool?: Tool) =>
      browse(toolbox(), tool?.kind === 'marketplace' ? tool.marketplace.name : undefined),
    'toolbox.addMarketplace': () => addMarketplace(toolbox()),
    'toolbox.addServer': () => addServer(toolbox()),
    'toolbox.refresh': () => toolbox().invalidate(),
    'toolbox.turnOn': () => toolbox().turnPluginsOn(),
  };
  const rowCommands = onRows({
    'toolbox.enable': (tool: Tool) => setEnabled(toolbox(), tool, true),
    'toolbox.disable': (tool: Tool) => setEnabled(toolbox(), tool, false),
    'toolbox.remove': (tool: Tool) => remove(toolbox(), tool),
    'toolbox.update': ({ marketplace: { name } }: Only<'marketplace'>) =>
      inProgress(`Updating ${name}`, () => toolbox().updateMarketplace(name)),
    'toolbox.signIn': ({ server }: Only<'server'>) => signIn(toolbox(), server.name),
    'toolbox.open': (tool: Only<'skill' | 'fault'>) =>
      vscode.window.showTextDocument(vscode.Uri.file((tool.kind === 'skill' ? tool.skill : tool.fault).path)),
  });

  return vscode.Disposable.from(
    tree,
    registerCommands({ ...commands, ...rowCommands }, log),
    runtime.whenLoaded(({ toolbox }) => toolbox.onChange(() => tree.refresh())),
    // Other windows and editors can change the plugins too. A hidden tree defers its refresh.
    tree.view.onDidChangeVisibility(({ visible }) => visible && tree.refresh()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => tree.refresh()),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      if (/\/(config\.toml|SKILL\.md)$/.test(uri.path)) runtime.loaded?.toolbox.invalidate();
    }),
  );
}

/** Codex cannot cancel an MCP sign-in, so Cancel only stops our wait for it. */
async function signIn(toolbox: Toolbox, name: string): Promise<void> {
  const title = plainNotice(`Finish signing in to ${name} in your browser…`);
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  await vscode.window.withProgress(options, (_progress, token) =>
    Promise.race([
      toolbox.signIn(name, openLoginPage),
      new Promise((resolve) => token.onCancellationRequested(resolve)),
    ]),
  );
}

async function setEnabled(toolbox: Toolbox, tool: Tool, enabled: boolean): Promise<void> {
  if (tool.kind === 'plugin') await toolbox.setPluginEnabled(tool.plugin.id, enabled);
  if (tool.kind === 'skill') await toolbox.setSkillEnabled(tool.skill.path, enabled);
  if (tool.kind === 'server') await toolbox.setServerEnabled(tool.server.name, enabled);
}

async function remove(toolbox: Toolbox, tool: Tool): Promise<void> {
  const agrees = (name: string, detail: string): Promise<boolean> =>
    confirm(`Remove ${name}?`, detail, 'Remove');
  if (tool.kind === 'plugin' && (await agrees(tool.plugin.title, 'Its skills and MCP servers go with it.')))
    await toolbox.uninstall(tool.plugin.id);
  if (tool.kind === 'skill' && (await agrees(tool.skill.name, `This deletes ${dirname(tool.skill.path)}.`)))
    await toolbox.removeSkill(tool.skill.path);
  if (
    tool.kind === 'server' &&
    (await agrees(tool.server.name, 'Its settings are taken out of config.toml.'))
  )
    await toolbox.removeServer(tool.server.name);
  if (tool.kind === 'marketplace' && (await agrees(tool.marketplace.name, 'Its plugins are uninstalled.')))
    await toolbox.removeMarketplace(tool.marketplace.name);
}
