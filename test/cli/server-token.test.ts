import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { connectSocket } from '../../src/services/codex/protocol/server/socket';
import { banner, isRunning, ready, writeFiles } from '../support/codex-fixture';
import { poll } from '../support/poll';
import { tempDir } from '../support/temp';
import { createCli, printed, type Cli } from './fixture';

/** Another program on the port, which records the Authorization headers that it gets. */
async function listenAt(host: string, port: string) {
  const authorizations: unknown[] = [];
  const server = createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    response.writeHead(404).end();
  });
  await once(server.listen(Number(port), host), 'listening');
  return { authorizations, [Symbol.dispose]: () => void server.close() };
}

describe('a server of ours on a port', () => {
  let cli: Cli;
  let server: ReturnType<Cli['spawn']>;
  let [endpoint, port, token, listed] = ['', '', '', ''];
  const byName = () => `ws://localhost:${port}`;

  before(async () => {
    cli = await createCli();
    server = cli.spawn(['codex', 'serve', '--listen', 'ws://localhost:0']);
    [, endpoint = '', port = ''] = await printed(server.stdout, /^(ws:\/\/127\.0\.0\.1:([1-9]\d*))\n/);
    token = (await cli.exits(0, ['codex', 'token', endpoint])).stdout;
    listed = readdirSync(join(cli.dataFolder, 'servers'))[0]!;
  });
  after(async () => {
    server.kill();
    await server;
    await cli.close();
  });

  it('accepts only a client that has its token', async () => {
    await assert.rejects(connectSocket({ endpoint }), /needs a token/);
    await assert.rejects(connectSocket({ endpoint, token: 'wrong' }), /needs a token/);
    await (await connectSocket({ endpoint, token })).transport.close();
    assert.match((await cli.exits(1, ['codex', 'serve', '--listen', endpoint])).stderr, /already listens/);
  });

  it('keeps the token in a private file, and off its command line', function () {
    if (process.platform !== 'linux') this.skip();
    assert.equal(statSync(join(cli.dataFolder, 'servers', listed)).mode & 0o777, 0o600);
    assert.ok(!readFileSync(`/proc/${listed}/cmdline`, 'utf8').includes(token));
  });

  it('is reached by our own clients with no set-up', async () => {
    await cli.exits(0, ['loaded']);
    await cli.exits(0, ['--endpoint', `${byName()}/`, 'threads']);
    cli.settings.endpoint = byName();
    await ready(cli.open());
  });

  it('gives the terminal interface the token in a variable', async function () {
    if (process.platform === 'win32') this.skip();
    const bin = tempDir();
    const version = `[ "$1" = --version ] && exec "${cli.env.WHEELHOUSE_CODEX_PATH}" "$@"`;
    writeFiles(bin, { codex: `#!/bin/sh\n${version}\necho "$1 $2 $3"; printenv "$4"\n` }, 0o755);
    const env = { WHEELHOUSE_CODEX_PATH: join(bin, 'codex') };
    const { stdout } = await cli.exits(0, ['--endpoint', byName(), 'tui'], { env });
    assert.equal(stdout, `--remote ${endpoint} --remote-auth-token-env\n${token}`);
  });

  it('tells a client without the token that it needs one', async () => {
    const other = await createCli();
    assert.match((await other.exits(1, ['--endpoint', endpoint, 'threads'])).stderr, /needs a token/);
    await other.exits(1, ['codex', 'token', endpoint]);
    other.settings.endpoint = endpoint;
    assert.match(JSON.stringify(await banner(other.open(), 'server')), /needs a token/);
    await other.close();
  });

  it('never has its token sent to another address', async function () {
    if (process.platform !== 'linux') this.skip();
    using neighbour = await listenAt('127.0.0.2', port);
    await cli.exits(1, ['--endpoint', `ws://127.0.0.2:${port}`, 'threads']);
    assert.deepEqual(neighbour.authorizations, [undefined]);
  });

  it('never has its token sent to a program that takes the port later', async () => {
    const file = join(cli.dataFolder, 'servers', listed);
    const entry = readFileSync(file);
    server.kill();
    const { stderr } = await server;
    assert.match(String(stderr), /wheelhouse codex token ws:/);
    assert.ok(!String(stderr).includes(token));
    await poll('the server’s end', () => !isRunning(Number(listed)));
    // Restore the stale entry that a killed server would leave behind.
    writeFileSync(file, entry);
    using successor = await listenAt('127.0.0.1', port);
    await cli.exits(1, ['--endpoint', endpoint, 'threads']);
    assert.deepEqual(new Set(successor.authorizations), new Set([undefined]));
  });
});
