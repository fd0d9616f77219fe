import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { actionsOf, banner, createFixture, ready, writeFiles } from '../../../support/codex-fixture';
import type { CodexFixture } from '../../../support/codex-fixture';
import { tempDir } from '../../../support/temp';

const windows = process.platform === 'win32';

/** Writes a script called `codex` with these lines, and returns its path. */
function script(folder: string, ...lines: string[]): string {
  const name = windows ? 'codex.cmd' : 'codex';
  writeFiles(folder, { [name]: [windows ? '@echo off' : '#!/bin/sh', ...lines, ''].join('\n') }, 0o755);
  return join(folder, name);
}

describe('finding Codex', () => {
  let fixture: CodexFixture;
  let runCodex: string;
  beforeEach(async () => {
    fixture = await createFixture();
    fixture.configure();
    const real = fixture.env.WHEELHOUSE_CODEX_PATH;
    runCodex = windows ? `"${real}" %*` : `exec "${real}" "$@"`;
  });
  afterEach(() => fixture.close());

  function bannerFor(path: string) {
    fixture.settings.path = path;
    return banner(fixture.open(), 'server');
  }

  it('says how to install it, and finds it on PATH after a reconnect', async () => {
    const bin = tempDir('my 程序');
    fixture.env.PATH = [bin, ...(windows ? [join(process.env.SystemRoot!, 'System32')] : [])].join(delimiter);
    delete fixture.env.WHEELHOUSE_CODEX_PATH;
    const codex = fixture.open();
    const shown = await banner(codex, 'server');
    assert.equal(shown.title, 'Codex is not installed');
    assert.deepEqual(actionsOf(shown), ['installCodex', 'installCodexFromFile', 'chooseCodex', 'reconnect']);
    await assert.rejects(codex.server.connection(), /Codex is not installed.*wheelhouse codex install/);

    script(bin, runCodex);
    await codex.server.reconnect();
    await ready(codex);
  });

  it('prefers the setting to the variable, and understands ~ and quotes', async () => {
    script(join(fixture.userHome, 'my tools'), runCodex);
    fixture.env.WHEELHOUSE_CODEX_PATH = join(tempDir(), 'gone');
    fixture.settings.path = ' "~/my tools/codex" ';
    await ready(fixture.open());
  });

  it('names the variable or the setting that is wrong', async () => {
    const gone = join(tempDir(), 'gone');
    fixture.env.WHEELHOUSE_CODEX_PATH = gone;
    const { detail } = await bannerFor('');
    assert.equal(
      detail,
      `${gone} does not exist. Choose the Codex program, or correct WHEELHOUSE_CODEX_PATH.`,
    );
    assert.match((await bannerFor(tempDir())).detail!, /is a folder.*the setting wheelhouse\.codex\.path/);
  });

  it('refuses a relative path and a file that is not executable', async () => {
    assert.match((await bannerFor('bin/codex')).detail!, /is not a full path/);
    writeFiles(fixture.userHome, { 'codex.txt': 'text' });
    assert.match((await bannerFor('~/codex.txt')).detail!, /is not executable/);
  });

  it('refuses another program', async () => {
    const shown = await bannerFor(process.execPath);
    assert.equal(shown.title, 'This program is not Codex');
    assert.equal(shown.code, process.version);
  });

  it('refuses a version that is too old', async () => {
    const shown = await bannerFor(script(tempDir(), 'echo codex-cli 0.172.0'));
    assert.match(shown.detail!, /is version 0\.172\.0, and Wheelhouse needs 0\.177\.3 or newer/);
  });

  it('shows what a broken installation prints', async () => {
    const shown = await bannerFor(script(tempDir(), 'echo Missing optional dependency>&2', 'exit 1'));
    assert.equal(shown.title, 'Codex does not run');
    assert.equal(shown.code, 'Missing optional dependency');
  });

  it('shows the last log lines of a Codex that exits at every start', async () => {
    const bad = `${runCodex} --enable no_such_feature`;
    const shown = await bannerFor(script(tempDir(), bad));
    assert.equal(shown.title, 'Codex keeps stopping');
    assert.match(shown.code!, /^Codex exited with code 1\.\n.*no_such_feature/);
  });
});
