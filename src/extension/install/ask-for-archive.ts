import * as vscode from 'vscode';
import type { ImportFiles } from '../../services/codex/install';
import { archiveName, OFFICIAL_API, OFFICIAL_PAGE } from '../../services/codex/setup';
import { browseFile } from '../ui/dialogs';
import { openWebPage } from '../ui/open';

interface Step extends vscode.QuickPickItem {
  readonly link?: string;
  readonly withMetadata?: boolean;
}

/** Offers the download links, and asks for the archive and optionally its metadata. */
export async function askForArchive(): Promise<ImportFiles | undefined> {
  const step = await pickStep();
  const archive = step && (await pickFile(`Choose ${archiveName()}`));
  if (!archive) return undefined;
  if (!step.withMetadata) return { archive };
  const metadata = await pickFile('Choose the Release’s Metadata (JSON)');
  return metadata ? { archive, metadata } : undefined;
}

async function pickStep(): Promise<Step | undefined> {
  const kind = vscode.QuickPickItemKind.Separator;
  const archive = `${OFFICIAL_PAGE}/download/${archiveName()}`;
  const metadata = `${OFFICIAL_API}/latest`;
  const steps: Step[] = [
    { label: 'Install', kind },
    { label: '$(package) Choose the Archive…', detail: `${archiveName()}, as downloaded` },
    {
      label: '$(verified) Choose the Archive and Its Metadata…',
      detail: 'Also checks the archive’s size and SHA-256',
      withMetadata: true,
    },
    { label: 'Get the files on any machine', kind },
    { label: '$(link-external) Download the Archive', detail: archive, link: archive },
    {
      label: '$(link-external) Open the Metadata',
      description: 'save it as JSON',
      detail: metadata,
      link: metadata,
    },
    { label: '$(link-external) Open the Release’s Page', detail: OFFICIAL_PAGE, link: OFFICIAL_PAGE },
  ];
  // The picker stays open while the user is in the browser.
  const options = { title: 'Install Codex from a File', ignoreFocusOut: true };
  for (;;) {
    const step = await vscode.window.showQuickPick(steps, options);
    if (!step?.link) return step;
    await openWebPage(step.link);
  }
}

function pickFile(title: string): Promise<string | undefined> {
  return browseFile({ title, openLabel: 'Choose' });
}
