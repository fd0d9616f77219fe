// How the present settings of a monitor or schedule bear on work that it started earlier.
import type { AgentSettings } from '../../gate/api';
import type { Assignment, WorkRecord } from './work-store';

export type WorkSettings = Pick<Assignment, 'folder' | 'config' | 'variables'>;

/** Its conversation or run cannot move to another folder, worktree or profile. */
export function canGoOnWith(record: WorkRecord, { folder, config }: WorkSettings): boolean {
  const { profile, worktree } = record.config;
  return record.folder === folder && profile === config.profile && !worktree === !config.worktree;
}

export function agentSettingsOf({ config, event, variables = [] }: WorkRecord): AgentSettings {
  const { model, effort, access } = config;
  return { model, effort, access, variables: event && variables };
}

/** Whether its conversation or run has yet to be given the settings of the record. */
export function isOutdated(record: WorkRecord): boolean {
  return JSON.stringify(record.applied) !== JSON.stringify(agentSettingsOf(record));
}
