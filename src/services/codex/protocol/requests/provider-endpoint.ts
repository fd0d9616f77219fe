import * as z from 'zod';
import type { Connection } from '../rpc/connection';
import { hideKeyInFailures } from './provider-words';

const TEXTS = z.record(z.string(), z.string()).nullish();
const DEFINITION = z.object({
  base_url: z.url(),
  env_key: z.string().nullish(),
  experimental_bearer_token: z.string().nullish(),
  query_params: TEXTS,
  http_headers: TEXTS,
  env_http_headers: TEXTS,
  requires_openai_auth: z.boolean().nullish(),
  auth: z.unknown().optional(),
  aws: z.unknown().optional(),
  gateway_oauth: z.unknown().optional(),
  credential_file: z.unknown().optional(),
});
const DEFINITIONS = z.record(z.string(), z.unknown());

/** Where a Codex process sends its model requests. */
export interface ProviderEndpoint {
  /** The host and port, or the name of a provider that is built into Codex. */
  readonly name: string;
  /** Absent for a built-in provider. */
  readonly url?: URL;
  /** Absent unless they are all that Codex sends, which is not so where it signs in by itself. */
  readonly headers?: Readonly<Record<string, string>>;
}

export async function readProviderEndpoint(connection: Connection): Promise<ProviderEndpoint> {
  const { config } = await connection.request('config/read', {});
  const id = config.model_provider ?? 'openai';
  const provider = DEFINITION.safeParse(DEFINITIONS.safeParse(config.model_providers).data?.[id]).data;
  if (!provider) {
    const gateway = z.url().safeParse(config.openai_base_url).data;
    return { name: id !== 'openai' ? id : gateway ? new URL(gateway).host : 'OpenAI' };
  }
  const url = new URL(provider.base_url);
  url.pathname = url.pathname.replace(/\/?$/, '/responses');
  for (const [name, value] of Object.entries(provider.query_params ?? {})) url.searchParams.set(name, value);
  const env = connection.env ?? {};
  const key =
    connection.threadConfig?.[`model_providers.${id}.experimental_bearer_token`] ??
    (provider.env_key ? env[provider.env_key] : provider.experimental_bearer_token);
  const headers = { ...provider.http_headers };
  for (const [name, variable] of Object.entries(provider.env_http_headers ?? {}))
    if (env[variable]) headers[name] = env[variable];
  if (key) headers.authorization = `Bearer ${key}`;
  for (const [name, value] of [...Object.entries(headers), ...url.searchParams])
    if (/key|auth|token|secret|password|^(code|sig)$/i.test(name))
      hideKeyInFailures(value.replace(/^Bearer /, ''));
  const { requires_openai_auth: hasLogin, auth, aws, gateway_oauth: oauth, credential_file: file } = provider;
  return {
    name: url.host,
    url,
    headers: [hasLogin, auth, aws, oauth, file].some(Boolean) ? undefined : headers,
  };
}
