import { useLayoutEffect, useState } from 'preact/hooks';
import type { ComposerMessage } from '../../shared/composer';
import type { DraftAttachment } from '../../shared/mention-text';
import { useChat } from '../host/chat-context';
import { onHostMessage } from '../host/host';
import { ATTACHMENT_ICONS, CAPTURE_ICONS } from '../controls/attachment-chips';
import { runSlashCommand, type SlashCommand } from './slash-commands';
import {
  applyCompletion,
  filterByLabel,
  isLikelyPick,
  mentionText,
  tokenAfterEdit,
  tokenAt,
  type CompletionAnchor,
  type CompletionToken,
} from './completion';
import { isPlainKey } from '../controls/sending';
import { CAPTURE_CHOICES, type CaptureInput } from './use-captures';

const DEBOUNCE_MS = 60;

type CandidatesMessage = Extract<ComposerMessage, { type: 'candidates' }>;

export interface CompletionOption {
  readonly group: 'Commands' | 'Skills' | 'Editor' | 'Files and folders' | 'Conversations';
  readonly icon: string;
  readonly label: string;
  readonly detail: string;
  readonly isFolder?: boolean;
  readonly pick: () => void;
}

export interface CompletionState {
  readonly token?: CompletionToken;
  readonly options: readonly CompletionOption[];
  /** The option that Enter picks. With none, Enter sends the message. */
  readonly active?: number;
  readonly loading: boolean;
  readonly activate: (index: number) => void;
  /** Only typing opens the list. Moving the caret into a mention does not. */
  readonly onEdit: (text: string, caret: number) => void;
  /** Returns whether the list handled the key. */
  readonly handleKey: (event: KeyboardEvent) => boolean;
}

interface CompletionInput {
  readonly text: string;
  /** Absent while the message box lacks the focus, or has a selection. */
  readonly caret?: number;
  readonly attachments: readonly DraftAttachment[];
  readonly commands: readonly SlashCommand[];
  readonly capture: CaptureInput['add'];
  readonly isCodexReady: boolean;
  readonly replace: (text: string, caret: number) => void;
  /** Called when Enter was pressed while the list was loading, and there turned out to be nothing to pick. */
  readonly send: () => void;
}

/** The list that `/` and `@` open. The focus stays in the message box. */
export function useCompletion(input: CompletionInput): CompletionState {
  const { text, caret, commands } = input;
  const { request } = useChat();
  const [anchor, setAnchor] = useState<CompletionAnchor>();
  const [dismissedAt, setDismissedAt] = useState<number>();
  const [chosen, setChosen] = useState({ key: '', index: 0 });
  const [deferredEnter, setDeferredEnter] = useState<string>();
  const atCaret = anchor && caret !== undefined ? tokenAt(text, caret) : undefined;
  const typed = atCaret?.start === anchor?.start && text.slice(caret) === anchor?.rest ? atCaret : undefined;
  const token = typed?.start === dismissedAt ? undefined : typed;
  const { candidates, loading } = useCandidates(input.isCodexReady ? token : undefined);
  const options = token ? optionsFor(token) : [];
  const key = `${token?.trigger}${token?.query}`;
  const isChosen = chosen.key === key;
  const isLikely = options[0] && (token?.trigger === '/' || isLikelyPick(token?.query ?? '', options[0]));
  const active =
    isChosen && options[0] ? Math.min(chosen.index, options.length - 1) : isLikely ? 0 : undefined;
  const option = active === undefined ? undefined : options[active];
  const activate = (index: number): void => setChosen({ key, index });

  useLayoutEffect(() => {
    if (!typed) setDismissedAt(undefined);
    if (!token && chosen.key !== '') setChosen({ key: '', index: 0 });
    if (deferredEnter === undefined || loading) return;
    setDeferredEnter(undefined);
    if (deferredEnter === text && token) (option?.pick ?? input.send)();
  });

  function replace(next: string, at: number): void {
    setAnchor(undefined);
    input.replace(next, at);
  }

  function optionsFor(at: CompletionToken): CompletionOption[] {
    const found = (at.trigger === '/' ? filterByLabel(candidates, at.query) : candidates).map(
      (candidate): CompletionOption => {
        const { mention, label, detail } = candidate;
        const { kind } = mention;
        const pick = (): void => {
          const inserted = mentionText(candidate, input.attachments);
          const next = applyCompletion(text, at, inserted);
          replace(next.text, next.caret);
          request({ type: 'attach', mention, mentionedAs: inserted || undefined });
        };
        const group =
          kind === 'skill' ? 'Skills' : kind === 'conversation' ? 'Conversations' : 'Files and folders';
        return { group, icon: ATTACHMENT_ICONS[kind], label, detail, isFolder: kind === 'folder', pick };
      },
    );
    const commandOptions = (at.trigger === '/' ? filterByLabel(commands, at.query) : []).map(
      (command): CompletionOption => ({
        ...command,
        group: 'Commands',
        pick: () => runSlashCommand(command, text.slice(at.end).trim(), replace),
      }),
    );
    return at.trigger === '/' ? [...commandOptions, ...found] : withCaptures(at, found);
  }

  function withCaptures(at: CompletionToken, found: CompletionOption[]): CompletionOption[] {
    const query = at.query.toLowerCase();
    const captures = CAPTURE_CHOICES.filter(({ word, label }) =>
      [word, label.toLowerCase()].some((name) => name.startsWith(query)),
    ).map(({ source, word, label, detail }): CompletionOption => {
      const pick = (): void => {
        const next = applyCompletion(text, at, `@${word}`);
        replace(next.text, next.caret);
        input.capture(source, `@${word}`);
      };
      return { group: 'Editor', icon: CAPTURE_ICONS[source], label, detail, pick };
    });
    return [...captures, ...found];
  }

  function handleKey(event: KeyboardEvent): boolean {
    // Shift+Tab would move the focus to the list, which closes as the message box loses it.
    const isShiftTab = event.key === 'Tab' && event.shiftKey && !event.ctrlKey && options.length > 0;
    const name = isShiftTab ? 'ArrowUp' : event.key;
    if (!token || !(isShiftTab || isPlainKey(event))) return false;
    const next = { ArrowDown: (active ?? -1) + 1, ArrowUp: (active ?? 0) + options.length - 1 }[name];
    const wanted = name === 'Tab' ? (option ?? options[0]) : option;
    if (name === 'Escape') setDismissedAt(token.start);
    else if (next !== undefined && options.length > 0) activate(next % options.length);
    else if (name !== 'Enter' && name !== 'Tab') return false;
    else if (wanted && (!loading || ['Commands', 'Editor'].includes(wanted.group) || isChosen)) wanted.pick();
    // The visible options are for an earlier query, so defer Enter until the new ones arrive.
    else if (loading && name === 'Enter') setDeferredEnter(text);
    else return loading;
    return true;
  }

  const onEdit = (edited: string, at: number): void => setAnchor((open) => tokenAfterEdit(edited, at, open));
  return { token, options, active, loading, activate, onEdit, handleKey };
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
