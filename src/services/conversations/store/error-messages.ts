// Why a conversation cannot do what was asked, where several of its parts can find that out.

export const NO_MESSAGES = 'The conversation has no messages yet.';
export const ARCHIVED = 'This conversation is archived. Restore it to go on.';
export const CODEX_NOT_READY = 'Codex is not ready. The chat says why.';
export const TURN_RUNNING = 'Wait for the running turn, or stop it.';
export const MESSAGE_GONE = 'That message is no longer in the conversation.';
export const EARLIER_VERSION = 'This is an earlier version, which can only be read. Restore it to go on.';
