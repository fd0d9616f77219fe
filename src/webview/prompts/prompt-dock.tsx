import type { VNode } from 'preact';
import type { Prompt } from '../../shared/prompts';
import { memo } from '../host/memo';
import { ApprovalCard } from './approval-card';
import { ElicitationForm } from './elicitation-form';
import { QuestionsForm } from './questions-form';

/** Shows one prompt at a time. In a stack, answering one would move the next under the pointer. */
export const PromptDock = memo(({ prompts }: { readonly prompts: readonly Prompt[] }): VNode | null => {
  const [prompt] = prompts;
  if (!prompt) return null;
  const waiting = prompts.length - 1;
  switch (prompt.kind) {
    case 'command':
    case 'fileChange':
    case 'permissions':
      return <ApprovalCard key={prompt.id} prompt={prompt} waiting={waiting} />;
    case 'questions':
      return <QuestionsForm key={prompt.id} prompt={prompt} waiting={waiting} />;
    case 'elicitation':
      return <ElicitationForm key={prompt.id} prompt={prompt} waiting={waiting} />;
  }
});
