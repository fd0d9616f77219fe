const MB = 1024 * 1024;
const GB = 1024 * MB;
const MINUTE = 60_000;

export interface Limits {
  /** A larger file is left out. */
  readonly fileBytes: number;
  /** The same for an ignored file. */
  readonly ignoredFileBytes: number;
  /** More ignored files than this of one type in one folder are data or a build's output, and are all left out. */
  readonly ignoredFileCount: number;
  /** A folder with more files than this, or more folders, gets no snapshot. Ignored folders do not count. */
  readonly fileCount: number;
  /** Nor does a folder whose covered files add up to more. */
  readonly folderBytes: number;
  /** Past this size, a collection keeps only its roots and what is within `graceMs`. */
  readonly storeBytes: number;
  /** How long a new snapshot or written blob is safe from collection without being a root. */
  readonly graceMs: number;
  /** How long a folder that is past a limit is not looked at again. */
  readonly verdictMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  fileBytes: 50 * MB,
  ignoredFileBytes: MB,
  ignoredFileCount: 50,
  fileCount: 200_000,
  folderBytes: 4 * GB,
  storeBytes: 5 * GB,
  graceMs: 10 * MINUTE,
  verdictMs: 5 * MINUTE,
};

export function describeBytes(bytes: number): string {
  if (bytes < MB) return `${bytes.toLocaleString('en-US')} bytes`;
  const [amount, unit] = bytes < GB ? [bytes / MB, 'MB'] : [bytes / GB, 'GB'];
  return `${Number(amount.toFixed(1))} ${unit}`;
}
