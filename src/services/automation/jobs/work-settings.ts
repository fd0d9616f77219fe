// How the current settings of a monitor or schedule apply to jobs that it started earlier.
import type { AgentSettings } from '../../gate/api';
import type { Assignment, WorkRecord } from './work-store';

export type WorkSettings = Pick<Assignment, 'folder' | 'config' | 'variables'>;

/** False if the folder, worktree or profile differs: a job's conversation or run cannot change those. */
export function canGoOnWith(record: WorkRecord, { folder, config }: WorkSettings): boolean {
  const { profile, worktree } = record.config;
  return record.folder === folder && profile === config.profile && !worktree === !config.worktree;
}

export function agentSettingsOf({ config, event, variables = [] }: WorkRecord): AgentSettings {
  const { model, effort, access } = config;
  return { model, effort, access, variables: event && variables };
}

export function isOutdated(record: WorkRecord): boolean {
  return JSON.stringify(record.applied) !== JSON.stringify(agentSettingsOf(record));
}
