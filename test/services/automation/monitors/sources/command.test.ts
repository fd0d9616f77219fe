import { execa } from 'execa';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { join } from 'node:path';
import { nextRestartDelay } from '../../../../../src/services/automation/monitors/sources/command-feed';
import { Spool, SPOOL_MAX_EVENTS } from '../../../../../src/services/automation/monitors/sources/spool';
import { tempDir } from '../../../../support/temp';
import { bodiesOf, contextIn, endWatches, follow } from './fixture';

const node = (code: string, ...args: string[]) => [process.execPath, '-e', code, ...args];
const STAY = 'setInterval(() => {}, 1000);';

/** A command with a child process, which keeps a connection open for as long as it lives. */
async function commandWithChild(childOptions: object, then: string) {
  const server = createServer().listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const child = `net.connect(${port}, '127.0.0.1', () => console.log('up')); process.on('SIGTERM', () => {})`;
  const code = `child_process.spawn(process.execPath, ['-e', process.argv[1]], ${JSON.stringify(childOptions)})
    .stdout.once('data', () => { console.log('ready'); ${then} })`;
  const childEnded = once(server, 'connection').then(([socket]: Socket[]) => once(socket!.resume(), 'close'));
  return { command: node(code, child), childEnded };
}

describe('the command source', () => {
  afterEach(endWatches);

  it('gives the filtered lines of both outputs, with no shell in between', async () => {
    const code = `console.log('skip\\nsay ' + process.argv[1]); console.error('say ' + process.cwd()); ${STAY}`;
    const context = contextIn();
    const watcher = await follow(
      { kind: 'command', command: node(code, '$HOME; *'), filter: '^say' },
      context,
    );
    await watcher.watch();
    assert.deepEqual(bodiesOf(await watcher.whenWoken(2)).sort(), ['say $HOME; *', `say ${context.folder}`]);
  });

  for (const encoding of ['utf-16le', 'utf-16be']) {
    it(`decodes ${encoding} that comes a byte at a time, before it filters`, async () => {
      const bytes = Buffer.from('\ufeffskip\r\n失敗 上\r\n失敗 2\n', 'utf16le');
      if (encoding === 'utf-16be') bytes.swap16();
      const code = `const left = [...Buffer.from(process.argv[1], 'hex')];
        setInterval(() => left.length && process.stdout.write(Buffer.of(left.shift())), 2)`;
      const command = node(code, bytes.toString('hex'));
      const watcher = await follow({ kind: 'command', command, encoding, filter: '^失敗' });
      await watcher.watch();
      assert.deepEqual(bodiesOf(await watcher.whenWoken(2)), ['失敗 上', '失敗 2']);
      assert.equal((await watcher.read()).fault, undefined);
    });
  }

  it('reports output in another encoding, though the filter lets none through', async () => {
    const command = node(`process.stdout.write(Buffer.from('8eb894730a', 'hex')); ${STAY}`);
    const watcher = await follow({ kind: 'command', command, filter: '失敗' });
    await watcher.watch();
    await watcher.until(async () => /not utf-8/.test((await watcher.read()).fault ?? ''));
  });

  it('starts it again after it ends, says why, and keeps its lines for the next watcher', async () => {
    const context = contextIn();
    const config = {
      kind: 'command',
      command: node(`process.stdout.write('last'); process.exitCode = 3`),
    } as const;
    const watcher = await follow(config, context);
    await watcher.watch();
    await watcher.until(() => watcher.failures.length >= 2);
    await endWatches();
    assert.match(watcher.failures[0]!, /exited with code 3\.\nThe command starts again in 0\.5 s/);
    assert.match(watcher.failures[1]!, /again in 1 s/);
    assert.deepEqual(await (await follow(config, context)).next(2), ['last', 'last']);
  });

  it('backs off up to a minute, and resets the delay after a long run', () => {
    assert.deepEqual(
      [nextRestartDelay(16_000, 5), nextRestartDelay(32_000, 5), nextRestartDelay(60_000, 60_000)],
      [32_000, 60_000, 500],
    );
  });

  it('explains a command line that was given as one word', async () => {
    const watcher = await follow({ kind: 'command', command: ['npm run watch'] });
    await watcher.watch();
    await watcher.until(() => watcher.failures.length > 0);
    assert.match(
      watcher.failures[0]!,
      /was not found; give the program and each argument as a separate item/,
    );
    assert.equal((await watcher.source.diagnose())[0]!.status, 'error');
  });

  it('makes a flood wait while the spool is full, and loses none of it', async () => {
    const total = SPOOL_MAX_EVENTS + 5000;
    const context = contextIn();
    const code = `for (let i = 0; i < ${total}; i++) console.log(String(i).padEnd(100)); ${STAY}`;
    const watcher = await follow({ kind: 'command', command: node(code) }, context);
    await watcher.watch();
    await watcher.until(
      () => new Spool(context.database, context.monitorId).pendingSize().events >= SPOOL_MAX_EVENTS,
    );
    const first = await watcher.events(total);
    assert.ok(first.length < total);
    await watcher.source.acknowledge!(first);
    const all = [...first, ...(await watcher.whenWoken(total - first.length))];
    assert.deepEqual(bodiesOf(all).map(Number), [...Array(total).keys()]);
  });

  it('ends all that the command started when the watch ends, even what left its group', async () => {
    const { command, childEnded } = await commandWithChild({ detached: true }, STAY);
    const watcher = await follow({ kind: 'command', command });
    await watcher.watch();
    await watcher.whenWoken();
    await endWatches();
    await childEnded;
    assert.deepEqual(watcher.failures, []);
  });

  it('ends all that the command started when the watching process is killed', async () => {
    const { command, childEnded } = await commandWithChild({}, STAY);
    const loader = ['--require=./scripts/before-tsx.cjs', '--import=tsx'];
    const args = [...loader, join(__dirname, 'command-watcher-process.ts'), tempDir(), ...command];
    const watcher = execa(process.execPath, args, { reject: false });
    await once(watcher.stdout, 'data');
    watcher.kill('SIGKILL');
    await childEnded;
    assert.equal((await watcher).stdout, 'ready');
  });
});
