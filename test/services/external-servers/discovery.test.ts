import fc from 'fast-check';
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  chooseThread,
  dedupeThreads,
  NoThreadError,
} from '../../../src/services/external-servers/choose-thread';
import {
  discoverServers,
  resolveEndpoint,
  usableCandidates,
} from '../../../src/services/external-servers/discovery';
import { parseServerCandidates, readProcessList } from '../../../src/services/external-servers/process-list';
import { tempDir } from '../../support/temp';

const found = (list: string) =>
  usableCandidates(parseServerCandidates(list)).map(({ source, endpoint }) => `${source} ${endpoint}`);

describe('reading a process list', () => {
  it('finds servers, their terminals and agmsg’s bridges', () => {
    const list = [
      '/usr/bin/codex app-server --listen ws://127.0.0.1:4500 -c a=b',
      'codex --remote=unix:///run/me/a.sock resume --last',
      'node /skills/codex-bridge.js --app-server ws://localhost:4600 --thread t',
      '/Applications/Codex.app/codex app-server --listen unix:///Users/me/My Files/b.sock --enable x',
      '"C:\\Program Files\\Codex\\CODEX.EXE" --remote "ws://[::1]:4700"',
    ];
    assert.deepEqual(found(list.join('\r\n')), [
      'codex-app-server-process ws://127.0.0.1:4500',
      'codex-cli-remote unix:///run/me/a.sock',
      'agmsg-codex-bridge ws://localhost:4600',
      'codex-app-server-process unix:///Users/me/My Files/b.sock',
      'codex-cli-remote ws://[::1]:4700',
    ]);
  });

  it('skips other programs, other machines and unusable addresses', () => {
    const addresses = ['stdio://', 'unix://', 'unix://a.sock', 'ws://127.0.0.1:0', 'ws://0.0.0.0:1', 'off'];
    const list = [
      ...addresses.map((address) => `codex app-server --listen ${address}`),
      'codex --remote wss://example.com:443',
      'codex --remote-auth-token-env ws://127.0.0.1:1',
      'chat --remote ws://127.0.0.1:1',
      '/home/me/codex/web --listen ws://127.0.0.1:1',
    ];
    assert.deepEqual(found(list.join('\n')), []);
  });

  it('includes this process, unless the scan is off', async function () {
    if (process.platform === 'win32') this.skip();
    assert.match(await readProcessList({}), /mocha/);
    assert.equal(await readProcessList({ WHEELHOUSE_PROCESS_LIST: 'OFF' }), '');
  });

  it('never returns a host on another machine', () => {
    const host = fc.oneof(fc.domain(), fc.ipV4()).filter((name) => !name.startsWith('127.'));
    const property = fc.property(host, (name) => found(`codex --remote ws://${name}:4500`).length === 0);
    fc.assert(property, { seed: 1 });
  });
});

describe('discovery', () => {
  const userHome = tempDir();
  const optionsWith = (env: NodeJS.ProcessEnv) => ({
    env: { WHEELHOUSE_PROCESS_LIST: 'off', ...env },
    userHome,
    listFolder: join(userHome, 'servers'),
  });

  it('lists each server once, variables first, from the process list that it is given', async () => {
    const list = join(userHome, 'processes.txt');
    writeFileSync(list, '\uFEFFcodex --remote ws://127.0.0.1:1\r\ncodex --remote ws://127.0.0.1:2\r\n');
    assert.deepEqual(
      await discoverServers(
        optionsWith({ WHEELHOUSE_PROCESS_LIST: list, CDXM_ENDPOINT: 'ws://127.0.0.1:2 ' }),
      ),
      [
        { source: 'CDXM_ENDPOINT', endpoint: 'ws://127.0.0.1:2' },
        { source: 'codex-cli-remote', endpoint: 'ws://127.0.0.1:1' },
      ],
    );
  });

  it('names the variable that is wrong', async () => {
    await assert.rejects(
      discoverServers(optionsWith({ CODEX_MONITOR_ENDPOINT: '4500' })),
      /Correct CODEX_MONITOR_ENDPOINT/,
    );
    const missing = join(userHome, 'none');
    await assert.rejects(
      discoverServers(optionsWith({ WHEELHOUSE_PROCESS_LIST: missing })),
      /must be “off” or a file/,
    );
  });

  it('rejects an endpoint on another machine', () => {
    assert.throws(
      () => resolveEndpoint({ endpoint: 'ws://example.com:1' }, userHome),
      /is not on this machine/,
    );
  });
});

describe('choosing a thread', () => {
  const query = { server: 'auto', folder: '/project' } as const;
  const thread = (threadId: string, live: boolean, endpoint = 'managed') => ({
    ...{ threadId, live, endpoint },
    ...{ title: `About ${threadId}`, folder: '/project', source: 'test' },
  });
  const chooseAmong = (...threads: ReturnType<typeof thread>[]) =>
    chooseThread({ threads: dedupeThreads(threads), failures: ['Down.'] }, query);

  it('prefers the one live thread, and counts a thread once', () => {
    const live = thread('a', true, 'unix:///a');
    assert.equal(
      chooseAmong(thread('a', false), thread('b', false), live, thread('a', true, 'unix:///link')),
      live,
    );
    assert.equal(chooseAmong(thread('b', false)).threadId, 'b');
  });

  it('lists the candidates when several match, and the failures when none does', () => {
    assert.throws(
      () => chooseAmong(thread('a', false), thread('b', false)),
      /a {2}managed {2}About a\n {2}b {2}managed/,
    );
    assert.throws(
      chooseAmong,
      (error) => error instanceof NoThreadError && error.message.endsWith('\nDown.'),
    );
  });
});
