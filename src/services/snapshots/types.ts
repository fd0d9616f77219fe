/** The SHA-256 of some content, in hex. */
export type BlobId = string;

/** What is at a path. `mode` holds the permission bits; a symlink's blob is its target. */
export type SnapshotEntry =
  | { readonly kind: 'file'; readonly blob: BlobId; readonly mode: number }
  | { readonly kind: 'symlink'; readonly blob: BlobId }
  | { readonly kind: 'folder'; readonly mode: number };

/** `path` is relative to the snapshot's folder, with `/` on every platform. An absent side means nothing was there. */
export interface SnapshotChange {
  readonly path: string;
  readonly before?: SnapshotEntry;
  readonly after?: SnapshotEntry;
}

/** A path that a snapshot found, but whose content it does not store. */
export interface Omission {
  readonly path: string;
  /** `special` is a socket, a device, or a name that is not valid Unicode. */
  readonly reason: 'tooLarge' | 'unreadable' | 'nestedRepository' | 'special' | 'ignored';
}

/**
 * What a snapshot can cover besides the files that Git would: small ignored files, and nested repositories' files.
 * With `ignoredOmissions`, ignored folders and the ignored files that are too many to cover are omissions.
 */
export type ScanExtra = 'ignoredFiles' | 'ignoredOmissions' | 'repositories';

/** What a snapshot knows of one path. */
export interface PathLookup {
  /** Whether the snapshot would have included a file at the path, had there been one. */
  readonly isCovered: boolean;
  readonly isIgnored: boolean;
  readonly entry?: SnapshotEntry;
  /** Something was there, and was left out. */
  readonly isOmitted?: boolean;
}

/** Plain JSON, so that it can be stored and used again by another process. */
export interface Snapshot {
  /** A fingerprint: it changes exactly when a covered file or the metadata of an omission changes. */
  readonly tree: string;
  /** The id of the ignore rules that the snapshot was taken under. */
  readonly rules: string;
}

/** `limit` says in words which limit the folder exceeds, such as "more than 200,000 files". */
export type SnapshotResult = { readonly snapshot: Snapshot } | { readonly limit: string };

export interface SnapshotDiff {
  /** Sorted by path. An added or removed folder is listed, and so is everything in it. */
  readonly changes: readonly SnapshotChange[];
  /** Paths that either snapshot left out and that may have changed. Only an `ignored` one can also be in `changes`. */
  readonly omissions: readonly Omission[];
}

export interface GcRoots {
  readonly snapshots: readonly Snapshot[];
  readonly blobs: readonly BlobId[];
}
