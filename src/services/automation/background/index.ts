export { BackgroundDriver } from './background-driver';
export { BackgroundProcesses } from './background-processes';
export type { BackgroundEnd, BackgroundWork } from './background-protocol';
export { serveWindow, type WindowOptions } from './serve-window';
