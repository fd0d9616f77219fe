import type { Access } from '../../../shared/conversation';
import type { ScheduleConfig } from '../../../shared/schedules';

export interface SuggestedSchedule extends Pick<ScheduleConfig, 'name' | 'prompt' | 'when'> {
  /** A codicon. */
  readonly icon: string;
  readonly access: Access;
}

export const SUGGESTED_SCHEDULES: readonly SuggestedSchedule[] = [
  {
    icon: 'git-commit',
    name: 'Morning briefing',
    prompt:
      'Summarize the commits since the last working day and the changes that are not committed. ' +
      'Point out anything that looks unfinished or risky.',
    when: { kind: 'weekdays', time: '09:00' },
    access: 'read-only',
  },
  {
    icon: 'beaker',
    name: 'Nightly tests',
    prompt: 'Run the tests. For each failure, find the cause and propose a fix. Change no file.',
    when: { kind: 'daily', time: '03:00' },
    access: 'default',
  },
  {
    icon: 'book',
    name: 'Outdated docs',
    prompt:
      'Compare the documentation with this week’s commits, and list what it now gets wrong or leaves out.',
    when: { kind: 'weekly', weekday: 'fri', time: '16:00' },
    access: 'read-only',
  },
];
