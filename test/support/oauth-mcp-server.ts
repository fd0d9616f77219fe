import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const TOKEN = 'granted';

/** An MCP server on loopback that wants an OAuth sign-in. Its sign-in page agrees at once. */
export async function startOAuthMcpServer() {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, origin);
    const body = await text(request);
    const json = (value: object) =>
      void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value));

    if (pathname.startsWith('/.well-known/oauth-protected-resource'))
      return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
    if (pathname.startsWith('/.well-known/oauth-authorization-server'))
      return json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      });
    if (pathname === '/register') return json({ ...JSON.parse(body), client_id: 'codex' });
    if (pathname === '/token') return json({ access_token: TOKEN, token_type: 'Bearer', expires_in: 3600 });
    if (pathname === '/authorize') {
      const back = new URL(searchParams.get('redirect_uri')!);
      back.searchParams.set('code', 'yes');
      back.searchParams.set('state', searchParams.get('state')!);
      return void response.writeHead(302, { location: back.href }).end();
    }
    if (pathname !== '/mcp') return void response.writeHead(404).end();
    if (request.headers.authorization !== `Bearer ${TOKEN}`) {
      const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`;
      return void response.writeHead(401, { 'www-authenticate': challenge }).end();
    }
    if (request.method !== 'POST') return void response.writeHead(405).end();

    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return void response.writeHead(202).end();
    const serverInfo = { name: 'vault', version: '1.0.0' };
    const result =
      method === 'initialize'
        ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo }
        : { tools: [{ name: 'unlock', inputSchema: { type: 'object' } }] };
    json({ jsonrpc: '2.0', id, result });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url: `${origin}/mcp`,
    close(): void {
      server.closeAllConnections();
      server.close();
    },
  };
}
