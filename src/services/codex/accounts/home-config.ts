import { readFile } from 'node:fs/promises';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { decodeUtf8 } from '../../platform/files/text';
import { configFile } from '../setup';

const provider = z.looseObject({
  requires_openai_auth: z.boolean().optional(),
  env_key: z.string().optional(),
});

const schema = z.looseObject({
  model_provider: z.string().optional(),
  model_catalog_json: z.string().optional(),
  model_providers: z.record(z.string(), provider).default({}),
});

export type HomeConfig = z.infer<typeof schema>;

/** A missing or invalid file counts as empty. Codex reports the error itself when it starts. */
export function readHomeConfig(home: string): Promise<HomeConfig> {
  return readFile(configFile(home))
    .then((bytes) => schema.parse(parse(decodeUtf8(bytes))))
    .catch(() => ({ model_providers: {} }));
}

/** The provider for an OpenAI login: the configured one if it takes that login (a company gateway), else OpenAI. */
export function loginProvider({ model_provider: id, model_providers: providers }: HomeConfig): string {
  return id && providers[id]?.requires_openai_auth ? id : 'openai';
}
