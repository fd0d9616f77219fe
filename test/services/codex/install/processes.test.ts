import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundled } from '../../../support/bundle';
import { printed } from '../../../cli/fixture';
import { bulkyPackage, createMachine, job, type Machine } from './fixture';

const BEFORE_THE_RECORD = [
  'finding',
  'downloading',
  'verifying',
  'unpacking',
  'proving',
  'publishing',
  'recording',
];

describe('installs in other processes', () => {
  let m: Machine;
  before(async () => {
    m = await createMachine();
    await m.install('1.0.0');
  });
  after(() => m.close());

  const spawn = (killAt = '') =>
    execa(process.execPath, [bundled(join(__dirname, 'installing-process.ts')), killAt], {
      env: m.env,
      extendEnv: false,
      reject: false,
    });

  [...BEFORE_THE_RECORD, 'pruning'].forEach((step, index) =>
    it(`leave a working version when killed at ${step}`, async () => {
      const [before, next] = [`1.${index}.0`, `1.${index + 1}.0`];
      await m.releases.publish(next, bulkyPackage(next));
      const { signal, stderr } = await spawn(step);
      assert.equal(signal, 'SIGKILL', stderr);
      assert.equal(await m.start(), BEFORE_THE_RECORD.includes(step) ? before : next);

      await m.installer.install(job());
      assert.equal(await m.start(), next);
      assert.deepEqual(m.namesIn('staging'), []);
    }),
  );

  it('run one at a time, and download once', async () => {
    const archive = bulkyPackage('2.0.0');
    await m.releases.publish('2.0.0', archive);
    m.releases.requests.length = 0;
    const both = [spawn(), spawn()];
    const oneWaits = Promise.any(both.map(({ stdout }) => printed(stdout, /waiting/)));
    m.releases.onNext('/storage/', (_, response) => oneWaits.then(() => response.end(readFileSync(archive))));
    for (const { exitCode, stderr } of await Promise.all(both)) assert.equal(exitCode, 0, stderr);
    assert.equal(m.releases.requests.filter((path) => path.startsWith('/storage/')).length, 1);
    assert.equal(await m.start(), '2.0.0');
  });
});
