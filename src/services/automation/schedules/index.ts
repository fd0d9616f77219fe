export { createSchedules } from './create-schedules';
export type { ScheduleImporter } from './schedule-importer';
export type { Schedules } from './schedules';
