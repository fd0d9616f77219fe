import { describeFailed, troubleOf } from '../../shared/monitor-text';
import type { Runtime } from '../runtime/runtime';
import type { Finding } from './finding';

/** Reports only the monitors and schedules that have a problem. */
export async function* examineMonitors(runtime: Runtime): AsyncGenerator<Finding> {
  const { monitors, schedules } = runtime.open();
  for (const monitor of await monitors.list()) {
    const troubles = [troubleOf(monitor), monitor.failed > 0 && describeFailed(monitor.failed)].filter(
      Boolean,
    );
    if (troubles.length > 0)
      yield { id: 'monitors', status: 'warning', detail: `“${monitor.name}”: ${troubles.join(' ')}` };
  }
  for (const { name, lastRun } of await schedules.list())
    if (lastRun?.waitsForModel)
      yield { id: 'schedules', status: 'warning', detail: `“${name}”: ${lastRun.message}` };
}
