import type { SourceConfigOf } from '../../../../shared/monitor-sources';
import type { SpoolFeed } from './spooled-source';

const LABELS = { taskFailed: 'failed tasks', newErrors: 'new errors in Problems' };

/** Starts nothing, because the window that sees an event stores it, through `Monitors.push`. */
export function editorFeed({ on }: SourceConfigOf<'editor'>): SpoolFeed {
  return {
    label: LABELS[on],
    start: () => ({ dispose() {} }),
    // The window filters out the errors that an agent causes before it stores them, since it sees who edits.
    mayBeSelfCaused: () => false,
    diagnose: () => [
      { area: 'input', status: 'ok', message: 'Events come while an editor has the monitor’s folder open.' },
    ],
  };
}
