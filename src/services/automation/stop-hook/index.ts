export { StopHook, type StopHookStatus } from './stop-hook';
