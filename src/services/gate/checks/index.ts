export { runChecks, type RunChecksOptions } from './run-checks';
export { standaloneSandbox, type Sandbox } from './sandbox';
export { trySandbox } from './sandbox-trial';
