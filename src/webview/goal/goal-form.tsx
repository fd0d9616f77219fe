import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { validateObjective, parseTokenBudget, type Goal } from '../../shared/goal';
import { useChat, useSingleRequest } from '../host/chat-context';
import { isImeKey } from '../controls/sending';
import { TextBox, TextError } from '../controls/text-box';
import { SubmitOrCancel } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { formatNumber } from '../text/format';

const BAD_BUDGET = 'Write the budget as a number of tokens, such as 200,000 or 200k, or leave it empty.';

interface GoalFormProps {
  readonly goal?: Goal;
  /** Replaces the goal's current objective in the form. */
  readonly objective?: string;
  readonly onClose: () => void;
}

/** Stays open until the host has saved the goal, so that no input is lost if it is rejected. */
export function GoalForm({ goal, objective: proposed, onClose }: GoalFormProps): VNode {
  const { sent, request } = useSingleRequest();
  const input = useRef<HTMLTextAreaElement>(null);
  const [edited] = useState(goal?.status === 'complete' ? undefined : goal);
  const [objective, setObjective] = useState(proposed || (edited?.objective ?? ''));
  const [budget, setBudget] = useState(edited?.tokenBudget ? formatNumber(edited.tokenBudget) : '');
  const [showErrors, setShowErrors] = useState(false);
  const tokenBudget = parseTokenBudget(budget);
  const problem =
    validateObjective(objective) ?? (/\S/.test(budget) && !tokenBudget ? BAD_BUDGET : undefined);
  const isSaved = goal?.objective === objective.trim() && goal.tokenBudget === tokenBudget;

  useLayoutEffect(() => input.current?.focus(), []);
  useLayoutEffect(() => {
    if (sent && isSaved) onClose();
  });

  // An objective that came from the message box returns there, unless it was saved.
  const chat = useChat();
  const unsaved = useRef('');
  unsaved.current = proposed && !isSaved ? objective : '';
  useLayoutEffect(
    () => () => void (unsaved.current && chat.request({ type: 'restoreText', text: unsaved.current })),
    [],
  );

  function save(): void {
    setShowErrors(true);
    if (!problem) request({ type: 'setGoal', objective, tokenBudget });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const saves = event.key === 'Enter' && !event.shiftKey;
    if (isImeKey(event) || !(saves || event.key === 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (saves) save();
    else onClose();
  }

  const submitLabel = edited ? 'Save' : 'Start Goal';
  const title = edited ? 'Edit goal' : 'Set a goal';
  return (
    <section class="goal goal-form" aria-label={title}>
      <div class="icon-line">
        <Icon name="target" />
        <span class="goal-status-label">{title}</span>
      </div>
      <TextBox
        inputRef={input}
        label="Objective"
        placeholder="Codex works on this, turn after turn, until it is done"
        value={objective}
        onChange={setObjective}
        onKeyDown={onKeyDown}
      />
      <label class="goal-budget">
        Token budget
        <input
          type="text"
          placeholder="No limit"
          value={budget}
          onInput={({ currentTarget }) => setBudget(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      {showErrors && problem && <TextError message={problem} />}
      <SubmitOrCancel label={submitLabel} disabled={sent} onSubmit={save} onCancel={onClose} />
    </section>
  );
}
