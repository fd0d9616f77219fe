import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { decodeUtf8 } from '../../../platform/files/text';
import type { Connection } from '../rpc/connection';
import type { LaunchSpec } from '../server/launch-spec';
import { readCatalogEntries } from './model-catalog';

const PROMPT = z.string().default('');

/** Each model's base prompt, by model id. */
export type PromptCatalog = ReadonlyMap<string, string>;

export interface PromptConfig {
  /** The prompt that the configuration sets for every model. */
  readonly prompt?: string;
  readonly catalogFile?: string;
}

export async function readPromptConfig(connection: Connection, folder?: string): Promise<PromptConfig> {
  const { config } = await connection.request('config/read', { cwd: folder });
  const { model_instructions_file: file, model_catalog_json: catalogFile, instructions } = config;
  const prompt = typeof file === 'string' ? decodeUtf8(await readFile(file)) : instructions;
  return { prompt: prompt?.trim(), catalogFile: typeof catalogFile === 'string' ? catalogFile : undefined };
}

export async function readPromptCatalog(launch: LaunchSpec, catalogFile?: string): Promise<PromptCatalog> {
  const flags = catalogFile ? ['-c', `model_catalog_json=${JSON.stringify(catalogFile)}`] : [];
  const entries = await readCatalogEntries(launch, flags);
  return new Map(entries.map(({ slug, base_instructions }) => [slug, PROMPT.parse(base_instructions)]));
}
