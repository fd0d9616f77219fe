import { describeFailedDeliveries, monitorProblem } from '../../shared/monitor-text';
import type { CliRuntime } from '../runtime/cli-runtime';
import type { DoctorFinding } from './doctor-finding';

/** Reports only the monitors and schedules that have a problem. */
export async function* checkAutomation(runtime: CliRuntime): AsyncGenerator<DoctorFinding> {
  const { monitors, schedules } = runtime.open();
  for (const monitor of await monitors.list()) {
    const failures = monitor.failed > 0 && describeFailedDeliveries(monitor.failed);
    const problems = [monitorProblem(monitor), failures].filter(Boolean);
    if (problems.length > 0)
      yield { id: 'monitors', status: 'warning', detail: `“${monitor.name}”: ${problems.join(' ')}` };
  }
  for (const { name, lastRun } of await schedules.list())
    if (lastRun?.waitsForModel)
      yield { id: 'schedules', status: 'warning', detail: `“${name}”: ${lastRun.message}` };
}
