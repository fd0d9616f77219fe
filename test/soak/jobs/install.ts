import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bulkyPackage } from '../../services/codex/install/fixture';
import type { Host } from '../host';
import type { World } from '../world';
import { eventually, type SoakJob } from './job';

const PARTS = 8;

/** Installs a new release. The active version must work at every moment, be it the old one or the new. */
export async function installJob(world: World): Promise<SoakJob> {
  const versionOf = (round: number) => `1.${round}.0`;
  let installs = 0;
  await world.releases.publish(versionOf(0), bulkyPackage(versionOf(0)));
  await world.host(0).call('install');

  async function activeVersion(host: Host): Promise<string> {
    const { record, versions, damage } = await host.call('installStatus');
    const active = versions.find(({ version }) => version === record?.active);
    assert.ok(active, damage ?? 'The active version is missing.');
    assert.equal((await execa(active.path, ['--version'])).stdout, `codex-cli ${active.version}`);
    return active.version;
  }

  function serveSlowly(archive: Buffer): void {
    world.releases.onNext('/storage/', async (_request, response) => {
      const size = Math.ceil(archive.length / PARTS);
      response.writeHead(200, { 'content-length': archive.length });
      try {
        for (let start = 0; start < archive.length; start += size) {
          response.write(archive.subarray(start, start + size));
          await world.beat();
        }
        response.end();
      } catch {
        response.destroy();
      }
    });
  }

  return {
    async work({ number, sides, afterMs, forMs }) {
      const archive = bulkyPackage(versionOf(number));
      await world.releases.publish(versionOf(number), archive);
      serveSlowly(readFileSync(archive));
      // Time the start so that the fault can hit any step of the install.
      await sleep(Math.max(0, afterMs - forMs / 2));
      const installing = world.host(sides.install).call('install');
      await installing.catch(() => undefined);
    },

    async check({ number, sides }) {
      const other = world.host(sides.install ? 0 : 1);
      const active = await activeVersion(other);
      if (active !== versionOf(number)) {
        assert.equal(active, versionOf(number - 1));
        await eventually(() => other.call('install'));
        assert.equal(await activeVersion(other), versionOf(number));
      }
      installs++;
    },

    summary: () => `${installs} installs`,
  };
}
