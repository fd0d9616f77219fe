import type { VNode } from 'preact';
import type { Prompt } from '../../shared/prompts';
import { memo } from '../host/memo';
import { Approval } from './approval';
import { Elicitation } from './elicitation';
import { Questions } from './questions';

/** Shows one prompt at a time. In a stack, answering one would move the next under the pointer. */
export const PromptDock = memo(({ prompts }: { readonly prompts: readonly Prompt[] }): VNode | null => {
  const [prompt] = prompts;
  if (!prompt) return null;
  const waiting = prompts.length - 1;
  switch (prompt.kind) {
    case 'command':
    case 'fileChange':
    case 'permissions':
      return <Approval key={prompt.id} prompt={prompt} waiting={waiting} />;
    case 'questions':
      return <Questions key={prompt.id} prompt={prompt} waiting={waiting} />;
    case 'elicitation':
      return <Elicitation key={prompt.id} prompt={prompt} waiting={waiting} />;
  }
});
