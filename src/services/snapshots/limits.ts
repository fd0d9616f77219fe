const MB = 1024 * 1024;
const GB = 1024 * MB;
const MINUTE = 60_000;

export interface SnapshotLimits {
  /** A larger file is left out. */
  readonly fileBytes: number;
  /** A larger ignored file is left out. */
  readonly ignoredFileBytes: number;
  /** If a folder has more ignored files of one type, it is "crowded": they look like build output and are left out. */
  readonly ignoredFileCount: number;
  /** A folder with more files than this, or more folders, gets no snapshot. Ignored folders do not count. */
  readonly fileCount: number;
  /** A folder whose covered files add up to more bytes than this gets no snapshot. */
  readonly folderBytes: number;
  /** Past this size, garbage collection keeps only its roots and what is newer than `graceMs`. */
  readonly storeBytes: number;
  /** How long a new snapshot or written blob is safe from garbage collection without being a root. */
  readonly graceMs: number;
  /** How long a folder that exceeds a limit is refused without being scanned again. */
  readonly overLimitCacheMs: number;
}

export const DEFAULT_SNAPSHOT_LIMITS: SnapshotLimits = {
  fileBytes: 50 * MB,
  ignoredFileBytes: MB,
  ignoredFileCount: 50,
  fileCount: 200_000,
  folderBytes: 4 * GB,
  storeBytes: 5 * GB,
  graceMs: 10 * MINUTE,
  overLimitCacheMs: 5 * MINUTE,
};

export function describeBytes(bytes: number): string {
  if (bytes < MB) return `${bytes.toLocaleString('en-US')} bytes`;
  const [amount, unit] = bytes < GB ? [bytes / MB, 'MB'] : [bytes / GB, 'GB'];
  return `${Number(amount.toFixed(1))} ${unit}`;
}
