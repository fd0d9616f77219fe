// The type of a demo scene, and helpers for writing one.
import { exec, pause, type Step, text } from '../../test/support/replies';

const WORD_MS = 20;
const LABEL = '_Scripted demo reply._';

export interface Scene {
  /** A message that starts the scene, offered in the help reply and the sample's README. */
  readonly example: string;
  readonly shows: string;
  readonly keywords: RegExp;
  /**
   * Yields each reply that ends in one tool call and gets the tool's output back; returns the last reply.
   * It is played again from the start for every request, so it may depend on nothing but the message and those outputs.
   */
  play(message: string): Generator<readonly Step[], readonly Step[], string>;
}

const paced = (events: readonly Step[]): Step[] => events.flatMap((event) => [event, pause(WORD_MS)]);

export const remark = (markdown: string) => paced(text(markdown, { phase: 'commentary' }));

export const answer = (markdown: string) => paced(text(`${markdown}\n\n${LABEL}`, { phase: 'final_answer' }));

/** Runs a command without a login shell, whose profile may take Node off PATH. */
export const run = (command: string, args: object = {}) =>
  exec(command, { login: false, yield_time_ms: 30_000, ...args });

/** Whether a command or a patch worked, going by what Codex told the model. */
export const succeeded = (output: string) => /^(Process exited with code|Exit code:) 0$/m.test(output);
