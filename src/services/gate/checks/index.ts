export type { RunChecksOptions } from './run-check';
export { runChecks } from './run-checks';
export { standaloneSandbox, type CheckSandbox } from './check-sandbox';
export { trySandbox } from './try-sandbox';
