import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import newestFirst from 'semver/functions/rcompare';
import { replaceFile } from '../../platform/files/atomic-write';
import { decodeUtf8 } from '../../platform/files/text';
import { isProcessRunning } from '../../platform/process/is-process-running';
import { INSTALL_RECORD, VERSION_SCHEMA, type InstallRecord } from './install-record';

export const ENTRYPOINT = process.platform === 'win32' ? 'bin/codex.exe' : 'bin/codex';

export class DamagedRecordError extends Error {
  constructor(path: string, cause: unknown) {
    const advice =
      'Install Codex again, or switch to a version that is still there. Either writes a new one.';
    super(`The install record ${path} is damaged. ${advice}`, { cause });
  }
}

/** The managed install on disk. A version's folder is added and removed by a rename, so it is never incomplete. */
export class InstalledVersions {
  readonly root: string;

  constructor(dataFolder: string) {
    this.root = join(dataFolder, 'codex');
  }

  folderOf(version: string): string {
    return join(this.root, 'versions', version);
  }

  binaryOf(version: string): string {
    return join(this.folderOf(version), ENTRYPOINT);
  }

  /** Newest first. */
  list(): string[] {
    return this.namesIn('versions')
      .filter((name) => VERSION_SCHEMA.safeParse(name).success)
      .sort(newestFirst);
  }

  /** Returns undefined if there is no managed install. */
  readRecord(): InstallRecord | undefined {
    if (!existsSync(this.recordFile)) return undefined;
    const text = decodeUtf8(readFileSync(this.recordFile));
    try {
      return INSTALL_RECORD.parse(JSON.parse(text));
    } catch (error) {
      throw new DamagedRecordError(this.recordFile, error);
    }
  }

  readRecordIfValid(): InstallRecord | undefined {
    try {
      return this.readRecord();
    } catch (error) {
      if (error instanceof DamagedRecordError) return undefined;
      throw error;
    }
  }

  /** Synchronous, to keep the gap between the read and the write as short as possible. */
  updateRecord(change: (record: InstallRecord | undefined) => InstallRecord | undefined): void {
    const record = change(this.readRecordIfValid());
    if (record) replaceFile(this.recordFile, `${JSON.stringify(record, undefined, 2)}\n`);
  }

  /** Keeps a version from being pruned for as long as this process lives. */
  markInUse(version: string): void {
    mkdirSync(join(this.root, 'in-use'), { recursive: true });
    writeFileSync(join(this.root, 'in-use', `${process.pid}@${version}`), '');
  }

  async isInUse(version: string): Promise<boolean> {
    return this.markedInUse().includes(version) || isExecuting(this.binaryOf(version));
  }

  /** Also removes the markers of processes that have ended. */
  private markedInUse(): string[] {
    return this.namesIn('in-use').flatMap((name) => {
      const [pid, version] = name.split('@');
      if (version && isProcessRunning(Number(pid))) return version;
      rmSync(join(this.root, 'in-use', name), { force: true });
      return [];
    });
  }

  private get recordFile(): string {
    return join(this.root, 'install.json');
  }

  private namesIn(folder: string): string[] {
    const path = join(this.root, folder);
    return existsSync(path) ? readdirSync(path) : [];
  }
}

/** Also detects a Codex that we did not start: Linux and Windows refuse to open a running binary for writing. */
function isExecuting(binary: string): Promise<boolean> {
  return open(binary, 'r+').then(
    (file) => file.close().then(() => false),
    ({ code }: NodeJS.ErrnoException) => code === 'ETXTBSY' || code === 'EBUSY',
  );
}
