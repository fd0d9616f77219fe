import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { InstallStatus } from '../../services/codex/install/installer';
import { marksOf, prunedText } from '../../services/codex/install/wording';
import { announce, switchVersion, withProgress } from './tasks';

interface Choice extends vscode.QuickPickItem {
  readonly run?: () => unknown;
}

/** Shows one picker with the installed versions and all the actions on them. */
export async function manageVersions(services: Services): Promise<void> {
  const status = await services.installer.status();
  const { record, override, damage } = status;
  const kind = vscode.QuickPickItemKind.Separator;
  const command = (name: string) => () => vscode.commands.executeCommand(`wheelhouse.${name}`);
  const choices: Choice[] = [
    { label: 'Switch to', kind },
    ...versionChoices(services, status),
    { label: '', kind },
    ...(record
      ? upkeepChoices(services, record.active, record.pinned)
      : [{ label: '$(cloud-download) Download the Latest Version', run: command('installCodex') }]),
    { label: '$(package) Install from File…', run: command('installCodexFromFile') },
  ];
  const placeHolder = override ? `None of these is used while ${override.origin} names a program` : damage;
  const picked = await vscode.window.showQuickPick(choices, { title: 'Codex Versions', placeHolder });
  await picked?.run?.();
}

export async function checkForUpdates(services: Services): Promise<void> {
  const { installer } = services;
  if (!installer.versions.readRecord()) {
    const message = 'Wheelhouse updates only a Codex that it has installed itself.';
    const picked = vscode.window.showInformationMessage(message, 'Download Codex');
    return void picked.then((yes) => yes && vscode.commands.executeCommand('wheelhouse.installCodex'));
  }
  const done = await withProgress(services, (job) => installer.update(job));
  if (done?.result) void announce(services, done.result);
  else if (done) void vscode.window.showInformationMessage('Codex is up to date.');
}

function versionChoices(services: Services, { versions, record }: InstallStatus): Choice[] {
  return versions.map(({ version, inUse }) => {
    const isActive = version === record?.active;
    const pinned = isActive && record.pinned;
    return {
      label: `$(${isActive ? 'check' : 'blank'}) ${version}`,
      description: marksOf(version, inUse, record),
      run: () => switchVersion(services, (job) => services.installer.use(job, version, pinned)),
    };
  });
}

function upkeepChoices(services: Services, active: string, pinned: boolean): Choice[] {
  const togglePin = async (): Promise<void> => {
    if (!(await withProgress(services, (job) => services.installer.use(job, active, !pinned)))) return;
    void vscode.window.showInformationMessage(
      pinned ? 'Codex gets updates again.' : `Codex stays at ${active}.`,
    );
  };
  return [
    ...(pinned ? [] : [{ label: '$(sync) Check for Updates', run: () => checkForUpdates(services) }]),
    pinned
      ? { label: `$(pinned) Unpin ${active}`, description: 'get updates again', run: togglePin }
      : { label: `$(pin) Pin ${active}`, description: 'get no updates', run: togglePin },
    { label: '$(trash) Remove Unused Versions', run: () => prune(services) },
  ];
}

async function prune(services: Services): Promise<void> {
  const done = await withProgress(services, (job) => services.installer.prune(job));
  if (done) void vscode.window.showInformationMessage(prunedText(done.result));
}
