import type { ComposerAction } from '../../shared/composer';
import type { ConversationState } from '../../shared/conversation';
import type { Chat } from '../host/chat-context';
import { openGoalEditor } from '../goal/open-editor';
import { contextSummary } from './picker-options';

export interface SlashCommand {
  readonly label: string;
  readonly icon: string;
  readonly detail: string;
  /** Whether the command takes the text after its name out of the draft. Otherwise that text is the draft. */
  readonly consumesText?: boolean;
  readonly run: (argument: string) => void;
}

/** The commands that `/` offers besides skills. None of them sends a message. */
export function slashCommands(
  { settings, context }: ConversationState,
  request: Chat['request'],
): SlashCommand[] {
  const editorAction = (action: ComposerAction) => (): void => request({ type: 'composerAction', action });
  return [
    {
      label: 'compact',
      icon: 'fold',
      detail: context ? contextSummary(context).label : 'Summarise the conversation to free context',
      run: () => request({ type: 'compact', wanted: true }),
    },
    {
      label: 'plan',
      icon: 'checklist',
      detail: settings.plan ? 'Leave plan mode' : 'Agree on a plan before any change',
      run: (argument) => {
        request({ type: 'configure', settings: { ...settings, plan: argument !== '' || !settings.plan } });
      },
    },
    {
      label: 'goal',
      icon: 'target',
      detail: 'Have Codex keep working towards an objective',
      consumesText: true,
      run: (argument) => openGoalEditor(argument || undefined),
    },
    {
      label: 'review',
      icon: 'code-review',
      detail: 'Ask Codex for a code review',
      consumesText: true,
      run: (instructions) => {
        request(
          instructions
            ? { type: 'review', instructions }
            : { type: 'composerAction', action: 'askForReview' },
        );
      },
    },
    {
      label: 'project',
      icon: 'folder',
      detail: 'Change or remove the project',
      run: editorAction('changeProject'),
    },
    {
      label: 'new',
      icon: 'add',
      detail: 'Start a new conversation',
      run: editorAction('newConversationFromDraft'),
    },
  ];
}

/** Sets the draft first, since the command may act on it. */
export function runSlashCommand(
  { consumesText, run }: SlashCommand,
  argument: string,
  replace: (text: string, caret: number) => void,
): void {
  const left = consumesText ? '' : argument;
  replace(left, left.length);
  run(argument);
}
