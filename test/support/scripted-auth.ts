// A stand-in for OpenAI's sign-in service and ChatGPT's account service, on loopback.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createLoopbackCertificate } from './loopback-certificate';
import { tempDir } from './temp';

export type ScriptedAuth = Awaited<ReturnType<typeof startAuth>>;

const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
const claims = { chatgpt_account_id: 'account-1', chatgpt_user_id: 'user-1', chatgpt_plan_type: 'plus' };
const identity = { email: 'ada@example.com', 'https://api.openai.com/auth': claims };
const token = `${part({ alg: 'none' })}.${part(identity)}.c2ln`;
const routing = { workspace_backend_origin: 'NO_CONSTRAINT', account_routing_override: 'NO_CONSTRAINT' };

/** HTTPS, because Codex reads a ChatGPT account over nothing else. */
export async function startAuth() {
  /** Bodies by path, or functions of a request's headers and body. Any other path is a 404, which for a device code means "not entered yet". */
  const routes: Record<string, object | undefined> = {
    '/api/accounts/deviceauth/usercode': {
      device_auth_id: 'device-1',
      user_code: 'ABCD-1234',
      interval: '1',
    },
    '/oauth/token': { id_token: token, access_token: token, refresh_token: 'refresh-1' },
    '/oauth/revoke': {},
    '/backend-api/wham/accounts/check': { accounts: [{ id: 'account-1', ...routing }] },
  };
  const { authority, cert, key } = createLoopbackCertificate();
  const server = createServer({ cert, key }, async (request, response) => {
    const route = routes[request.url!.split('?')[0]!];
    const body = typeof route === 'function' ? await route(request.headers, await text(request)) : route;
    response
      .writeHead(body ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(body ?? {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const authorityFile = join(tempDir(), 'authority.pem');
  writeFileSync(authorityFile, authority);

  return {
    url,
    token,
    routes,
    /** Sends Codex here. `chatgpt_base_url` must name this server too. */
    env: {
      CODEX_CA_CERTIFICATE: authorityFile,
      CODEX_APP_SERVER_LOGIN_ISSUER: url,
      CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/oauth/token`,
      CODEX_REVOKE_TOKEN_URL_OVERRIDE: `${url}/oauth/revoke`,
    },
    /** What the user does on the web page. */
    enterDeviceCode(): void {
      const grant = { authorization_code: 'code-1', code_challenge: 'challenge', code_verifier: 'verifier' };
      routes['/api/accounts/deviceauth/token'] = grant;
    },
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
