import * as vscode from 'vscode';
import { pruneResultText, versionLabels, type InstallStatus } from '../../services/codex/install';
import type { Services } from '../../services/create-services';
import { inform, offerCommand } from '../ui/dialogs';
import { commandItem, separator, type PickItem } from '../ui/wizard';
import { reportInstalled, runInstallTask, switchVersion } from './install-tasks';

/** Shows one picker with the installed versions and all the actions on them. */
export async function manageVersions(services: Services): Promise<void> {
  const status = await services.installer.status();
  const { record, override, damage } = status;
  const choices: PickItem<unknown>[] = [
    separator('Switch to'),
    ...versionChoices(services, status),
    separator(),
    ...(record
      ? maintenanceChoices(services, record.active, record.pinned)
      : [commandItem('$(cloud-download) Download the Latest Version', 'installCodex')]),
    commandItem('$(package) Install from File…', 'installCodexFromFile'),
  ];
  const placeHolder = override ? `None of these is used while ${override.origin} names a program` : damage;
  const picked = await vscode.window.showQuickPick(choices, { title: 'Codex Versions', placeHolder });
  await picked?.choose();
}

export async function checkForUpdates(services: Services): Promise<void> {
  const { installer } = services;
  if (!installer.versions.readRecord()) {
    const message = 'Wheelhouse updates only a Codex that it has installed itself.';
    return void offerCommand(message, 'Download Codex', 'wheelhouse.installCodex');
  }
  const done = await runInstallTask(services, (job) => installer.update(job));
  if (done?.result) void reportInstalled(services, done.result);
  else if (done) void inform('Codex is up to date.');
}

function versionChoices(services: Services, { versions, record }: InstallStatus): PickItem<unknown>[] {
  return versions.map(({ version, inUse }) => {
    const isActive = version === record?.active;
    const pinned = isActive && record.pinned;
    return {
      label: `$(${isActive ? 'check' : 'blank'}) ${version}`,
      description: versionLabels(version, inUse, record),
      choose: () => switchVersion(services, (job) => services.installer.use(job, version, pinned)),
    };
  });
}

function maintenanceChoices(services: Services, active: string, pinned: boolean): PickItem<unknown>[] {
  const togglePin = async (): Promise<void> => {
    if (!(await runInstallTask(services, (job) => services.installer.use(job, active, !pinned)))) return;
    void inform(pinned ? 'Codex gets updates again.' : `Codex stays at ${active}.`);
  };
  return [
    ...(pinned ? [] : [{ label: '$(sync) Check for Updates', choose: () => checkForUpdates(services) }]),
    pinned
      ? { label: `$(pinned) Unpin ${active}`, description: 'get updates again', choose: togglePin }
      : { label: `$(pin) Pin ${active}`, description: 'get no updates', choose: togglePin },
    { label: '$(trash) Remove Unused Versions', choose: () => prune(services) },
  ];
}

async function prune(services: Services): Promise<void> {
  const done = await runInstallTask(services, (job) => services.installer.prune(job));
  if (done) void inform(pruneResultText(done.result));
}
