export { checkJob, withFetchedBranch } from './check-job';
export { JobCleanup, type ChangedWorktree } from './job-cleanup';
export { JobExecutor } from './job-executor';
export { currentRun, toRunResult } from './job-progress';
export { JobQueue } from './job-queue';
export type { JobSettings } from './job-settings';
export { JobStore, type JobRecord, type JobSpec } from './job-store';
export { describeOutage, isOutOfQuota, outageRetryDelay } from './outage';
export { WakeMarkers, type WakeMarker } from './wake-markers';
