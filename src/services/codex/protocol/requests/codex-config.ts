import { RefusedError, type Connection } from '../rpc/connection';

export type CodexConfig =
  | { readonly loaded: true; readonly model?: string; readonly effort?: string; readonly tier?: string }
  | { readonly loaded: false; readonly error: string };

/** With a broken configuration Codex still starts, on its defaults, but refuses this request. */
export async function readConfig(connection: Connection): Promise<CodexConfig> {
  try {
    const { config } = await connection.request('config/read', {});
    return {
      loaded: true,
      model: config.model ?? undefined,
      effort: config.model_reasoning_effort ?? undefined,
      tier: config.service_tier ?? undefined,
    };
  } catch (error) {
    if (error instanceof RefusedError) return { loaded: false, error: error.message };
    throw error;
  }
}
