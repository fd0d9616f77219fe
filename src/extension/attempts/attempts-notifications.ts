import * as vscode from 'vscode';
import type { BackgroundEnd } from '../../services/automation/background';
import type { Services } from '../../services/create-services';
import { attemptsTable, WINNER_ACTIONS } from '../../shared/attempts-table';
import { firstLine } from '../../shared/format';
import { redact } from '../../shared/redact';
import { runCommand } from '../ui/commands';
import { escapeLinks } from '../ui/escape';
import { notifyDesktop } from '../ui/notify-desktop';

const MAX_NAME_CHARS = 60;
const OPEN = 'Show Attempts';

/** One notification for a group, when its work ends. None says that the user stopped it. */
export async function notifyAttemptsEnded(
  services: Services,
  { kind, id, error }: BackgroundEnd,
): Promise<void> {
  const groupId = kind === 'attempts' ? id : (await services.runs.get(id))?.attempt?.groupId;
  const group = groupId === undefined ? undefined : await services.attempts.get(groupId);
  if (!group || (!error && !['won', 'taken', 'noWinner'].includes(group.status))) return;

  const { message, result, problem, resultActions } = attemptsTable(group);
  const outcome = error ?? [message, result, problem].filter(Boolean).join(' ');
  const text = `Attempts at “${firstLine(group.name, MAX_NAME_CHARS)}”: ${redact(outcome)}`;
  notifyDesktop(services, text);
  // A notification has room for four buttons, and the page has the rest.
  const actions = group.status === 'won' ? resultActions.slice(0, 3) : [];
  const { showInformationMessage, showWarningMessage } = vscode.window;
  const show = error || problem || group.status === 'noWinner' ? showWarningMessage : showInformationMessage;
  const pressed = await show(escapeLinks(text), OPEN, ...actions.map((action) => WINNER_ACTIONS[action]));
  const action = actions.find((each) => WINNER_ACTIONS[each] === pressed);
  // A notification can wait a long time, and the winner that it names may have been replaced.
  const isCurrent = (await services.attempts.get(group.id))?.winnerId === group.winnerId;
  if (action && isCurrent) await runCommand(`run.${action}`, { runId: group.winnerId });
  else if (pressed) await runCommand('attempts.open', { groupId: group.id });
}
