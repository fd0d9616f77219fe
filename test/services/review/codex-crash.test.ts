// @slow
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { writeFiles } from '../../support/codex-fixture';
import { pinnedCodex } from '../../../scripts/pinned-codex.mjs';
import { poll } from '../../support/poll';
import { exec, patch } from '../../support/replies';
import { shellGate } from '../../support/shell-gate';
import { tempDir } from '../../support/temp';
import { createReviewFixture, listed, type ReviewFixture } from './fixture';

/** A killed process that nobody has reaped still has its entry, but no command line. */
const isAlive = (pid: string) =>
  existsSync(`/proc/${pid}/cmdline`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;

const readPid = (file: string) => poll(file, () => existsSync(file) && readFileSync(file, 'utf8').trim());
const LONG_WAIT = { yield_time_ms: 30_000 };

describe('a crash of Codex', () => {
  let fixture: ReviewFixture;
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });
  beforeEach(async () => (fixture = await createReviewFixture()));
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  async function recordedChanges() {
    await fixture.conversation.settled();
    await fixture.view.session.receive({ type: 'ready' });
    return listed(fixture.view.turns.at(-1)!);
  }

  /** Crashes Codex just before a patch writes `late.txt`. Resolves with the function that lets it write. */
  async function crashDuringPatch() {
    // Codex prefers a `bwrap` on PATH to its own. This one holds back the helper that writes the file.
    const bin = tempDir();
    const bwrap = join(dirname(pinnedCodex().path), '..', 'codex-resources', 'bwrap');
    const write = shellGate();
    const script = `#!/bin/sh
case "$*" in *--codex-run-as-fs-helper) ;; *) exec '${bwrap}' "$@" ;; esac
request=$(cat)
case "$request" in *writeFile*) touch '${bin}/held'; ${write.command} >/dev/null ;; esac
printf %s "$request" | '${bwrap}' "$@"
`;
    writeFiles(bin, { bwrap: script }, 0o755);
    const env = { ...fixture.env, PATH: `${bin}${delimiter}${fixture.env.PATH}` };
    fixture.window = fixture.openWindow('Second', { env });
    fixture.view = fixture.window.start();
    fixture.model.push(patch('*** Add File: late.txt\n+late'));
    await fixture.view.send('Go');
    await poll('the write', () => existsSync(join(bin, 'held')));

    fixture.window.killCodex();
    await fixture.view.ended();
    return write.open;
  }

  /** Runs a shell script with full access, and crashes Codex once it has run the file in `$1`, which never ends. */
  async function crashDuringScript(script: string) {
    const folder = tempDir();
    const end = shellGate();
    writeFiles(folder, { script, hang: `echo $$ > '${folder}/pid'; ${end.command} >/dev/null` });
    fixture.conversation.configure({ access: 'full' });
    fixture.model.push(exec(`sh '${folder}/script' '${folder}/hang' 2>/dev/null; true`, LONG_WAIT));
    await fixture.view.send('Go');
    const pid = await readPid(join(folder, 'pid'));
    try {
      await fixture.view.until(() => fixture.view.items('command').length === 1);
      fixture.window.killCodex();
      await fixture.view.ended();
      const changes = await recordedChanges();
      assert.equal(isAlive(pid), false);
      return changes;
    } finally {
      end.open();
      await poll('the script to exit', () => !isAlive(pid));
    }
  }

  it('leaves a file that is written afterwards in the turn’s changes', async () => {
    const write = await crashDuringPatch();
    write();

    assert.deepEqual(await recordedChanges(), ['added late.txt +1 -0']);
    await fixture.review.undo.lastTurn(fixture.conversation, {});
    assert.deepEqual(fixture.dump(), {});
  });

  it('holds back another window’s turn until that file is recorded', async () => {
    const other = fixture.openWindow('Third');
    await other.codex.server.connection();
    const write = await crashDuringPatch();
    const view = other.show(fixture.view.id);
    await view.until(() => !view.state.loading);
    fixture.model.push(patch('*** Update File: late.txt\n@@\n-late\n+next'));
    await view.send('Again');
    await view.conversation.settled();
    const owner = view.conversation.state.ownedBy;
    write();
    assert.equal(owner, 'Second');

    await view.ended(2);
    await Promise.all([view.conversation.settled(), fixture.conversation.settled()]);
    await view.session.receive({ type: 'ready' });
    assert.deepEqual(view.turns.map(listed), [['added late.txt +1 -0'], ['modified late.txt +1 -1']]);
    assert.equal(fixture.read('late.txt'), 'next\n');
  });

  it('frees the conversation in another window once that file is recorded', async () => {
    const write = await crashDuringPatch();
    const view = fixture.openWindow('Third').show(fixture.view.id);
    await view.until(() => view.state.ownedBy === 'Second');
    write();

    await view.until(() => !view.state.ownedBy && view.turns[0]?.changes?.state === 'done');
    assert.deepEqual(listed(view.turns[0]), ['added late.txt +1 -0']);
  });

  it('lets a command clean up, and records the result', async () => {
    const script = `trap 'rm lock; echo 1 > cleaned; exit' TERM; touch lock; sh "$1"`;
    assert.deepEqual(await crashDuringScript(script), ['added cleaned +1 -0']);
  });

  it('ends a process that has dropped its environment and ignores SIGTERM', async () => {
    const script = `echo 1 > a; (trap '' TERM; exec env -i /bin/sh "$1"); true`;
    assert.deepEqual(await crashDuringScript(script), ['added a +1 -0']);
  });

  it('ends the commands that were running, and spares a daemon of a finished one', async () => {
    fixture.conversation.configure({ access: 'full' });
    const pids = tempDir();
    const end = shellGate();
    const pidOf = (name: string) => readPid(join(pids, name));
    // Linux ends the shell of a command with Codex, but not the shell's children.
    const child = (name: string) => `sh -c "echo \\$\\$ > ${pids}/${name}; ${end.command} >/dev/null"`;
    fixture.model.push(
      exec(`setsid ${child('daemon')} >/dev/null 2>&1 & until [ -s ${pids}/daemon ]; do :; done`),
      exec(`${child('background')}; true`, { yield_time_ms: 1 }),
      exec(`echo half > half.txt; ${child('foreground')}; true`, LONG_WAIT),
    );
    await fixture.view.send('Go');
    const started = await Promise.all(['daemon', 'background', 'foreground'].map(pidOf));
    try {
      assert.deepEqual(started.map(isAlive), [true, true, true]);
      await fixture.view.until(() => fixture.view.items('command').length === 3);

      fixture.window.killCodex();
      await fixture.view.ended();

      assert.deepEqual(await recordedChanges(), ['added half.txt +1 -0']);
      assert.deepEqual(started.map(isAlive), [true, false, false]);
    } finally {
      end.open();
      await poll('the daemon to exit', () => !started.some(isAlive));
    }
  });
});
