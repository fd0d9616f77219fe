/**
 * How Codex refuses to read a thread until its first turn is stored. It makes the file, fills it and then indexes it,
 * and has other words at each stage. "Not supported" is what it says of a file that is not yet indexed.
 */
export const UNWRITTEN =
  /not materialized yet|thread not loaded|no rollout found|rollout .* is empty|list_turns is not supported yet/;
