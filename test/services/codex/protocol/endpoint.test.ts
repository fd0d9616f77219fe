import fc from 'fast-check';
import assert from 'node:assert/strict';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEndpoint } from '../../../../src/services/codex/protocol/server/endpoint';
import type { Codex } from '../../../../src/services/codex/setup/create-codex';
import { createFixture, isRunning, type CodexFixture } from '../../../support/codex-fixture';
import { poll } from '../../../support/poll';
import { tempDir } from '../../../support/temp';

describe('a server at an endpoint', () => {
  let fixture: CodexFixture;
  let listener: ChildProcess | undefined;

  beforeEach(async () => {
    fixture = await createFixture();
    fixture.configure();
  });
  afterEach(async () => {
    if (listener?.kill('SIGKILL')) await once(listener, 'exit');
    await fixture.close();
  });

  /** Returns a function that gives what the server has printed so far. */
  function listen(address: string): () => string {
    let printed = '';
    const env = { ...fixture.env, CODEX_HOME: fixture.codexHome };
    listener = spawn(fixture.env.WHEELHOUSE_CODEX_PATH!, ['app-server', '--listen', address], { env });
    listener.stderr!.on('data', (chunk) => (printed += chunk));
    return () => printed;
  }

  function listenOnLoopback(): Promise<string> {
    const printed = listen('ws://127.0.0.1:0');
    return poll('the port', () => /ws:\/\/127\.0\.0\.1:\d+(?=\D)/.exec(printed())?.[0]);
  }

  function attach(endpoint: string): Codex {
    fixture.settings.endpoint = endpoint;
    return fixture.open();
  }

  async function modelOf({ server }: Codex): Promise<string | null> {
    const connection = await server.connection();
    return (await connection.request('config/read', {})).config.model;
  }

  it('talks to a server on a loopback port, and leaves it running', async () => {
    const codex = attach(await listenOnLoopback());
    assert.equal(await modelOf(codex), 'gpt-5.5');
    await codex.server.reconnect();
    assert.equal(await modelOf(codex), 'gpt-5.5');
    await codex.dispose();
    assert.equal(isRunning(listener!.pid!), true);
  });

  it('says so when the server at an endpoint is gone', async () => {
    const endpoint = await listenOnLoopback();
    const codex = attach(endpoint);
    const { closed } = await codex.server.connection();
    listener!.kill('SIGKILL');
    await Promise.all([closed, once(listener!, 'exit')]);
    await assert.rejects(modelOf(codex), {
      message: `No Codex app-server accepts connections at ${endpoint}.`,
    });
  });

  it('talks to a server on a Unix socket', async function () {
    // On Windows, Node takes a socket's path for the name of a pipe.
    if (process.platform === 'win32') this.skip();
    const path = join(tempDir(), 'codex.sock');
    listen(`unix://${path}`);
    await poll('the socket', () => existsSync(path));
    assert.equal(await modelOf(attach(`unix://${path}`)), 'gpt-5.5');
  });
});

describe('parseEndpoint', () => {
  it('takes every spelling of loopback', () => {
    for (const host of ['127.0.0.1', '127.8.9.10', 'localhost', '[::1]']) {
      assert.deepEqual(parseEndpoint(`ws://${host}:4500`), { url: `ws://${host}:4500/` });
    }
  });

  it('refuses other hosts, also those that look like loopback', () => {
    for (const host of ['example.com', '127.0.0.1.example.com', 'localhost@example.com', '0.0.0.0', '[::]']) {
      assert.throws(() => parseEndpoint(`ws://${host}:4500`), /is not on this machine/);
    }
    const elsewhere = fc.ipV4().filter((address) => !address.startsWith('127.'));
    const property = fc.property(elsewhere, (host) => assert.throws(() => parseEndpoint(`ws://${host}:1`)));
    fc.assert(property, { seed: 1 });
  });

  it('names the forms that it knows', () => {
    assert.throws(
      () => parseEndpoint('http://127.0.0.1:1'),
      /must be ws:\/\/127.0.0.1:PORT or unix:\/\/PATH/,
    );
    assert.throws(() => parseEndpoint('unix://codex.sock'), /needs the socket's full path/);
  });
});
