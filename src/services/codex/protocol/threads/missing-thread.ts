// Codex has no error code for a missing thread, and its message depends on the request.

export const MISSING_ON_DELETE = /no rollout found/;
export const MISSING_ON_READ = /no rollout found|thread not loaded/;
export const MISSING_ON_RESUME = /no rollout found|rollout .* is empty/;

/** Codex's errors while a thread's first turn is being stored, one per stage. "Not supported" means not yet indexed. */
export const THREAD_NOT_STORED =
  /not materialized yet|thread not loaded|no rollout found|rollout .* is empty|list_turns is not supported yet/;

/** The user types the id of an external thread, so it may also be unknown or malformed. */
export const THREAD_UNKNOWN = new RegExp(
  `${THREAD_NOT_STORED.source}|not loaded|not found|invalid thread id`,
);
