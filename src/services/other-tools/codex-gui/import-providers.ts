// Reads `providers/<id>.json`, in which Codex GUI keeps each provider with its key.
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors';
import type { Accounts, ProviderDraft } from '../../codex/accounts';
import { readJsonFile } from '../../platform/files/json-file';
import { InputError, isFileError, isInputError } from '../../platform/input-error';

const MAX_FILES = 1000;
/** Skips `*.field-modified-at.json`, in which Codex GUI records when each field of a provider changed. */
const PROVIDER_FILE = /^[^.].*(?<!\.field-modified-at)\.json$/i;

const text = z.string('must be text').trim();
const nonEmpty = text.min(1, 'must not be empty');
const isResponses = z
  .string('must be text')
  .transform((format) => format.replace(/[^a-z]/gi, '').toLowerCase())
  .pipe(z.enum(['openairesponses', 'openaichat'], 'must be openaiResponses or openaiChat'))
  .transform((format) => format === 'openairesponses');

const PROVIDER = z.object(
  {
    name: nonEmpty,
    baseUrl: nonEmpty,
    apiKey: text.nullable(),
    model: nonEmpty,
    models: z.array(text, 'must be a list of names').nullish(),
    apiFormat: isResponses,
    modelApiFormats: z.record(z.string(), isResponses, 'must name a format for each model').nullish(),
    contextWindow: z.int('must be a whole number').positive('must be above 0').nullish(),
  },
  'must be a provider',
);

export type ImportedProvider =
  /** `known`: a provider with the same name and URL already exists, and is left unchanged. */
  | { readonly name: string; readonly outcome: 'added' | 'known' }
  | { readonly name: string; readonly outcome: 'skipped'; readonly reason: string };

/** Accepts the `providers` folder or its parent. An invalid provider does not stop the others. */
export async function importGuiProviders(folder: string, accounts: Accounts): Promise<ImportedProvider[]> {
  const results: ImportedProvider[] = [];
  for (const file of await providerFiles(folder)) results.push(await importFile(file, accounts));
  return results;
}

async function importFile(file: string, accounts: Accounts): Promise<ImportedProvider> {
  let name = basename(file);
  try {
    const provider = (await readJsonFile(file)).read(PROVIDER);
    name = provider.name;
    const draft = toDraft(provider);
    if (isKnown(draft, accounts)) return { name, outcome: 'known' };
    await accounts.saveProvider(draft);
    return { name, outcome: 'added' };
  } catch (error) {
    if (!isInputError(error)) throw error;
    const reason = isFileError(error) ? `Line ${error.line}: ${error.fault}` : error.message;
    return { name, outcome: 'skipped', reason };
  }
}

function isKnown(draft: ProviderDraft, { state }: Accounts): boolean {
  const address = (url: string): string | undefined => URL.parse(url)?.href.replace(/\/+$/, '');
  return state.accounts.some(
    ({ name, provider }) =>
      provider && name === draft.name && address(provider.baseUrl) === address(draft.baseUrl),
  );
}

function toDraft(provider: z.infer<typeof PROVIDER>): ProviderDraft {
  const { name, apiKey, model, apiFormat, modelApiFormats, contextWindow } = provider;
  const models = [...new Set([model, ...(provider.models ?? [])])].filter(
    (id) => id !== '' && (modelApiFormats?.[id] ?? apiFormat),
  );
  if (models.length === 0)
    throw new InputError(
      'It is set to Chat Completions, and Codex needs the Responses API. If the server has that too, add it by hand.',
    );
  // Codex GUI appends `/v1` to a URL that has no path, so we do too.
  const baseUrl = provider.baseUrl.replace(/^(\w+:\/\/[^/?]+)\/*$/, '$1/v1');
  return { name, baseUrl, models, key: apiKey || undefined, contextWindow: contextWindow ?? undefined };
}

async function providerFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw new InputError(`The folder cannot be read: ${messageOf(error)}`);
  });
  if (names.includes('providers')) return providerFiles(join(folder, 'providers'));
  const files = names.filter((name) => PROVIDER_FILE.test(name)).sort();
  if (files.length === 0) throw new InputError(`There are no providers in ${folder}.`);
  if (files.length > MAX_FILES) throw new InputError(`${folder} has more than ${MAX_FILES} JSON files.`);
  return files.map((name) => join(folder, name));
}
