import type * as z from 'zod';
import type { Conversation } from '../conversations';
import type { EditorWindows } from './editor-windows';

/** Codex cuts a tool's result at about 10,000 tokens. */
export const MAX_RESULT_CHARS = 20_000;

export const NO_EDITOR =
  'No editor is attached to this conversation: it runs from the command line or unattended, or its window is closed.';

export interface ToolCaller {
  readonly conversation: Pick<Conversation, 'deniedAmong' | 'recentlyChangedFiles'>;
  readonly folder: string;
  /** For a worktree, the folder that it was made from. */
  readonly origin?: string;
  readonly windows: EditorWindows;
  readonly maskSecrets: (text: string) => string;
}

export interface EditorTool<Input> {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Input>;
  /** Resolves with text that others wrote. An error's message has only our words and the model's. */
  run(input: Input, caller: ToolCaller): Promise<string>;
}
