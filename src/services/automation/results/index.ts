export { createResults } from './create-results';
export type { Results, WorktreeRunOptions } from './results';
