export { runChecks, type RunChecksOptions } from './run-checks';
