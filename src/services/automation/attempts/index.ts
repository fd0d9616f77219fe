export type { Attempts } from './attempts';
export { createAttempts } from './create-attempts';
export type { AttemptsRequest } from './group-record';
