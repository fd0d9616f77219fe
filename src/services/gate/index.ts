export type { AgentSettings, DriveOptions, RunRequest, Runs, StoredPass, StoredResult } from './api';
export { DAMAGED_RUN, gatePasses } from './conditions';
export { findReports } from './guard/find-reports';
export { excludePaths } from './guard/project-paths';
export { withDependencies } from './profiles/dependencies';
export { findProfiles, findTemplates, gateFolder, resolveGateFile } from './profiles/gate-files';
export { parseProfile } from './profiles/profile';
export type { Check, Profile } from './profiles/profile-types';
export { runReport } from './run-report';
export { nameOnFirstMessage } from './runs/agent/supervise-turn';
export { createRuns, gateRoots } from './runs/create-runs';
export type { CrossTester } from './runs/cross-tester';
export { hasOwnWorktree } from './runs/run-abandoner';
export { validateRunRequest } from './runs/run-creator';
export { isSameName } from './runs/state/run-repository';
export {
  awaitsResume,
  upgradeStopMessage,
  wasInterrupted,
  type RunStoppedError,
} from './runs/state/stop-reasons';
export { WorkClock } from './runs/state/work-clock';
export type { WatchFolder } from './runs/verification/change-batcher';
export { sourceLanguage } from './syntax/parse-source';
export type { CurrentRun, currentRunIn } from './current-run';
