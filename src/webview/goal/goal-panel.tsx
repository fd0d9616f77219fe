import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ConversationState } from '../../shared/conversation';
import { isOverBudget, type Goal, type GoalAction } from '../../shared/goal';
import { useChat } from '../host/chat-context';
import { useFormDraft } from '../host/form-drafts';
import { IconButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { GoalForm, openedGoalDraft } from './goal-form';
import { goalProgress, GOAL_STATUS_LABELS } from './goal-text';
import './goal.css';
import { focusComposerFromGoal, onOpenGoalEditor, openGoalEditor } from './open-editor';

/** The conversation's goal, or the form that sets it. */
export function GoalPanel({ state }: { readonly state: ConversationState }): VNode | null {
  const { goal, retry, archived } = state;
  const [draft, setDraft] = useFormDraft('goal');
  const wantsFocus = useRef(false);
  useLayoutEffect(() =>
    onOpenGoalEditor((objective) => {
      wantsFocus.current = true;
      setDraft(openedGoalDraft(goal, draft, objective));
    }),
  );

  if (archived) return null;
  if (draft)
    return <GoalForm {...{ goal, draft, wantsFocus }} onChange={setDraft} onClose={() => setDraft()} />;
  if (!goal) return null;
  // Codex marks a goal as blocked when its turn fails, but a pending retry will resume it.
  return <GoalCard goal={retry && goal.status === 'blocked' ? { ...goal, status: 'active' } : goal} />;
}

function GoalCard({ goal }: { readonly goal: Goal }): VNode {
  const { request } = useChat();
  const { objective, status, tokenBudget, tokensUsed } = goal;
  const { icon, label } = GOAL_STATUS_LABELS[status];
  const isActive = status === 'active';
  const perform = (action: GoalAction): void => request({ type: 'goalAction', action });

  function remove(): void {
    focusComposerFromGoal();
    perform('remove');
  }

  return (
    <section class="goal" data-status={status} aria-label="Goal">
      <div class="icon-line">
        <Icon name={icon} />
        <span class="goal-status-label truncate">{label}</span>
        {status !== 'complete' && (isActive || !isOverBudget(goal)) && (
          <IconButton
            icon={isActive ? 'debug-pause' : 'debug-continue'}
            label={isActive ? 'Pause goal' : 'Continue goal'}
            title={isActive ? 'Pause the goal after this turn' : 'Continue the goal'}
            onClick={({ detail }) => detail < 2 && perform(isActive ? 'pause' : 'continue')}
          />
        )}
        <IconButton
          icon={status === 'complete' ? 'add' : 'edit'}
          label={status === 'complete' ? 'New goal' : 'Edit goal'}
          onClick={() => openGoalEditor()}
        />
        <IconButton icon="trash" label="Remove goal" onClick={remove} />
      </div>
      <div class="goal-objective plain-text" title={objective} dir="auto">
        {objective}
      </div>
      <div class="goal-progress">
        <span>{goalProgress(goal)}</span>
        {tokenBudget !== undefined && (
          <progress aria-label="Token budget used" max={tokenBudget} value={tokensUsed} />
        )}
      </div>
    </section>
  );
}
