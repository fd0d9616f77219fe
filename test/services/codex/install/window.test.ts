// @slow
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pinnedCodex } from '../../../../scripts/pinned-codex.mjs';
import { WindowInstalls } from '../../../../src/services/codex/install/window-installs';
import { actionsOf, banner, ready, runTurn, setupWhen, writeFiles } from '../../../support/codex-fixture';
import { realPackage, tinyPackage } from '../../../support/codex-packages';
import { text } from '../../../support/replies';
import { tempDir } from '../../../support/temp';
import { bulkyPackage, createMachine, type Machine } from './fixture';

describe('installing Codex from a window @long', () => {
  let m: Machine;
  beforeEach(async () => (m = await createMachine()));
  afterEach(() => m.close());

  function openWindow() {
    const codex = m.open();
    const installs = new WindowInstalls(m.installer, codex, () => m.settings, m.log);
    return { codex, installs, download: () => installs.run((job) => m.installer.install(job)) };
  }

  it('installs the real package on a machine without Codex, and gets a reply', async function () {
    this.timeout(180_000);
    const { version } = pinnedCodex();
    await m.releases.publish(version, await realPackage());
    const { codex, download } = openWindow();
    assert.equal(actionsOf(await banner(codex, 'server'))[0], 'installCodex');
    await download();
    await ready(codex);
    assert.equal(codex.managedVersion(), version);
    m.model.push(text('Hello.'));
    assert.equal(await runTurn(codex, m.workspace), 'completed');
  });

  it('offers a download for a Codex on PATH that is too old, and shows progress, a cancel and a failure', async () => {
    m.env.PATH = tempDir();
    writeFiles(m.env.PATH, { codex: '#!/bin/sh\necho codex-cli 0.100.0\n' }, 0o755);
    const { codex, installs, download } = openWindow();
    const tooOld = await banner(codex, 'server');
    assert.deepEqual([tooOld.title, actionsOf(tooOld)[0]], ['Codex is too old', 'installCodex']);

    await m.releases.publish('1.0.0', bulkyPackage('1.0.0'));
    m.releases.stallAfter(1000);
    const first = download();
    await setupWhen(codex, ({ banners }) => banners[0]?.detail?.startsWith('Downloading 1.0.0'));
    installs.cancel();
    assert.equal(await first, undefined);
    assert.equal((await banner(codex, 'install')).actions[0]?.label, 'Resume');

    m.releases.onNext('latest', (_, response) => response.writeHead(503).end());
    await assert.rejects(download());
    assert.match((await banner(codex, 'install', 'error')).detail!, /HTTP 503/);
  });

  it('downloads an update in the background, only for a managed install, and leaves the running Codex alone', async () => {
    await m.install('1.0.0');
    await m.releases.publish('1.1.0', tinyPackage('1.1.0'));
    m.releases.requests.length = 0;
    Object.assign(m.settings, { autoUpdate: true, path: join(m.root, 'versions/1.0.0/bin/codex') });
    const { codex, installs } = openWindow();
    await ready(codex);
    await installs.checkForUpdate();
    Object.assign(m.settings, { autoUpdate: false, path: undefined });
    await codex.server.reconnect();
    await installs.checkForUpdate();
    assert.deepEqual(m.releases.requests, []);

    m.settings.autoUpdate = true;
    await codex.server.reconnect();
    assert.equal((await banner(codex, 'update')).title, 'Codex 1.1.0 is ready');
    assert.equal(codex.managedVersion(), '1.0.0');
    const offered = () => codex.setup.current.banners.some(({ id }) => id === 'update');
    installs.postpone();
    await installs.checkForUpdate();
    assert.ok(!offered());

    await codex.server.reconnect();
    await ready(codex);
    assert.equal(codex.managedVersion(), '1.1.0');
    assert.ok(!offered());
  });
});
