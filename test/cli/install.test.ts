import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFiles } from '../support/codex-fixture';
import { fileWith, pathWithoutCodex, tinyPackage } from '../support/codex-packages';
import { startReleaseServer, type ReleaseServer } from '../support/release-server';
import { createCli, type Cli } from './fixture';

// These tests share one installation, so each depends on the one before it.
describe('wheelhouse codex', () => {
  let cli: Cli;
  let releases: ReleaseServer;
  before(async () => {
    [cli, releases] = await Promise.all([createCli(), startReleaseServer()]);
    Object.assign(cli.env, { WHEELHOUSE_CODEX_PATH: undefined, PATH: pathWithoutCodex() });
    const record = { node: process.execPath, codex: { mirror: releases.url } };
    writeFiles(cli.dataFolder, { 'editor.json': JSON.stringify(record) });
  });
  after(async () => {
    releases.close();
    await cli.close();
  });

  it('installs from the mirror that the editor recorded', async () => {
    assert.match((await cli.exits(2, ['codex', 'update'])).stderr, /wheelhouse codex install/);
    assert.match((await cli.exits(1, ['login'])).stderr, /^error: Codex is not installed[^\n]*$/);
    await releases.publish('1.0.0', tinyPackage('1.0.0'));
    const { stdout, stderr } = await cli.exits(0, ['codex', 'install']);
    assert.equal(stdout, 'Codex 1.0.0 is installed.');
    assert.match(stderr, /Downloading 1\.0\.0/);
  });

  it('installs from a file, and refuses a bad one as bad input', async () => {
    const archive = tinyPackage('1.1.0');
    await releases.publish('1.1.0', archive);
    const metadata = ['--metadata', fileWith(JSON.stringify(releases.metadata('1.1.0')))];
    const { stderr } = await cli.exits(2, ['codex', 'install', '--from', tinyPackage('1.2.0'), ...metadata]);
    assert.match(stderr, /does not match the metadata/);
    assert.equal((await cli.json(0, ['codex', 'install', '--from', archive, ...metadata])).active, '1.1.0');
  });

  it('rolls back and pins', async () => {
    await cli.exits(0, ['codex', 'use', 'previous', '--pin']);
    const { stdout } = await cli.exits(0, ['codex', 'status']);
    assert.equal(stdout, 'Codex 1.0.0 is the active version.\n  1.1.0  previous\n  1.0.0  active, pinned');
  });

  it('updates once unpinned, and prunes', async () => {
    await releases.publish('1.2.0', tinyPackage('1.2.0'));
    await cli.exits(0, ['codex', 'use', 'latest']);
    assert.match((await cli.exits(0, ['codex', 'update'])).stdout, /Codex 1\.2\.0 is installed/);
    assert.deepEqual(await cli.json(0, ['codex', 'prune']), {
      ...{ active: '1.2.0', pending: null, previous: null, pinned: false, override: null, error: null },
      versions: [
        { version: '1.2.0', path: join(cli.dataFolder, 'codex/versions/1.2.0/bin/codex'), in_use: false },
      ],
    });
  });
});
