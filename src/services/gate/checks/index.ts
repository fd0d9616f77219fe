export { runChecks, type RunChecksOptions } from './run-checks';
export { standaloneSandbox, type CheckSandbox } from './sandbox';
export { trySandbox } from './sandbox-trial';
