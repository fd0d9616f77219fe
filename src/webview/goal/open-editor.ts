type Listener = (objective: string | undefined) => void;

const listeners = new Set<Listener>();

/** Opens the goal's form above the composer, with this objective or else the current one. */
export function openGoalEditor(objective?: string): void {
  for (const listener of listeners) listener(objective);
}

export function onOpenGoalEditor(listener: Listener): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Call before removing the goal's focused control. */
export function focusComposerFromGoal(): void {
  if (!document.activeElement?.closest('.goal')) return;
  document.querySelector<HTMLElement>('.composer textarea')?.focus();
}
