import { answer, run, type Scene, succeeded } from '../scene';

const HOW_TO = `Run **Wheelhouse: New Schedule**, write **Give me a briefing** as the task, and choose any timetable.

You need not wait for it: press **Run Schedule Now** on its row in the **Schedules** view. Each run is a new conversation, listed under that row.`;

export const schedule: Scene = {
  example: 'Show me a schedule',
  shows: 'how to have a task done on a timetable',
  keywords: /\b(schedul|briefing)/i,
  *play(message) {
    if (!/\bbriefing/i.test(message)) return answer(HOW_TO);
    const passed = succeeded(yield run('node --test'));
    return answer(
      passed ? 'All tests pass.' : 'A test is failing. Send **Fix the failing test**, and I will.',
    );
  },
};
