/** Codex's errors while a thread's first turn is being stored, one per stage. "Not supported" means not yet indexed. */
export const THREAD_NOT_STORED =
  /not materialized yet|thread not loaded|no rollout found|rollout .* is empty|list_turns is not supported yet/;
