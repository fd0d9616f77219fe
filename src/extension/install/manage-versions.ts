import * as vscode from 'vscode';
import { pruneResultText, versionLabels, type InstallStatus } from '../../services/codex/install';
import type { Services } from '../../services/create-services';
import { reportInstalled, runInstallTask, switchVersion } from './install-tasks';

interface ActionItem extends vscode.QuickPickItem {
  readonly run?: () => unknown;
}

/** Shows one picker with the installed versions and all the actions on them. */
export async function manageVersions(services: Services): Promise<void> {
  const status = await services.installer.status();
  const { record, override, damage } = status;
  const kind = vscode.QuickPickItemKind.Separator;
  const command = (name: string) => () => vscode.commands.executeCommand(`wheelhouse.${name}`);
  const choices: ActionItem[] = [
    { label: 'Switch to', kind },
    ...versionChoices(services, status),
    { label: '', kind },
    ...(record
      ? maintenanceChoices(services, record.active, record.pinned)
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
  const done = await runInstallTask(services, (job) => installer.update(job));
  if (done?.result) void reportInstalled(services, done.result);
  else if (done) void vscode.window.showInformationMessage('Codex is up to date.');
}

function versionChoices(services: Services, { versions, record }: InstallStatus): ActionItem[] {
  return versions.map(({ version, inUse }) => {
    const isActive = version === record?.active;
    const pinned = isActive && record.pinned;
    return {
      label: `$(${isActive ? 'check' : 'blank'}) ${version}`,
      description: versionLabels(version, inUse, record),
      run: () => switchVersion(services, (job) => services.installer.use(job, version, pinned)),
    };
  });
}

function maintenanceChoices(services: Services, active: string, pinned: boolean): ActionItem[] {
  const togglePin = async (): Promise<void> => {
    if (!(await runInstallTask(services, (job) => services.installer.use(job, active, !pinned)))) return;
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
  const done = await runInstallTask(services, (job) => services.installer.prune(job));
  if (done) void vscode.window.showInformationMessage(pruneResultText(done.result));
}
