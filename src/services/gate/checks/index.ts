export { runChecks, type RunChecksOptions } from './run-checks';
export { standaloneSandbox, type CheckSandbox } from './check-sandbox';
export { trySandbox } from './try-sandbox';
