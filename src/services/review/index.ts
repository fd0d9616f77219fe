export { DOUBTS } from './changes/card-notes';
export { diffPaths, toFileDiffs, type FileDiff } from './changes/file-diffs';
export { markRenames } from './changes/mark-renames';
export { beginFileOperation, type FinishEdit } from './checkpoints/file-operation';
export {
  applyEdits,
  diffHunks,
  endingOf,
  toBytes,
  toLines,
  type Hunk,
  type LineEnding,
  type Lines,
} from './diff/lines';
export {
  blobId,
  bytesOf,
  mergeContent,
  sameContent,
  textLines,
  type ContentStore,
  type FsContent,
} from './files/content';
export { FolderView, readContent } from './files/folder-view';
export { GitHistory } from './files/git-history';
export { addLineCounts, isCoveredBy, loadLineDelta, type LineCounts } from './files/line-counts';
export { NO_BUFFERS, type UnsavedBuffers } from './files/unsaved-buffers';
export { createReview, type Review } from './review';
export type { TurnChange } from './store/turn-store';
export type { UndoNote, WriteJournal } from './store/undo-store';
export type { TurnRecorder } from './turns/turn-recorder';
export type { ChangeView } from './undo/change-hunks';
export type { Consent, UndoResult } from './undo/undo-result';
export type { AppliedLocation } from './unreviewed/apply-destinations';
export { applyRenamesToWrite, type WrittenChanges } from './unreviewed/apply-renames';
export type { PendingFileDiff } from './unreviewed/pending-file-diff';
export type { LineRange, UnreviewedFile } from './unreviewed/unreviewed-edits';
export { findMovedFiles, type CompletedWrite } from './write/moved-files';
export { redoneChanges, revertRequests, type WriteConflict, type WriteRequest } from './write/plan-changes';
