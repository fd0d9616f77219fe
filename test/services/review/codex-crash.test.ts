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

describe('a crash of Codex', () => {
  let fixture: ReviewFixture;
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });
  afterEach(async () => {
    await fixture.close();
    assert.deepEqual(fixture.errors, []);
  });

  async function recordedChanges() {
    await fixture.conversation.settled();
    await fixture.view.session.receive({ type: 'ready' });
    return listed(fixture.view.turns.at(-1)!);
  }

  it('leaves a file that is written afterwards in the turn’s changes', async () => {
    fixture = await createReviewFixture();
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
    write.open();

    assert.deepEqual(await recordedChanges(), ['added late.txt +1 -0']);
    await fixture.review.undo.lastTurn(fixture.conversation, {});
    assert.deepEqual(fixture.dump(), {});
  });

  it('ends the commands that were running, and spares a daemon of a finished one', async () => {
    fixture = await createReviewFixture();
    fixture.conversation.configure({ access: 'full' });
    const pids = tempDir();
    const end = shellGate();
    const pidOf = (name: string) =>
      poll(name, () => existsSync(join(pids, name)) && readFileSync(join(pids, name), 'utf8').trim());
    // Linux ends the shell of a command with Codex, but not the shell's children.
    const child = (name: string) => `sh -c "echo \\$\\$ > ${pids}/${name}; ${end.command} >/dev/null"`;
    fixture.model.push(
      exec(`setsid ${child('daemon')} >/dev/null 2>&1 & until [ -s ${pids}/daemon ]; do :; done`),
      exec(`${child('background')}; true`, { yield_time_ms: 1 }),
      exec(`echo half > half.txt; ${child('foreground')}; true`, { yield_time_ms: 30_000 }),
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
