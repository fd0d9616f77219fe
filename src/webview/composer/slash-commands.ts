import type { ComposerAction } from '../../shared/composer';
import type { ConversationState } from '../../shared/conversation';
import type { Chat } from '../host/chat-context';
import { openGoalEditor } from '../goal/open-editor';
import { contextSummary } from './picker-options';

export interface SlashCommand {
  readonly label: string;
  readonly icon: string;
  readonly detail: string;
  /** `argument` is the text after the command's name. Returns the text to leave in the message box. */
  readonly run: (argument: string) => string;
}

/** The commands that `/` offers besides skills. None of them sends a message. */
export function slashCommands(
  { settings, context }: ConversationState,
  request: Chat['request'],
): SlashCommand[] {
  const keepingText =
    (action: () => void): SlashCommand['run'] =>
    (argument) => {
      action();
      return argument;
    };
  const editorAction = (action: ComposerAction): SlashCommand['run'] =>
    keepingText(() => request({ type: 'composerAction', action }));
  return [
    {
      label: 'compact',
      icon: 'fold',
      detail: context ? contextSummary(context).label : 'Summarise the conversation to free context',
      run: keepingText(() => request({ type: 'compact', wanted: true })),
    },
    {
      label: 'plan',
      icon: 'checklist',
      detail: settings.plan ? 'Leave plan mode' : 'Agree on a plan before any change',
      run: (argument) => {
        request({ type: 'configure', settings: { ...settings, plan: argument !== '' || !settings.plan } });
        return argument;
      },
    },
    {
      label: 'goal',
      icon: 'target',
      detail: 'Have Codex keep working towards an objective',
      run: (argument) => {
        openGoalEditor(argument || undefined);
        return '';
      },
    },
    {
      label: 'review',
      icon: 'code-review',
      detail: 'Ask Codex for a code review',
      run: editorAction('askForReview'),
    },
    {
      label: 'project',
      icon: 'folder',
      detail: 'Change or remove the project',
      run: editorAction('changeProject'),
    },
    { label: 'new', icon: 'add', detail: 'Start a new conversation', run: editorAction('newConversation') },
  ];
}
