export interface ProviderPreset {
  readonly name: string;
  readonly description: string;
  /** May contain `URL_PLACEHOLDER`, which the user must replace. */
  readonly baseUrl: string;
  /** Whether the form asks for a key before anything else is tried. */
  readonly asksForKey: boolean;
  readonly keyVariable?: string;
  /** Asks the user to type the model names, for a server whose model list is of no use. */
  readonly modelsPrompt?: string;
}

export const URL_PLACEHOLDER = 'YOUR-RESOURCE';

export const PROVIDER_PRESETS: readonly ProviderPreset[] = [
  { name: 'Ollama', description: 'Local models', baseUrl: 'http://localhost:11434/v1', asksForKey: false },
  { name: 'LM Studio', description: 'Local models', baseUrl: 'http://localhost:1234/v1', asksForKey: false },
  {
    name: 'Azure OpenAI',
    description: 'Your deployments',
    baseUrl: `https://${URL_PLACEHOLDER}.openai.azure.com/openai/v1`,
    asksForKey: true,
    keyVariable: 'AZURE_OPENAI_API_KEY',
    modelsPrompt: 'Type the names of your deployments, with commas between them.',
  },
];
