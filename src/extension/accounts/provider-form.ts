import { URL_PLACEHOLDER, type ProviderDraft, type ProviderPreset } from '../../services/codex/accounts';
import type { Services } from '../../services/create-services';
import type { Account, ModelProvider } from '../../shared/accounts';
import { formatNumber } from '../../shared/format';
import { fieldFactory, Wizard, type WizardField } from '../ui/wizard';
import { askAccountName, uniqueName } from './account-names';
import { chooseDefaultModel, chooseModels, typeModels } from './choose-models';
import { askForApiKey } from './credentials';
import { runConnectionTest } from './run-connection-test';

const NO_KEY = 'Leave it empty for none.';
const DEFAULT_CONTEXT_WINDOW = 128_000;

/** Adds or edits one provider. Its key stays in memory until Save. */
export class ProviderForm {
  private readonly ask: Wizard;
  private hasStoredKey = false;
  /** The result applies only to this exact draft object, so any edit invalidates it. */
  private lastTest?: { readonly draft: ProviderDraft; readonly works?: boolean };

  constructor(
    private readonly services: Pick<Services, 'accounts' | 'providers'>,
    private readonly title: string,
  ) {
    this.ask = new Wizard(title);
  }

  async add(preset?: ProviderPreset): Promise<Account | undefined> {
    const baseUrl = await this.askForAddress(preset?.baseUrl);
    if (baseUrl === undefined) return undefined;
    const key = preset?.asksForKey === false ? '' : await askForApiKey(this.title, NO_KEY);
    const name = uniqueName(this.services.accounts, preset?.name ?? new URL(baseUrl).host);
    const draft = { name, baseUrl, key, keyVariable: preset?.keyVariable, models: [] };
    // Escape skips the remaining questions, and the list then has what was entered so far.
    if (key === undefined) return this.review(draft);
    const models = await (preset?.modelsPrompt
      ? typeModels(this.title, [], preset.modelsPrompt)
      : chooseModels(this.title, this.services.providers.connection, draft));
    return this.review({ ...draft, models: models ?? [] });
  }

  async edit({ id, name }: Account, provider: ModelProvider): Promise<Account | undefined> {
    this.hasStoredKey = (await this.services.accounts.readKey(id)) !== undefined;
    return this.review({ ...provider, id, name });
  }

  private review(first: ProviderDraft): Promise<Account | undefined> {
    const save = (draft: ProviderDraft): Promise<Account> => this.services.accounts.saveProvider(draft);
    return this.ask.review(first, (draft) => this.fields(draft), save, first.id === undefined);
  }

  private fields(draft: ProviderDraft): WizardField<ProviderDraft>[] {
    const { id, name, baseUrl, key, keyVariable, models, contextWindow } = draft;
    const { title } = this;
    const { accounts, providers } = this.services;
    const works = this.lastTest?.draft === draft ? this.lastTest.works : undefined;
    const field = fieldFactory(draft);
    const test = async (): Promise<ProviderDraft> => {
      this.lastTest = { draft, works: await runConnectionTest(providers.connection, draft) };
      return draft;
    };
    const outcome = works === undefined ? 'Asks the default model for one word' : works ? 'Works' : 'Failed';
    const hasKey = key === undefined ? this.hasStoredKey : key !== '';
    const windowSize = contextWindow ? `${formatNumber(contextWindow)} tokens` : 'Not given';

    return [
      { icon: 'plug', name: 'Test Connection', value: outcome, change: test },
      field('name', { icon: 'tag', name: 'Name', value: name }, () =>
        askAccountName(accounts, title, name, id),
      ),
      field('baseUrl', { icon: 'link', name: 'Address', value: baseUrl }, () => this.askForAddress(baseUrl)),
      field('key', { icon: 'key', name: 'Key', value: hasKey ? 'Set' : 'None' }, () =>
        askForApiKey(title, NO_KEY),
      ),
      field('keyVariable', { icon: 'terminal', name: 'Key variable', value: keyVariable || 'None' }, () =>
        this.askForVariable(keyVariable),
      ),
      field('models', { icon: 'list-unordered', name: 'Models', value: models.join(', ') || 'None' }, () =>
        chooseModels(title, providers.connection, draft),
      ),
      field('models', { icon: 'star', name: 'Default model', value: models[0] ?? '' }, () =>
        chooseDefaultModel(title, models),
      ),
      field('contextWindow', { icon: 'dashboard', name: 'Context window', value: windowSize }, () =>
        this.askForContextWindow(contextWindow),
      ),
    ];
  }

  private askForAddress(value?: string): Promise<string | undefined> {
    return this.ask.text({
      prompt: 'The address of the API: what comes before /responses.',
      placeHolder: 'https://api.example.com/v1',
      value,
      validate(address) {
        if (address.includes(URL_PLACEHOLDER))
          return `Replace ${URL_PLACEHOLDER} with the name of your resource.`;
        const isValid = /^https?:\/\//i.test(address) && URL.canParse(address);
        return isValid ? undefined : 'Give an address that begins with https:// or http://.';
      },
    });
  }

  private askForVariable(value?: string): Promise<string | undefined> {
    return this.ask.text({
      prompt:
        'The environment variable that holds the key for the command line and the service. Empty for none.',
      value,
      // Require capitals: the name is stored in plain text, and many a pasted key would pass as a lower-case name.
      validate: (name) =>
        /^([A-Z_][A-Z\d_]*)?$/.test(name) ? undefined : 'Give the variable’s name in capitals, not the key.',
    });
  }

  private askForContextWindow(value = DEFAULT_CONTEXT_WINDOW): Promise<number | undefined> {
    return this.ask.wholeNumber('How many tokens the models can hold.', value, 1000, 100_000_000);
  }
}
