import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import greaterThan from 'semver/functions/gt';
import { messageOf } from '../../../shared/errors';
import { redact } from '../../../shared/redact';
import { InputError } from '../../platform/input-error';
import type { Log } from '../../platform/log';
import type { Leases } from '../../platform/peers/leases';
import { SerialQueue } from '../../platform/serial-queue';
import {
  configuredValue,
  InstalledVersions,
  prunable,
  wantsUpdate,
  withActive,
  withProxy,
  type ConfiguredValue,
  type InstallRecord,
  type LauncherOptions,
} from '../setup';
import { fetchRelease, parseVersion, releasesUrl, type Release } from './codex-release';
import { HttpClient } from './http-client';
import { importArchive, type ImportFiles } from './import-archive';
import { explainFileError } from './install-errors';
import type { InstallJob } from './install-job';
import { requireSupportedVersion } from './verify-package';
import { VersionInstaller, type PruneResult } from './version-installer';

const LEASE = 'install';
const LEASE_POLL_MS = 250;

export interface InstallerOptions extends LauncherOptions {
  readonly clientVersion: string;
  readonly leases: Leases;
}

export interface InstallStatus {
  /** Absent where there is no managed install, or its record is damaged. */
  readonly record?: InstallRecord;
  /** Why the install record cannot be read. */
  readonly damage?: string;
  /** Newest first. */
  readonly versions: readonly { readonly version: string; readonly path: string; readonly inUse: boolean }[];
  /** A binary that the user configured, which is used instead of the managed one. */
  readonly override?: ConfiguredValue;
}

/** Makes all changes to the managed install, one task at a time across all our processes. */
export class Installer {
  readonly versions: InstalledVersions;
  private readonly versionInstaller: VersionInstaller;
  private readonly queue = new SerialQueue();

  constructor(private readonly options: InstallerOptions) {
    this.versions = new InstalledVersions(options.dataFolder);
    this.versionInstaller = new VersionInstaller(this.versions, options.env);
  }

  get override(): ConfiguredValue | undefined {
    return this.configured('path');
  }

  async status(): Promise<InstallStatus> {
    const describe = async (version: string): Promise<InstallStatus['versions'][number]> => ({
      version,
      path: this.versions.binaryOf(version),
      inUse: await this.versions.isInUse(version),
    });
    const versions = await Promise.all(this.versions.list().map(describe));
    const known = { versions, override: this.override };
    try {
      return { ...known, record: this.versions.readRecord() };
    } catch (error) {
      return { ...known, damage: messageOf(error) };
    }
  }

  /** Downloads the latest version, or the one named, and makes it the active one. */
  install(job: InstallJob, wanted?: string): Promise<string> {
    return this.runExclusive(job, async () => {
      const named = wanted === undefined ? undefined : parseVersionOrThrow(wanted);
      return this.withRelease(job, named, async (release, http) => {
        await this.versionInstaller.addRelease(http, release, job);
        return this.activate(release.version, job);
      });
    });
  }

  importFile(job: InstallJob, files: ImportFiles): Promise<string> {
    return this.runExclusive(job, async () => {
      const active = this.versions.readRecordIfValid()?.active;
      const present = active && existsSync(this.versions.binaryOf(active)) ? active : undefined;
      return this.activate(await importArchive(this.versionInstaller, files, present, job), job);
    });
  }

  /** Resolves with the newer version that is now active, or undefined if there is none. */
  update(job: InstallJob): Promise<string | undefined> {
    return this.runExclusive(job, async () => {
      const { active, pinned } = this.requireRecord();
      if (pinned)
        throw new InputError(
          `Codex is pinned to ${active}. Unpin it in Manage Codex Versions, or with "wheelhouse codex use ${active}".`,
        );
      return this.withRelease(job, undefined, async (release, http) => {
        if (!greaterThan(release.version, active)) return undefined;
        await this.versionInstaller.addRelease(http, release, job);
        return this.activate(release.version, job);
      });
    });
  }

  /** Like `update`, but the version stays pending until the next start. Skips one that the user rolled back. */
  prepareUpdate(job: InstallJob): Promise<void> {
    return this.runExclusive(job, () =>
      this.withRelease(job, undefined, async (release, http) => {
        if (!wantsUpdate(this.requireRecord(), release.version)) return;
        await this.versionInstaller.addRelease(http, release, job);
        job.report({ step: 'recording' });
        this.versions.updateRecord((record) => record && { ...record, pending: release.version });
        await this.removeOldVersions(job);
      }),
    );
  }

  /** Switches to an installed version, given as a number, `previous` or `latest`. Needs no network. */
  use(job: InstallJob, wanted: string, pinned = false): Promise<string> {
    return this.runExclusive(job, async () => {
      const version = this.installedVersion(wanted);
      await this.versionInstaller.verify(version);
      this.versions.updateRecord((record) => withActive(record, version, pinned));
      return version;
    });
  }

  /** Removes all but the active and the pending version, and any unfinished download. */
  prune(job: InstallJob): Promise<PruneResult> {
    return this.runExclusive(job, async () => {
      const { active, pending } = this.requireRecord();
      await this.versionInstaller.clearDownloads();
      const unwanted = this.versions.list().filter((each) => each !== active && each !== pending);
      const pruned = await this.versionInstaller.remove(unwanted);
      this.versions.updateRecord((record) =>
        record?.previous && pruned.removed.includes(record.previous)
          ? { ...record, previous: undefined }
          : undefined,
      );
      return pruned;
    });
  }

  private async activate(version: string, job: InstallJob): Promise<string> {
    job.report({ step: 'recording' });
    // Reinstalling the pinned version keeps it pinned.
    this.versions.updateRecord((record) =>
      withActive(record, version, record?.active === version && record.pinned),
    );
    this.options.log.info(`Installed Codex ${version} in ${this.versions.folderOf(version)}`);
    await this.removeOldVersions(job);
    return version;
  }

  /** A failed removal is only logged, because the install has already succeeded. */
  private async removeOldVersions(job: InstallJob): Promise<void> {
    job.report({ step: 'pruning' });
    await this.versionInstaller.remove(prunable(this.requireRecord(), this.versions.list())).catch(this.warn);
  }

  private installedVersion(wanted: string): string {
    const installed = this.versions.list();
    const word = wanted.trim().toLowerCase();
    const named = (): string | undefined => {
      if (word === 'latest') return installed[0];
      if (word !== 'previous') return parseVersionOrThrow(wanted);
      const record = this.requireRecord();
      return record.pending ? record.active : record.previous;
    };
    const version = named();
    if (version && installed.includes(version)) return version;
    const missing = version ? `Codex ${version} is not installed` : `There is no ${word} version`;
    throw new InputError(`${missing}. Installed: ${installed.join(', ') || 'none'}.`);
  }

  private requireRecord(): InstallRecord {
    const record = this.versions.readRecord();
    if (record) return record;
    throw new InputError('Wheelhouse has not installed Codex here. "wheelhouse codex install" does that.');
  }

  private async withRelease<T>(
    job: InstallJob,
    version: string | undefined,
    use: (release: Release, http: HttpClient) => Promise<T>,
  ): Promise<T> {
    const { env, settings, clientVersion } = this.options;
    if (version) requireSupportedVersion(version);
    const releases = releasesUrl(this.configured('mirror'));
    job.report({ step: 'finding' });
    const http = await HttpClient.open(withProxy(env, settings()), `codex-wheelhouse/${clientVersion}`);
    try {
      const release = await fetchRelease(http, releases, version, job.signal);
      requireSupportedVersion(release.version);
      return await use(release, http);
    } finally {
      await http.close();
    }
  }

  private runExclusive<T>(job: InstallJob, task: () => Promise<T>): Promise<T> {
    const { leases, log } = this.options;
    const reportWaiting = (holder: string): void => job.report({ step: 'waiting', holder });
    return this.queue.run(async () => {
      try {
        job.signal.throwIfAborted();
        while (!(await leases.tryAcquire(LEASE, ({ label }) => reportWaiting(label))))
          await sleep(LEASE_POLL_MS, undefined, { signal: job.signal });
        await this.versionInstaller.clearStaging().catch(this.warn);
        return await task().finally(() => this.versionInstaller.clearStaging().catch(this.warn));
      } catch (error) {
        job.signal.throwIfAborted();
        throw logCauses(explainFileError(error, this.versions.root), log);
      } finally {
        leases.release(LEASE);
      }
    });
  }

  private configured(name: 'path' | 'mirror'): ConfiguredValue | undefined {
    const { settings, env, userHome } = this.options;
    return configuredValue(name, settings(), env, userHome);
  }

  private readonly warn = (error: unknown): void =>
    this.options.log.warn(`Could not clean up ${this.versions.root}: ${messageOf(error)}`);
}

function parseVersionOrThrow(text: string): string {
  const version = parseVersion(text);
  if (!version) throw new InputError(`“${text}” is not a version. Write one like 0.177.3.`);
  return version;
}

function logCauses(error: unknown, log: Log): unknown {
  for (let link = error; link instanceof Error && link.cause; link = link.cause) {
    const { code = '' } = link.cause as NodeJS.ErrnoException;
    log.warn(redact(`Cause: ${messageOf(link.cause) || code}`));
  }
  return error;
}
