export { UsageMeter } from './usage-meter';
export { UsageStore } from './usage-store';
export { UsageTracker } from './usage-tracker';
