import * as vscode from 'vscode';
import { count, firstLine } from '../../shared/format';
import type { Run, StopReason } from '../../shared/gate';
import { redact } from '../../shared/redact';
import { holdReasons, notableLines, passVerdict } from '../../shared/verdict';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { escapeLinks } from '../ui/escape';
import { notifyDesktop } from '../ui/notify-desktop';
import { shortRunName, type RunArgs } from './run-list';

const MAX_MESSAGE_CHARS = 300;

interface Outcome {
  readonly verb: string;
  readonly show: (message: string, ...buttons: string[]) => Thenable<string | undefined>;
  /** The commands of each button, without `wheelhouse.run.`. A button only opens things, and never decides. */
  readonly buttons: Readonly<Record<string, readonly string[]>>;
}

const { showErrorMessage, showInformationMessage, showWarningMessage } = vscode.window;
const OPEN = { 'Open Run': ['open'] };

/** No notification says that the user stopped the run, or that there was nothing to do. */
const OUTCOMES: Readonly<Record<Exclude<StopReason['kind'], 'stopped' | 'noChange' | 'abandoned'>, Outcome>> =
  {
    passed: {
      verb: 'passed',
      show: showInformationMessage,
      buttons: { 'Open Report': ['openReport'], ...OPEN },
    },
    failed: { verb: 'failed', show: showErrorMessage, buttons: OPEN },
    blocked: { verb: 'is blocked', show: showWarningMessage, buttons: OPEN },
    held: { verb: 'is held', show: showWarningMessage, buttons: { Review: ['open', 'showBreaches'] } },
    planned: { verb: 'is planned', show: showInformationMessage, buttons: { 'Edit Plan': ['editPlan'] } },
    needsPerson: { verb: 'needs you', show: showWarningMessage, buttons: OPEN },
  };

/** One notification for each outcome, in the window that drove the run. */
export function registerRunNotifications(runtime: EditorRuntime): vscode.Disposable {
  // Notify once per outage: a monitor or a schedule keeps resuming its run while the model is down.
  const inOutage = new Set<string>();
  return runtime.whenLoaded(({ runs }) =>
    runs.onStopped(({ run, halt: stopReason }) => {
      if (!stopReason.outage || !inOutage.has(run.id)) void notify(run, stopReason, runtime);
      if (stopReason.outage) inOutage.add(run.id);
      else inOutage.delete(run.id);
    }),
  );
}

async function notify(run: Run, stopReason: StopReason, runtime: EditorRuntime): Promise<void> {
  if (stopReason.kind === 'stopped' || stopReason.kind === 'noChange' || stopReason.kind === 'abandoned')
    return;
  const { verb, show, buttons } = OUTCOMES[stopReason.kind];
  const outcome = stopReason.kind === 'passed' ? passVerdict(run.evidence).replace(/^Passed/, verb) : verb;
  const reason = firstLine(redact(reasonText(run, stopReason)), MAX_MESSAGE_CHARS);
  const text = `Gated run “${shortRunName(run)}” ${outcome}. ${reason}`.trim();
  notifyDesktop(runtime.services, text);
  const pressed = await show(escapeLinks(text), ...Object.keys(buttons));
  const target: RunArgs = { runId: run.id };
  for (const command of buttons[pressed ?? ''] ?? [])
    await vscode.commands.executeCommand(`wheelhouse.run.${command}`, target);
}

/** Uses a shorter text where the stop reason's own message would repeat the outcome. */
function reasonText(run: Run, { kind, message }: StopReason): string {
  const { tasks, blockers, breaches } = run;
  const notable = notableLines(run).length;
  if (kind === 'passed') return notable > 0 ? `It has ${count(notable, 'thing')} to look at.` : '';
  if (kind === 'planned') return `It has ${count(tasks.length, 'task')}, which you can edit before they run.`;
  if (kind === 'held') return [...breaches.map(({ summary }) => summary), ...holdReasons(run)].join(' ');
  if (kind === 'blocked') return blockers.findLast(({ status }) => status === 'open')?.reason ?? message;
  return message;
}
