import * as vscode from 'vscode';
import { parseServerAddress, serverNameFault } from '../../services/codex/plugins/server-address';
import type { Toolbox } from '../../services/codex/plugins/toolbox';
import { messageOf } from '../../shared/errors';
import { count } from '../../shared/format';
import type { Plugin, PluginContents } from '../../shared/toolbox';
import { workspaceFolders } from '../ui/current-editor';
import { confirm, inProgress, showFailure } from '../ui/dialogs';
import { openWebPage } from '../ui/opening';
import { plainLabel, plainNotice } from '../ui/plain-text';
import { faultOf, Questions, required } from '../ui/questions';
import { unquoted, withHome } from '../ui/typed-path';

/** Lists the plugins of all marketplaces, or of the one named `only`, and installs the one that the user picks. */
export async function browse(toolbox: Toolbox, only?: string): Promise<void> {
  const { items } = await inProgress('Reading the marketplaces', () => toolbox.offered(workspaceFolders()));
  const offers = items.filter(
    ({ available, marketplace }) => available && (only ?? marketplace.name) === marketplace.name,
  );
  const choices = offers.map((plugin) => ({
    label: `$(${plugin.installed ? 'check' : 'package'}) ${plainLabel(plugin.title)}`,
    description: plainLabel(
      [plugin.installed && 'installed', plugin.version, plugin.marketplace.name].filter(Boolean).join(' · '),
    ),
    detail: plainLabel(plugin.description),
    run: () => install(toolbox, plugin),
  }));
  const add = { label: '$(add) Add Marketplace…', alwaysShow: true, run: () => addMarketplace(toolbox) };
  const picked = await vscode.window.showQuickPick([...choices, add], {
    title: 'Browse Plugins',
    placeHolder: offers.length > 0 ? 'Choose a plugin to install' : 'No marketplace offers a plugin yet',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  await picked?.run();
}

export async function addMarketplace(toolbox: Toolbox): Promise<void> {
  const ask = new Questions('Add Marketplace');
  const source = await ask.text({
    prompt: 'A folder’s full path, a Git address, or owner/repository on GitHub',
    validate: required('Say where the marketplace is.'),
  });
  if (source === undefined) return;
  const place = withHome(unquoted(source));
  const name = await inProgress('Adding the marketplace', () => toolbox.addMarketplace(place)).catch(
    (cause: unknown) => {
      throw new Error(`${place} could not be added as a marketplace: ${messageOf(cause)}`, { cause });
    },
  );
  await browse(toolbox, name);
}

export async function addServer(toolbox: Toolbox): Promise<void> {
  const ask = new Questions('Add MCP Server');
  const address = await ask.text({
    prompt: 'The command that starts the server, or its web address',
    placeHolder: 'node /path/to/server.js, or https://example.com/mcp',
    validate: faultOf(parseServerAddress),
  });
  if (address === undefined) return;
  const { servers } = await toolbox.read([]);
  const name = await ask.text({
    prompt: 'A name for the server',
    validate: (text) => serverNameFault(text, servers),
  });
  if (name === undefined) return;
  await toolbox.addServer(name, address);
  await showView();
}

/** For a plugin that is already installed, this installs the marketplace's current version. */
async function install(toolbox: Toolbox, plugin: Plugin): Promise<void> {
  const verb = plugin.installed ? 'Reinstall' : 'Install';
  const detail = [plugin.description, describeContents(await toolbox.contentsOf(plugin))].join('\n\n').trim();
  if (!(await confirm(`${verb} ${plugin.title} from ${plugin.marketplace.name}?`, detail, verb))) return;
  const apps = await inProgress(`Installing ${plugin.title}`, () => toolbox.install(plugin));
  await showView();
  for (const { name, url } of apps)
    offerToConnect(`${plugin.title} needs you to connect ${name}.`, url).catch(showFailure);
}

async function offerToConnect(message: string, url: string | undefined): Promise<void> {
  const buttons = url ? ['Connect'] : [];
  const answer = await vscode.window.showInformationMessage(plainNotice(message), ...buttons);
  if (answer && url) await openWebPage(url);
}

/** Reveals the view that shows the result, since it starts out collapsed. */
function showView(): Thenable<unknown> {
  return vscode.commands.executeCommand('wheelhouse.toolbox.focus');
}

function describeContents({ skills, servers, apps, hooks }: PluginContents): string {
  const list = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${label}: ${names.join(', ')}`] : [];
  return [
    ...list('Skills', skills),
    ...list('MCP servers', servers),
    ...list('Apps', apps),
    ...(hooks > 0 ? [count(hooks, 'hook')] : []),
    '\nA plugin can run programs as you, outside Codex’s sandbox. Install only one that you trust.',
  ].join('\n');
}
