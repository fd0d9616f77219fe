import type { Answer, Prompt } from '../../../shared/prompts';
import { Emitter } from '../../platform/events';

/** What Codex waits for a person to answer in one conversation, oldest first. */
export class OpenPrompts {
  private readonly open = new Map<string, { prompt: Prompt; answer: (answer: Answer) => void }>();
  private readonly added = new Emitter<Prompt>();

  readonly onAdded = this.added.event;

  constructor(private readonly onChanged: () => void) {}

  list(): Prompt[] {
    return [...this.open.values()].map(({ prompt }) => prompt);
  }

  add(prompt: Prompt, answer: (answer: Answer) => void): void {
    this.open.set(prompt.id, { prompt, answer });
    this.onChanged();
    this.added.fire(prompt);
  }

  /** The first answer counts. A second one, from a double click or another view, finds nothing. */
  answer(promptId: string, answer: Answer): boolean {
    const open = this.open.get(promptId);
    open?.answer(answer);
    this.close(promptId);
    return open !== undefined;
  }

  close(promptId: string): void {
    if (this.open.delete(promptId)) this.onChanged();
  }

  closeAll(): void {
    for (const promptId of this.open.keys()) this.close(promptId);
  }
}
