import * as z from 'zod';
import type { Connection } from './connection';

const CLAIM = 'https://api.openai.com/auth';
const claims = z.object({ [CLAIM]: z.object({ chatgpt_account_id: z.string() }) });

/** Short-lived, and never the token that renews it. */
export interface AccessToken {
  readonly accessToken: string;
  readonly chatgptAccountId: string;
}

/** From the Codex that keeps the login. Returns nothing when it is signed out. */
export async function readAccessToken(
  connection: Connection,
  renew: boolean,
): Promise<AccessToken | undefined> {
  const { authToken } = await connection.request('getAuthStatus', {
    includeToken: true,
    refreshToken: renew,
  });
  if (!authToken) return undefined;
  const payload = Buffer.from(authToken.split('.')[1] ?? '', 'base64url').toString();
  return {
    accessToken: authToken,
    chatgptAccountId: claims.parse(JSON.parse(payload))[CLAIM].chatgpt_account_id,
  };
}

/** Codex holds the token in memory, and asks for another when ChatGPT no longer accepts it. */
export async function loginWithToken(
  connection: Connection,
  token: AccessToken,
  renew: () => Promise<AccessToken>,
): Promise<void> {
  connection.handleRequests(({ method }) =>
    method === 'account/chatgptAuthTokens/refresh' ? renew() : undefined,
  );
  await connection.request('account/login/start', { type: 'chatgptAuthTokens', ...token });
}
