import { execa } from 'execa';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { updateInBackground } from '../../../../src/services/codex/install/update-in-background';
import { tinyPackage } from '../../../support/codex-packages';
import { bulkyPackage, createMachine, job, type Machine } from './fixture';

describe('the versions of a managed install', () => {
  let m: Machine;
  beforeEach(async () => {
    m = await createMachine();
    await m.install('1.0.0');
  });
  afterEach(() => m.close());

  const updateIfDue = () => updateInBackground(m.installer, job().signal, m.log);
  const hoursToNextCheck = () => Math.round((m.record()!.nextCheckAt! - Date.now()) / 3_600_000);

  it('activates the newest pending update at the next start, offline', async () => {
    await m.prepareUpdate('1.1.0');
    await m.prepareUpdate('1.2.0');
    assert.deepEqual(m.record(), { active: '1.0.0', pending: '1.2.0', pinned: false });
    assert.deepEqual(m.namesIn('versions'), ['1.0.0', '1.2.0']);
    m.releases.close();
    assert.equal(await m.start(), '1.2.0');
    assert.deepEqual(m.record(), { active: '1.2.0', previous: '1.0.0', pinned: false });
  });

  it('never activates an incomplete update', async () => {
    await m.prepareUpdate('1.1.0');
    await m.releases.publish('1.2.0', bulkyPackage('1.2.0'));
    const { cut } = m.releases.stallAfter(1000);
    await assert.rejects(m.installer.prepareUpdate(job(({ step }) => step === 'downloading' && cut())));
    assert.equal(m.record()?.pending, '1.1.0');

    rmSync(m.installer.versions.binaryOf('1.1.0'));
    assert.equal(await m.start(), '1.0.0');
    assert.equal(m.record()?.pending, undefined);
  });

  it('rolls back, and then fetches only what is newer than the rolled-back version', async () => {
    await m.install('1.1.0');
    assert.equal(await m.installer.use(job(), 'Previous'), '1.0.0');
    await m.prepareUpdate('1.1.0');
    assert.equal(await m.start(), '1.0.0');
    await m.prepareUpdate('1.2.0');
    assert.equal(await m.start(), '1.2.0');
    await assert.rejects(
      m.installer.use(job(), '7.0.0'),
      /not installed\. Installed: 1\.2\.0, 1\.1\.0, 1\.0\.0/,
    );
  });

  it('makes no requests while pinned', async () => {
    await m.prepareUpdate('1.1.0');
    await m.installer.use(job(), '1.0.0', true);
    m.releases.requests.length = 0;
    await updateIfDue();
    await assert.rejects(m.installer.update(job()), /pinned to 1\.0\.0/);
    assert.deepEqual(m.releases.requests, []);
    assert.equal(await m.start(), '1.0.0');
    await m.installer.use(job(), '1.0.0');
    await updateIfDue();
    assert.equal(m.record()?.pending, '1.1.0');
    assert.equal(await m.installer.update(job()), '1.1.0');
    assert.equal(await m.installer.update(job()), undefined);
  });

  it('checks twice a day, and not before a rate limit ends', async () => {
    m.releases.requests.length = 0;
    await updateIfDue();
    await updateIfDue();
    assert.equal(m.releases.requests.length, 1);
    assert.equal(hoursToNextCheck(), 12);

    m.installer.versions.updateRecord((record) => ({ ...record!, nextCheckAt: 0 }));
    m.releases.onNext('latest', (_, response) => response.writeHead(429, { 'retry-after': '10800' }).end());
    await updateIfDue();
    assert.equal(hoursToNextCheck(), 3);
  });

  it('keeps two earlier versions, and any that one of our processes has started', async () => {
    await m.start();
    for (const version of ['1.1.0', '1.2.0', '1.3.0', '1.4.0']) await m.install(version);
    assert.deepEqual(m.namesIn('versions'), ['1.0.0', '1.2.0', '1.3.0', '1.4.0']);
    assert.deepEqual(await m.installer.prune(job()), { removed: ['1.3.0', '1.2.0'], inUse: ['1.0.0'] });
  });

  it('keeps a version for as long as any other process runs it', async function () {
    if (process.platform !== 'linux') this.skip();
    await m.install('1.1.0');
    const binary = m.installer.versions.binaryOf('1.0.0');
    copyFileSync('/bin/sh', binary);
    const running = execa(binary, ['-c', 'echo up; read line'], { reject: false });
    await once(running.stdout, 'data');
    assert.deepEqual(await m.installer.prune(job()), { removed: [], inUse: ['1.0.0'] });
    running.stdin.end();
    await running;
    assert.deepEqual(await m.installer.prune(job()), { removed: ['1.0.0'], inUse: [] });
  });

  it('reports a damaged record, which an install or a switch repairs', async () => {
    for (const repair of [() => m.installer.use(job(), 'latest'), () => m.installer.install(job())]) {
      writeFileSync(join(m.root, 'install.json'), '{"active":"../../x"}');
      await assert.rejects(m.start(), /install record .* is damaged/);
      assert.match((await m.installer.status()).damage!, /is damaged/);
      await assert.rejects(m.installer.prune(job()), /is damaged/);
      await repair();
      assert.equal(await m.start(), '1.0.0');
    }
  });

  it('reports a missing binary, which an import repairs', async () => {
    rmSync(m.installer.versions.binaryOf('1.0.0'));
    await assert.rejects(m.start(), /The Codex program is missing/);
    await m.installer.importFile(job(), { archive: tinyPackage('1.0.0') });
    assert.equal(await m.start(), '1.0.0');
  });

  it('ranks below a configured binary and above PATH', async () => {
    await m.install('1.1.0');
    const earlier = m.installer.versions.binaryOf('1.0.0');
    m.env.PATH = join(earlier, '..');
    assert.equal(await m.start(), '1.1.0');
    m.settings.path = earlier;
    assert.equal(await m.start(), undefined);
  });
});
