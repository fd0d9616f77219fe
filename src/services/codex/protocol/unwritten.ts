/**
 * Codex's errors for reading a thread whose first turn is not stored yet. It creates the file, fills it and then
 * indexes it, with a different message at each stage. "Not supported" is the one for a file that is not yet indexed.
 */
export const UNWRITTEN =
  /not materialized yet|thread not loaded|no rollout found|rollout .* is empty|list_turns is not supported yet/;
