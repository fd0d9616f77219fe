// How the current settings of a monitor or schedule apply to jobs that it started earlier.
import type { AgentSettings } from '../../gate';
import type { JobRecord, JobSpec } from './job-store';

export type JobSettings = Pick<JobSpec, 'folder' | 'config' | 'variables'>;

/** False if the folder, worktree or profile differs: a job's conversation or run cannot change those. */
export function canContinueWith(record: JobRecord, { folder, config }: JobSettings): boolean {
  const { profile, worktree } = record.config;
  return record.folder === folder && profile === config.profile && !worktree === !config.worktree;
}

export function jobAgentSettings({ config, event, variables = [] }: JobRecord): AgentSettings {
  const { model, effort, access } = config;
  return { model, effort, access, variables: event && variables };
}

export function hasStaleSettings(record: JobRecord): boolean {
  return JSON.stringify(record.applied) !== JSON.stringify(jobAgentSettings(record));
}
