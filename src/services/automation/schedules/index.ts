export { createSchedules } from './create-schedules';
export type { ScheduleRepository } from './schedule-repository';
export type { Schedules } from './schedules';
