export type { SnapshotLimits } from './limits';
export { fileTypeKey } from './rules/ignore-scope';
export { hasInvalidUtf8 } from './scan/folder-listing';
export { classifyFsError, isStampReliable, stampText } from './scan/stamps';
export { readBytes } from './scan/store-file';
export { Snapshots } from './snapshots';
export { snapshotDatabaseFile } from './store/snapshot-database';
export { childPath } from './store/snapshot-tree';
export type { BlobId, GcRoots, Omission, PathLookup, Snapshot, SnapshotChange, SnapshotEntry } from './types';
