import * as vscode from 'vscode';
import type { Schedules } from '../../../services/automation/schedules/schedules';
import { describeRecurrence, formatMoment } from '../../../shared/recurrence-text';
import type { Schedule } from '../../../shared/schedules';
import { attendWhenNeeded } from '../attend';
import type { ChatViews } from '../../chat/chat-views';
import type { EditorLog } from '../../ui/log';
import { registerCommands, reportError } from '../../ui/commands';
import { confirm } from '../../ui/dialogs';
import { plainLabel } from '../../ui/plain-text';
import { Questions } from '../../ui/questions';
import type { Runtime } from '../../runtime/runtime';
import { ScheduleForm } from './form';
import { importTasks } from './import-tasks';
import type { ScheduleTarget } from './nodes';
import { SchedulesTree } from './tree';

const NOTE_MS = 8000;

/** The Schedules view and its commands. Also runs the scheduler while this window is open. */
export function registerSchedules(chats: ChatViews, runtime: Runtime, log: EditorLog): vscode.Disposable {
  const tree = new SchedulesTree(runtime);
  const schedules = (): Schedules => runtime.services.schedules;

  /** The palette passes no schedule, so the user picks among those that pass `filter`. */
  const onSchedule =
    (act: (schedule: Schedule) => unknown, fits: (schedule: Schedule) => boolean = () => true) =>
    async (target?: ScheduleTarget): Promise<void> => {
      const chosen = target
        ? schedules().get(target.scheduleId)
        : pick((await schedules().list()).filter(fits));
      const schedule = await chosen;
      if (schedule) await act(schedule);
    };

  async function create(): Promise<void> {
    const saved = await new ScheduleForm(runtime.services, 'New Schedule').create(chats.current);
    if (saved) await tree.show();
    noteNextRun(saved);
  }

  async function edit(schedule: Schedule): Promise<void> {
    noteNextRun(await new ScheduleForm(runtime.services, 'Edit Schedule').edit(schedule, schedule.id));
  }

  async function remove({ id, name }: Schedule): Promise<void> {
    const detail = 'Its history goes with it. Its conversations stay.';
    if (await confirm(`Delete the schedule “${name}”?`, detail, 'Delete')) schedules().remove(id);
  }

  async function openRun({ conversationId = '' }: ScheduleTarget): Promise<void> {
    const conversation = runtime.services.conversations.get(conversationId);
    if (!conversation) throw new Error('That conversation no longer exists.');
    await chats.reveal(conversation);
  }

  /** Not awaited: the promise lasts as long as the run, whose progress the tree shows. */
  const runNow = ({ id }: Schedule): void =>
    void schedules()
      .runNow(id)
      .catch((error: unknown) => reportError(error, log));

  const commands = {
    'schedule.new': create,
    'schedule.edit': onSchedule(edit),
    'schedule.runNow': onSchedule(runNow),
    'schedule.pause': onSchedule(
      ({ id }) => schedules().setPaused(id, true),
      ({ status }) => status === 'active',
    ),
    'schedule.resume': onSchedule(
      ({ id }) => schedules().setPaused(id, false),
      ({ status }) => status === 'paused',
    ),
    'schedule.delete': onSchedule(remove),
    'schedule.openRun': openRun,
    'schedule.search': () => tree.search(),
    'schedule.filter': () => tree.chooseStatus(),
    'schedule.showAll': () => tree.show(),
    'schedule.import': async () => (await importTasks(schedules().importer)) && tree.show(),
  };
  return vscode.Disposable.from(
    registerCommands(commands, log),
    attendWhenNeeded('schedules', runtime, log),
    tree,
  );
}

function pick(schedules: readonly Schedule[]): Promise<Schedule | undefined> {
  if (schedules.length === 0) throw new Error('There is no schedule that this applies to.');
  const choices = schedules.map((schedule) => ({
    label: plainLabel(schedule.name),
    description: describeRecurrence(schedule.when),
    choose: () => schedule,
  }));
  return new Questions('Schedules').pick('Which schedule?', choices);
}

function noteNextRun(saved: Schedule | undefined): void {
  if (saved?.nextRunAt === undefined) return;
  vscode.window.setStatusBarMessage(`$(calendar) Next run: ${formatMoment(saved.nextRunAt)}`, NOTE_MS);
}
