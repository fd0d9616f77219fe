import { firstLine } from '../../../../shared/format';
import type { v2 } from '../generated';

/** Such as "the PreToolUse hook", with the event spelt as in a hooks file. */
export function hookName({ eventName }: v2.HookRunSummary): string {
  return `the ${eventName.replace(/^./, (first) => first.toUpperCase())} hook`;
}

/** What a person must know of a hook that has ended. One that only sends the model back to work has an item of its own. */
export function hookWarning(run: v2.HookRunSummary): string | undefined {
  const { status, eventName, entries } = run;
  const said = entries.filter(({ kind }) => kind !== 'context').map(({ text }) => firstLine(text, 500));
  const continuesTurn = status === 'blocked' && (eventName === 'stop' || eventName === 'subagentStop');
  if (continuesTurn || (status === 'completed' && said.length === 0)) return undefined;
  const verb = {
    running: 'says',
    completed: 'says',
    failed: 'failed',
    blocked: 'objected',
    stopped: 'stopped the turn',
  };
  const subject = `${hookName(run).replace(/^t/, 'T')} ${verb[status]}`;
  return said.length > 0 ? `${subject}: ${said.join(' ')}` : `${subject}.`;
}
