import type { VNode } from 'preact';
import { RUN_ACTION_LABELS, type RunAction } from '../../shared/run-actions';
import type { RunCard } from '../../shared/run-card';
import { useChat } from '../host/chat-context';
import { Button } from '../controls/buttons';
import { MenuButton } from '../controls/menu';

/** `itemIds` defaults to the card's violations, so that a click never decides one that arrived later. */
export function useRunAction({
  id,
  violationIds,
}: RunCard): (action: RunAction, itemIds?: readonly string[]) => void {
  const { request } = useChat();
  return (action, itemIds = violationIds) => request({ type: 'runAction', action, runId: id, itemIds });
}

export function RunMenu({ run }: { readonly run: RunCard }): VNode {
  const runAction = useRunAction(run);
  const items = run.actions.map((action) => ({
    label: actionLabel(action, run),
    run: () => runAction(action),
  }));
  return <MenuButton icon="ellipsis" label="Actions of the run" items={items} />;
}

/** Buttons for the main next steps. The menu lists all actions. */
export function RunActions({ run }: { readonly run: RunCard }): VNode {
  const runAction = useRunAction(run);
  return (
    <div class="actions">
      {/* Keyed by index to keep the focus. Ignore a second click, which would hit the next action. */}
      {run.actions.slice(0, run.buttonCount).map((action, index) => (
        <Button
          key={index}
          secondary={index > 0 || run.isDriven}
          onClick={({ detail }) => detail < 2 && runAction(action)}
        >
          {actionLabel(action, run)}
        </Button>
      ))}
    </div>
  );
}

function actionLabel(action: RunAction, { actions, violations }: RunCard): string {
  if (action === 'resume' && actions.includes('editPlan')) return 'Run Plan';
  const isForAll = (action === 'accept' || action === 'reject') && violations.total > 1;
  return isForAll ? RUN_ACTION_LABELS[action].replace(/\w+/, '$& All') : RUN_ACTION_LABELS[action];
}
