// Made-up ChatGPT accounts with quota, on loopback.
//
//   const chatGpt = await startChatGpt(fixture);
//   const bob = await chatGpt.add(services.accounts, 'bob');
//   chatGpt.user('bob').remaining = 0;
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Accounts } from '../../src/services/codex/accounts/accounts';
import { writeCodexHome, type CodexHomeOptions } from './codex-home';
import { startAuth } from './scripted-auth';
import type { ModelRequest } from './scripted-model';

export type ScriptedChatGpt = Awaited<ReturnType<typeof startChatGpt>>;

interface User {
  /** Percent of the short window. Without it, asking for the quota fails. */
  remaining?: number;
  /** When that window resets, in seconds since the epoch. */
  resetsAt?: number;
  /** Awaited before the quota is returned. */
  beforeQuota?: () => unknown;
  /** How many pairs of tokens it has been given. */
  issued: number;
}

const RESETS_AT = Math.floor(Date.now() / 1000) + 3600;
const ROUTING = { workspace_backend_origin: 'NO_CONSTRAINT', account_routing_override: 'NO_CONSTRAINT' };
const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Rewrites the home's configuration, so that the scripted model takes a login. Codex needs `env` as well. */
export async function startChatGpt(
  { codexHome, model }: { codexHome: string; model: { url: string } },
  options?: CodexHomeOptions,
) {
  const auth = await startAuth();
  const users = new Map<string, User>();
  /** Every token that was handed out. */
  const tokens: string[] = [];
  let signingIn = '';

  function user(name: string): User {
    if (!users.has(name)) users.set(name, { remaining: 80, issued: 0 });
    return users.get(name)!;
  }

  function issue(name: string) {
    const serial = ++user(name).issued;
    const claims = { chatgpt_account_id: name, chatgpt_user_id: name, chatgpt_plan_type: 'plus' };
    const identity = { email: `${name}@example.com`, serial, 'https://api.openai.com/auth': claims };
    const token = `${part({ alg: 'none' })}.${part(identity)}.c2ln`;
    const refreshToken = `refresh-${name}-${serial}`;
    tokens.push(token, refreshToken);
    return { id_token: token, access_token: token, refresh_token: refreshToken };
  }

  Object.assign(auth.routes, {
    '/oauth/token': (_headers, body: string) => {
      const [, name, serial] = /refresh-(\w+)-(\d+)/.exec(body) ?? [];
      // A refresh token works once.
      return name && Number(serial) !== user(name).issued ? undefined : issue(name ?? signingIn);
    },
    '/backend-api/wham/accounts/check': () => ({
      accounts: [...users.keys()].map((id) => ({ id, ...ROUTING })),
    }),
    '/backend-api/wham/usage': async (headers) => {
      const { remaining, resetsAt = RESETS_AT, beforeQuota } = user(headers['chatgpt-account-id']);
      await beforeQuota?.();
      if (remaining === undefined) return undefined;
      const window = { limit_window_seconds: 18_000, reset_after_seconds: 3600, reset_at: resetsAt };
      const primary_window = { ...window, used_percent: 100 - remaining };
      return {
        plan_type: 'plus',
        rate_limit: { allowed: remaining > 0, limit_reached: remaining === 0, primary_window },
      };
    },
  });
  auth.enterDeviceCode();

  writeCodexHome(codexHome, model.url, { ...options, provider: 'requires_openai_auth = true' });
  const config = join(codexHome, 'config.toml');
  const backend = `chatgpt_base_url = "${auth.url}/backend-api/"`;
  writeFileSync(config, readFileSync(config, 'utf8').replace(/chatgpt_base_url.*/, backend));

  return {
    env: auth.env,
    routes: auth.routes,
    tokens,
    resetsAt: RESETS_AT * 1000,
    user,
    /** Whom the next sign-in with a device code is for. It succeeds at once. */
    expect: (name: string) => void (signingIn = name),
    /** Signs in as an additional account, and resolves with its id. */
    async add(accounts: Accounts, name: string, id?: string) {
      signingIn = name;
      const { done } = await accounts.signIn('deviceCode', id);
      return (await done)!.id;
    },
    /** Signs this user in as the default account of the Codex home. */
    logIn(name: string) {
      const login = { tokens: { ...issue(name), account_id: name }, last_refresh: new Date() };
      writeFileSync(join(codexHome, 'auth.json'), JSON.stringify({ auth_mode: 'chatgpt', ...login }));
    },
    close: auth.close,
  };
}

/** The made-up user who sent a request to the model, or else its key. */
export function senderOf({ headers }: ModelRequest): string | undefined {
  return (
    (headers['chatgpt-account-id'] as string | undefined) ?? headers.authorization?.replace('Bearer ', '')
  );
}
