// @windows
import assert from 'node:assert/strict';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../../../support/codex-fixture';
import { needs } from '../../../support/needs';
import { poll } from '../../../support/poll';
import { js, projectWith, sh, verify, verifyOne } from './fixture';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');
const logsItsId = (id: string, more?: object) => ({
  id,
  ...js(`fs.appendFileSync('order', '${id}\\n')`, more),
});
const prints = (...words: string[]) => ({
  command: [process.execPath, '-e', 'process.stdout.write(process.argv.slice(1).join("|"))', ...words],
});

describe('running checks', () => {
  it('runs all of them, one at a time and in order, also after a failure', async () => {
    const events: string[] = [];
    await verify(projectWith(), [{ id: 'a', ...js('process.exit(7)') }, logsItsId('b')], {
      onStart: ({ id }) => events.push(id),
      onResult: ({ status, summary }) => events.push(`${status}, ${summary}`),
    });
    assert.deepEqual(events, ['a', 'fail, exit code 7', 'b', 'pass, exit code 0']);
  });

  it('starts again if the sandbox lost a folder that it was to hide, but not for ever', async () => {
    const refusal = `echo >> tries; echo "bwrap: Can't mkdir /gone: Read-only file system"; exit 1`;
    const root = projectWith();
    const passed = await verifyOne(root, sh(`[ -e tries ] || { ${refusal}; }; echo Started`));
    assert.deepEqual([passed.status, read(passed.logPath)], ['pass', 'Started\n']);
    const failed = await verifyOne(root, sh(refusal));
    assert.deepEqual([failed.status, read(root, 'tries').length], ['fail', 6]);
    assert.equal(read(failed.logPath), "bwrap: Can't mkdir /gone: Read-only file system\n");
    await verifyOne(root, sh(`echo A test ran; ${refusal}`));
    assert.equal(read(root, 'tries').length, 7);
  });

  it('runs a group at once, and what follows after it', async () => {
    // Each end of a named pipe waits for the other.
    const group = { parallel_group: 'both', timeout_sec: 20 };
    const root = projectWith();
    const results = await verify(root, [
      { id: 'pipe', command: ['mkfifo', 'pipe'] },
      { id: 'reader', ...sh('cat pipe >> order', group) },
      logsItsId('later'),
      { id: 'writer', ...sh('echo together > pipe', group) },
    ]);
    assert.equal(results.map(({ checkId }) => checkId).join(), 'pipe,reader,later,writer');
    assert.equal(read(root, 'order'), 'together\nlater\n');
  });

  it('waits for a dependency, and skips every check that depends on a failed one', async () => {
    const root = projectWith();
    const results = await verify(root, [
      logsItsId('second', { depends_on: 'first' }),
      logsItsId('first'),
      { id: 'broken', ...js('process.exit(1)') },
      logsItsId('near', { depends_on: 'broken' }),
      logsItsId('far', { depends_on: ['first', 'near'] }),
    ]);
    assert.equal(read(root, 'order'), 'first\nsecond\n');
    assert.equal(results.map(({ status }) => status).join(), 'pass,pass,fail,skipped,skipped');
    assert.equal(results[4]?.summary, 'needs "near", which did not pass');
  });

  it('passes arguments on with no shell in between', async () => {
    const words = ['$HOME', '*', 'a b', '"; exit 1', '', '\\d+\\w'];
    const { logPath } = await verifyOne(projectWith({ file: '' }), prints(...words));
    assert.equal(read(logPath), words.join('|'));
  });

  it('accepts backslashes in the folder, the program and a file argument', async () => {
    needs('a real cmd.exe');
    const root = projectWith({
      'a/b/tools/show': '#!/bin/sh\ncat "$1"',
      'a/b/tools/show.cmd': '@type %1',
      'a/b/data/x.txt': 'found',
    });
    const check = { workdir: 'a\\b', command: ['.\\tools\\show', 'data\\x.txt'] };
    assert.equal(read((await verifyOne(root, check)).logPath), 'found');
  });

  it('adds its variables, leaves out the editor’s, and gives no input', async () => {
    const env = { ...process.env, KEPT: 'kept', MINE: 'old', ELECTRON_RUN_AS_NODE: '1' };
    const check = js(
      `const { KEPT, MINE, ELECTRON_RUN_AS_NODE = '' } = process.env;
      process.stdin.resume().on('end', () => console.error(KEPT, MINE, '[' + ELECTRON_RUN_AS_NODE + ']'))`,
      { env: { MINE: 'new' } },
    );
    assert.equal(read((await verifyOne(projectWith(), check, { env })).logPath), 'kept new []\n');
  });

  it('does not inherit the silence of “npm run -s”, but keeps any other level and its own', async () => {
    const level = async (inherited: string, own = {}) => {
      const check = js('process.stdout.write(String(process.env.npm_config_loglevel))', { env: own });
      const env = { ...process.env, npm_config_loglevel: inherited };
      return read((await verifyOne(projectWith(), check, { env })).logPath);
    };
    assert.equal(await level('silent'), 'undefined');
    assert.equal(await level('verbose'), 'verbose');
    assert.equal(await level('verbose', { npm_config_loglevel: 'silent' }), 'silent');
  });

  it('fails with the cause where a check cannot start or is killed', async () => {
    const cases: [object, RegExp][] = [
      [{ command: ['no-such-program'] }, /"no-such-program" was not found$/],
      [{ command: ['npm test'] }, /each argument as a separate item/],
      [js('0', { workdir: 'gone' }), /gone does not exist/],
      [js('0', { sandbox: true }), /not run, because it needs Codex’s sandbox/],
    ];
    if (process.platform !== 'win32')
      cases.push(
        [js('0', { workdir: 'C:\\app' }), /is a Windows path/],
        [sh('kill -9 $$'), /ended by SIGKILL/],
      );
    for (const [check, cause] of cases) {
      const { status, summary } = await verifyOne(projectWith(), check);
      assert.equal(status, 'fail');
      assert.match(summary, cause);
    }
  });

  it('kills the process tree at the timeout, even processes that ignore signals or left the group', async () => {
    const root = projectWith();
    const stubborn = `sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600'`;
    const script = `${stubborn} & setsid ${stubborn} >/dev/null 2>&1 & wait`;
    const { status, summary } = await verifyOne(root, sh(script, { timeout_sec: 1.5 }));
    assert.deepEqual([status, summary], ['fail', 'timed out after 1.5 s']);
    const pids = read(root, 'pids').trim().split('\n').map(Number);
    await poll('the tree to end', () => !pids.some(isRunning));
  });

  it('does not wait for a server that a check leaves behind, and ends it', async () => {
    const { status, logPath } = await verifyOne(projectWith(), sh('sleep 600 & echo $!'));
    assert.equal(status, 'pass');
    await poll('the server to end', () => !isRunning(Number(read(logPath))));
  });

  it('streams output, and on a cancel skips the running check and the rest', async () => {
    const [root, stop] = [projectWith(), new AbortController()];
    const checks = [{ id: 'long', ...js('console.log(1); setInterval(() => {}, 1e3)') }, logsItsId('next')];
    const results = await verify(root, checks, { signal: stop.signal, onOutput: () => stop.abort() });
    assert.equal(results.map(({ status }) => status).join(), 'skipped,skipped');
    assert.equal(existsSync(join(root, 'order')), false);
  });

  it('keeps the beginning and the end of huge output, and quotes the error in it', async () => {
    const hugeOutput = (megabytes: number) => `console.log('${'x'.repeat(99)}\\n'.repeat(${megabytes}e4))`;
    const script = `${hugeOutput(1)}; console.log('Error: the cause'); ${hugeOutput(40)}; console.log('the end'); process.exitCode = 1`;
    const { logPath, excerpt } = await verifyOne(projectWith(), js(script));
    assert.ok(statSync(logPath).size < 18e6);
    assert.match(read(logPath), /characters of output are left out/);
    assert.match(excerpt, /Error: the cause[^]*the end$/);
    assert.ok(excerpt.length <= 8000);
  });

  it('gives each check its own log inside the folder, whatever its id', async () => {
    const checks = ['../up', 'Test', 'test', '测试', '检查'].map((id) => ({ id, ...prints(id) }));
    const logFolder = projectWith();
    for (const { checkId, logPath } of await verify(projectWith(), checks, { logFolder }))
      assert.deepEqual([join(logPath, '..'), read(logPath)], [logFolder, checkId]);
  });
});
