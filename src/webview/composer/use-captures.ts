import { useLayoutEffect, useState } from 'preact/hooks';
import type { ComposerCapture } from '../../shared/composer';
import { useChat } from '../host/chat-context';
import { onHostMessage } from '../host/host';

/** `word` is what follows the `@`. */
export const CAPTURE_CHOICES: readonly {
  readonly source: ComposerCapture;
  readonly word: string;
  readonly label: string;
  readonly detail: string;
}[] = [
  { source: 'problems', word: 'problems', label: 'Problems', detail: 'Errors and warnings' },
  { source: 'terminal', word: 'terminal', label: 'Terminal', detail: 'Last commands and output' },
  { source: 'diff', word: 'changes', label: 'Uncommitted Changes', detail: 'Staged, unstaged and new' },
];

export interface CaptureInput {
  /** Whether the host is still reading one. */
  readonly isReading: boolean;
  readonly error?: string;
  readonly add: (source: ComposerCapture, mentionedAs?: string) => void;
  readonly dismissError: () => void;
}

/** Attaches Problems, the terminal or the uncommitted changes. */
export function useCaptures(): CaptureInput {
  const { id, request } = useChat();
  const [awaited, setAwaited] = useState<readonly string[]>([]);
  const [error, setError] = useState<string>();

  useLayoutEffect(() => {
    setAwaited([]);
    setError(undefined);
  }, [id]);
  useLayoutEffect(
    () =>
      onHostMessage((message) => {
        if (message.type !== 'captured' || !awaited.includes(message.requestId)) return;
        setAwaited((all) => all.filter((requestId) => requestId !== message.requestId));
        if (message.refusal !== undefined) setError(message.refusal);
      }),
    [awaited],
  );

  function add(source: ComposerCapture, mentionedAs?: string): void {
    const requestId = crypto.randomUUID();
    setError(undefined);
    setAwaited((all) => [...all, requestId]);
    request({ type: 'capture', requestId, source, mentionedAs });
  }

  return { isReading: awaited.length > 0, error, add, dismissError: () => setError(undefined) };
}
