import * as vscode from 'vscode';
import type { Accounts } from '../../services/codex/accounts/api';
import { PRESETS } from '../../services/codex/accounts/presets';
import type { Services } from '../../services/create-services';
import { DEFAULT_ACCOUNT, type Account } from '../../shared/accounts';
import { API_KEY } from '../codex/sign-in';
import { plainNotice } from '../ui/plain-text';
import { Questions, separator } from '../ui/questions';
import { accountWithId } from './account-item';
import { askForKey, chatGptChoices } from './credentials';
import { importProviders } from './import';
import { askForName, freeName } from './names';
import { ProviderForm } from './provider-form';

const TITLE = 'Add Account';

export async function addAccount(services: Services): Promise<void> {
  const { accounts, providers } = services;
  const form = new ProviderForm(services, 'Add Provider');
  // While the default account is signed out, a ChatGPT sign-in goes to it instead of adding an account.
  const vacantId = accountWithId(accounts, DEFAULT_ACCOUNT).signedOut ? DEFAULT_ACCOUNT : undefined;
  const added = await new Questions(TITLE).pick<Account>('What do you want to add?', [
    ...chatGptChoices(services, vacantId),
    { ...API_KEY, choose: () => addApiKey(accounts) },
    separator('Providers'),
    ...PRESETS.map((preset) => ({
      label: `$(server) ${preset.name}`,
      description: preset.description,
      choose: () => form.add(preset),
    })),
    {
      label: '$(server) Another Provider',
      description: 'Any server with the Responses API',
      choose: () => form.add(),
    },
    separator(),
    {
      label: '$(desktop-download) Import Providers from Codex GUI…',
      choose: () => importProviders(providers.importer).then(() => undefined),
    },
  ]);
  if (added) void offerToUse(added);
}

async function addApiKey(accounts: Accounts): Promise<Account | undefined> {
  const key = await askForKey(TITLE);
  if (key === undefined) return undefined;
  const name = await askForName(accounts, TITLE, freeName(accounts, 'OpenAI API key'));
  return name === undefined ? undefined : accounts.saveApiKey({ name, key });
}

async function offerToUse({ id, name }: Account): Promise<void> {
  if (await vscode.window.showInformationMessage(plainNotice(`Added ${name}.`), 'Use It Now'))
    await vscode.commands.executeCommand('wheelhouse.chooseAccount', id);
}
