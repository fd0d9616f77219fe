import { readFile } from 'node:fs/promises';
import type { ModelProvider } from '../../../../shared/accounts';
import { messageOf } from '../../../../shared/errors';
import { replaceFile } from '../../../platform/files/atomic-write';
import { decodeUtf8 } from '../../../platform/files/text';
import type { Connection } from '../rpc/connection';
import type { LaunchSpec } from '../server/launch-spec';
import { CATALOG, readCatalogEntries, type CatalogEntry } from './model-catalog';

/** A thread's provider id is fixed, but not its definition. All providers share one id, so a switch needs no fork. */
const ID = 'wheelhouse';
const TABLE = `model_providers.${ID}`;
const DEFAULT_CONTEXT_WINDOW = 128_000;
const EFFORTS = ['low', 'medium', 'high'];

/** The configuration of a process whose threads use this provider. The key is not in it. */
export function providerOverrides(provider: ModelProvider, catalogFile: string): LaunchSpec['overrides'] {
  const { origin, pathname, searchParams } = new URL(provider.baseUrl);
  const query = [...searchParams].map(([name, value]) => [`${TABLE}.query_params.${name}`, value] as const);
  return {
    model_provider: ID,
    model: provider.models[0] ?? '',
    model_catalog_json: catalogFile,
    // Web search runs on OpenAI's side, and other servers refuse a request that asks for it.
    web_search: 'disabled',
    // Codex treats a provider named "OpenAI" as its own, so we do not pass on the user's name for it.
    [`${TABLE}.name`]: 'Custom provider',
    [`${TABLE}.base_url`]: origin + pathname,
    ...Object.fromEntries(query),
  };
}

/** The key is sent in each thread's configuration, so it appears in no file, argument or environment. */
export function useProviderKey(connection: Connection, key: string): void {
  connection.threadConfig = { [`${TABLE}.experimental_bearer_token`]: key };
}

/** Writes a catalog of the provider's models: one without an entry gets no patch tool. The user's entries win. */
export async function writeModelCatalog(
  file: string,
  provider: ModelProvider,
  launch: LaunchSpec,
  userFile?: string,
): Promise<void> {
  const [bundled, custom] = await Promise.all([
    readCatalogEntries(launch, ['--bundled']),
    userFile ? readCustom(userFile) : [],
  ]);
  const listed = provider.models.map((slug, priority) => ({
    ...(custom.find((entry) => entry.slug === slug) ?? entryFor(slug, provider, bundled)),
    priority,
    visibility: 'list',
    supported_in_api: true,
  }));
  const others = custom.filter(({ slug }) => !provider.models.includes(slug));
  const models = [...listed, ...others.map((entry) => ({ ...entry, visibility: 'hide' }))];
  // Replace atomically: another window's Codex may be reading the file.
  replaceFile(file, JSON.stringify({ models }));
}

function entryFor(slug: string, provider: ModelProvider, bundled: readonly CatalogEntry[]): CatalogEntry {
  const { contextWindow } = provider;
  const portable = { use_responses_lite: false, apply_patch_tool_type: 'freeform', upgrade: null };
  const window = (tokens: number): object => ({ context_window: tokens, max_context_window: tokens });
  const known = bundled.find((entry) => entry.slug === slug);
  if (known) return { ...known, ...portable, ...(contextWindow && window(contextWindow)) };
  return {
    // Copy a model whose instructions describe plain tools. Newer models get one tool that runs JavaScript.
    ...(bundled.find((entry) => !entry.tool_mode) ?? bundled[0]),
    ...portable,
    ...window(contextWindow ?? DEFAULT_CONTEXT_WINDOW),
    slug,
    display_name: slug,
    description: '',
    tool_mode: null,
    availability_nux: null,
    default_reasoning_level: null,
    support_verbosity: false,
    supports_search_tool: false,
    supported_reasoning_levels: EFFORTS.map((effort) => ({ effort, description: '' })),
    supports_image_detail_original: false,
    additional_speed_tiers: [],
    service_tiers: [],
  };
}

async function readCustom(file: string): Promise<CatalogEntry[]> {
  try {
    return CATALOG.parse(JSON.parse(decodeUtf8(await readFile(file)))).models;
  } catch (cause) {
    throw new Error(`The model_catalog_json at ${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
}
