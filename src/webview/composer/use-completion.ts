import { useLayoutEffect, useState } from 'preact/hooks';
import type { ComposerMessage } from '../../shared/composer';
import { useChat } from '../host/chat-context';
import { onHostMessage } from '../host/host';
import { ATTACHMENT_ICONS } from '../controls/attachment-chips';
import type { SlashCommand } from './slash-commands';
import { applyCompletion, filterByLabel, tokenAt, mentionText, type CompletionToken } from './completion';
import { isPlainKey } from '../controls/sending';

const DEBOUNCE_MS = 60;

type CandidatesMessage = Extract<ComposerMessage, { type: 'candidates' }>;

export interface CompletionOption {
  readonly group: 'Commands' | 'Skills' | 'Files and folders' | 'Conversations';
  readonly icon: string;
  readonly label: string;
  readonly detail: string;
  readonly pick: () => void;
}

export interface CompletionState {
  readonly token?: CompletionToken;
  readonly options: readonly CompletionOption[];
  readonly active: number;
  readonly loading: boolean;
  readonly activate: (index: number) => void;
  /** Returns whether the list handled the key. */
  readonly handleKey: (event: KeyboardEvent) => boolean;
}

interface CompletionInput {
  readonly text: string;
  /** Absent while the message box lacks the focus, or has a selection. */
  readonly caret?: number;
  readonly commands: readonly SlashCommand[];
  readonly isCodexReady: boolean;
  readonly replace: (text: string, caret: number) => void;
  /** Called when Enter was pressed while the list was loading, and the list turned out empty. */
  readonly send: () => void;
}

/** The list that `/` and `@` open. The focus stays in the message box. */
export function useCompletion(input: CompletionInput): CompletionState {
  const { text, caret, commands, replace } = input;
  const { request } = useChat();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const [chosen, setChosen] = useState({ key: '', index: 0 });
  const [deferredEnter, setDeferredEnter] = useState<string>();
  const typed = caret === undefined ? undefined : tokenAt(text, caret);
  const token = typed?.start === dismissedAt ? undefined : typed;
  const { candidates, loading } = useCandidates(input.isCodexReady ? token : undefined);
  const options = token ? optionsFor(token) : [];
  const key = `${token?.trigger}${token?.query}`;
  const active = chosen.key === key ? Math.min(chosen.index, options.length - 1) : 0;
  const activate = (index: number): void => setChosen({ key, index });

  useLayoutEffect(() => {
    if (!typed) setDismissedAt(undefined);
    if (deferredEnter === undefined || loading) return;
    setDeferredEnter(undefined);
    if (deferredEnter === text && token) (options[active]?.pick ?? input.send)();
  });

  function optionsFor(at: CompletionToken): CompletionOption[] {
    const found = (at.trigger === '/' ? filterByLabel(candidates, at.query) : candidates).map(
      (candidate): CompletionOption => {
        const { mention, label, detail } = candidate;
        const { kind } = mention;
        const pick = (): void => {
          request({ type: 'attach', mention });
          const next = applyCompletion(text, at, mentionText(candidate));
          replace(next.text, next.caret);
        };
        const group =
          kind === 'skill' ? 'Skills' : kind === 'conversation' ? 'Conversations' : 'Files and folders';
        return { group, icon: ATTACHMENT_ICONS[kind], label, detail, pick };
      },
    );
    const commandOptions = (at.trigger === '/' ? filterByLabel(commands, at.query) : []).map(
      ({ run, ...shown }): CompletionOption => ({
        ...shown,
        group: 'Commands',
        pick: () => replace(run(text.slice(at.end).trim()), 0),
      }),
    );
    return [...commandOptions, ...found];
  }

  function handleKey(event: KeyboardEvent): boolean {
    // Shift+Tab would move the focus to the list, which closes as the message box loses it.
    const isShiftTab = event.key === 'Tab' && event.shiftKey && !event.ctrlKey && options.length > 0;
    const name = isShiftTab ? 'ArrowUp' : event.key;
    if (!token || !(isShiftTab || isPlainKey(event))) return false;
    const step = { ArrowDown: 1, ArrowUp: options.length - 1 }[name];
    const option = options[active];
    if (name === 'Escape') setDismissedAt(token.start);
    else if (step !== undefined && option) activate((active + step) % options.length);
    else if (name !== 'Enter' && name !== 'Tab') return false;
    else if (option && (!loading || option.group === 'Commands' || chosen.key === key)) option.pick();
    // The visible options are for an earlier query, so defer Enter until the new ones arrive.
    else if (loading && name === 'Enter') setDeferredEnter(text);
    else return loading;
    return true;
  }

  return { token, options, active, loading, activate, handleKey };
}

/** Keeps the previous results while new ones load, so that the list does not flicker. */
function useCandidates(
  token: CompletionToken | undefined,
): Pick<CandidatesMessage, 'candidates'> & { readonly loading: boolean } {
  const { request } = useChat();
  const [found, setFound] = useState<CandidatesMessage>();
  const trigger = token?.trigger;
  const query = token?.trigger === '@' ? token.query : '';

  useLayoutEffect(() => {
    if (!trigger) return setFound(undefined);
    const timer = setTimeout(() => request({ type: 'lookUp', trigger, query }), DEBOUNCE_MS);
    const stopListening = onHostMessage((message) => {
      if (message.type === 'candidates' && message.trigger === trigger && message.query === query)
        setFound(message);
    });
    return () => {
      clearTimeout(timer);
      stopListening();
    };
  }, [trigger, query, request]);

  const current = found?.trigger === trigger ? found : undefined;
  return {
    candidates: current?.candidates ?? [],
    loading: trigger !== undefined && current?.query !== query,
  };
}
