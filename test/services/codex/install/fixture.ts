import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { InstallJob, InstallProgress } from '../../../../src/services/codex/install/install-job';
import { CodexLauncher } from '../../../../src/services/codex/setup/codex-launcher';
import { createFixture } from '../../../support/codex-fixture';
import { pathWithoutCodex, tinyPackage } from '../../../support/codex-packages';
import { startReleaseServer } from '../../../support/release-server';
import { openInstaller } from './open-installer';

export type Machine = Awaited<ReturnType<typeof createMachine>>;

export const job = (
  report: (progress: InstallProgress) => void = () => {},
  signal = new AbortController().signal,
): InstallJob => ({
  signal,
  report,
});

/** A package that is large enough to arrive in several chunks. */
export const bulkyPackage = (version: string) =>
  tinyPackage(version, { extra: [{ path: 'bulk', content: randomBytes(300_000) }] });

/** A machine without Codex, with a fake release mirror and a proxy that refuses every other host. */
export async function createMachine() {
  const fixture = await createFixture();
  const releases = await startReleaseServer();
  const { env, dataFolder, userHome, log, settings } = fixture;
  fixture.configure();
  delete env.WHEELHOUSE_CODEX_PATH;
  env.PATH = pathWithoutCodex();
  env.WHEELHOUSE_CODEX_MIRROR = releases.url;
  const options = { env, dataFolder, userHome, log, settings: () => settings, clientVersion: '1.2.3' };
  const { installer, close } = openInstaller(options);
  const root = join(dataFolder, 'codex');

  return {
    ...fixture,
    ...{ releases, installer, options, root },
    async install(version: string): Promise<string> {
      await releases.publish(version, tinyPackage(version));
      return installer.install(job());
    },
    async prepareUpdate(version: string): Promise<void> {
      await releases.publish(version, tinyPackage(version));
      await installer.prepareUpdate(job());
    },
    /** The managed version that a start of Codex finds and verifies. This process then counts as running it. */
    async start(): Promise<string | undefined> {
      const launcher = new CodexLauncher(options);
      await launcher.prepare();
      return launcher.managedVersion;
    },
    record: () => installer.versions.readRecord(),
    namesIn: (folder: string) =>
      existsSync(join(root, folder)) ? readdirSync(join(root, folder)).sort() : [],
    async close(): Promise<void> {
      await close();
      releases.close();
      await fixture.close();
    },
  };
}
