import * as vscode from 'vscode';
import type { Schedules } from '../../../services/automation/schedules';
import { describeRecurrence, formatDateTime } from '../../../shared/recurrence-text';
import type { Schedule } from '../../../shared/schedules';
import type { ChatViews } from '../../chat/chat-views';
import type { EditorRuntime } from '../../runtime/editor-runtime';
import { registerCommands, reportError } from '../../ui/commands';
import { confirm } from '../../ui/dialogs';
import { escapeIcons } from '../../ui/escape';
import type { EditorLog } from '../../ui/log';
import { Wizard } from '../../ui/wizard';
import { startWhenEnabled } from '../start-when-enabled';
import { importSchedules } from './import-schedules';
import { ScheduleForm } from './schedule-form';
import type { ScheduleArgs } from './schedule-nodes';
import { SchedulesTree } from './schedules-tree';

const STATUS_MS = 8000;

/** The Schedules view and its commands. Also runs the scheduler while this window is open. */
export function registerSchedules(
  chats: ChatViews,
  runtime: EditorRuntime,
  log: EditorLog,
): vscode.Disposable {
  const tree = new SchedulesTree(runtime);
  const schedules = (): Schedules => runtime.services.schedules;

  /** The palette passes no schedule, so the user picks among those that pass `filter`. */
  const withSchedule =
    (action: (schedule: Schedule) => unknown, filter: (schedule: Schedule) => boolean = () => true) =>
    async (target?: ScheduleArgs): Promise<void> => {
      const chosen = target
        ? schedules().get(target.scheduleId)
        : pickSchedule((await schedules().list()).filter(filter));
      const schedule = await chosen;
      if (schedule) await action(schedule);
    };

  async function create(): Promise<void> {
    const saved = await new ScheduleForm(runtime.services, 'New Schedule').create(chats.current);
    if (saved) await tree.show();
    showNextRun(saved);
  }

  async function edit(schedule: Schedule): Promise<void> {
    showNextRun(await new ScheduleForm(runtime.services, 'Edit Schedule').edit(schedule, schedule.id));
  }

  async function remove({ id, name }: Schedule): Promise<void> {
    const detail = 'Its history goes with it. Its conversations stay.';
    if (await confirm(`Delete the schedule “${name}”?`, detail, 'Delete')) schedules().remove(id);
  }

  /** Not awaited: the promise lasts as long as the run, whose progress the tree shows. */
  const runNow = ({ id }: Schedule): void =>
    void schedules()
      .runNow(id)
      .catch((error: unknown) => reportError(error, log));

  const commands = {
    'schedule.new': create,
    'schedule.edit': withSchedule(edit),
    'schedule.runNow': withSchedule(runNow),
    'schedule.pause': withSchedule(
      ({ id }) => schedules().setPaused(id, true),
      ({ status }) => status === 'active',
    ),
    'schedule.resume': withSchedule(
      ({ id }) => schedules().setPaused(id, false),
      ({ status }) => status === 'paused',
    ),
    'schedule.delete': withSchedule(remove),
    'schedule.openRun': ({ conversationId = '' }: ScheduleArgs) => chats.revealById(conversationId),
    'schedule.search': () => tree.search(),
    'schedule.filter': () => tree.chooseStatus(),
    'schedule.showAll': () => tree.show(),
    'schedule.import': async () => (await importSchedules(runtime.services.codexGui)) && tree.show(),
  };
  return vscode.Disposable.from(
    registerCommands(commands, log),
    startWhenEnabled('schedules', runtime, log),
    tree,
  );
}

function pickSchedule(schedules: readonly Schedule[]): Promise<Schedule | undefined> {
  if (schedules.length === 0) throw new Error('There is no schedule that this applies to.');
  const choices = schedules.map((schedule) => ({
    label: escapeIcons(schedule.name),
    description: describeRecurrence(schedule.when),
    choose: () => schedule,
  }));
  return new Wizard('Schedules').pick('Which schedule?', choices);
}

function showNextRun(saved: Schedule | undefined): void {
  if (saved?.nextRunAt === undefined) return;
  vscode.window.setStatusBarMessage(`$(calendar) Next run: ${formatDateTime(saved.nextRunAt)}`, STATUS_MS);
}
