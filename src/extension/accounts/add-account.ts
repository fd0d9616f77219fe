import { PROVIDER_PRESETS, type Accounts } from '../../services/codex/accounts';
import type { Services } from '../../services/create-services';
import { DEFAULT_ACCOUNT, type Account } from '../../shared/accounts';
import { API_KEY } from '../codex/sign-in';
import { offerCommand } from '../ui/dialogs';
import { separator, Wizard } from '../ui/wizard';
import { requireAccount } from './account-item';
import { askAccountName, uniqueName } from './account-names';
import { askForApiKey, chatGptChoices } from './credentials';
import { importProviders } from './import-providers';
import { ProviderForm } from './provider-form';

const TITLE = 'Add Account';

export async function addAccount(services: Services): Promise<void> {
  const { accounts, codexGui } = services;
  const form = new ProviderForm(services, 'Add Provider');
  // While the default account is signed out, a ChatGPT sign-in goes to it instead of adding an account.
  const unusedId = requireAccount(accounts, DEFAULT_ACCOUNT).signedOut ? DEFAULT_ACCOUNT : undefined;
  const added = await new Wizard(TITLE).pick<Account>('What do you want to add?', [
    ...chatGptChoices(services, unusedId),
    { ...API_KEY, choose: () => addApiKey(accounts) },
    separator('Providers'),
    ...PROVIDER_PRESETS.map((preset) => ({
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
      choose: () => importProviders(codexGui).then(() => undefined),
    },
  ]);
  if (added) void offerCommand(`Added ${added.name}.`, 'Use It Now', 'wheelhouse.chooseAccount', added.id);
}

async function addApiKey(accounts: Accounts): Promise<Account | undefined> {
  const key = await askForApiKey(TITLE);
  if (key === undefined) return undefined;
  const name = await askAccountName(accounts, TITLE, uniqueName(accounts, 'OpenAI API key'));
  return name === undefined ? undefined : accounts.saveApiKey({ name, key });
}
