export { createUserServices, launcherPath, launcherServiceSpec, type OsServiceHost } from './cli-service';
export { keepLogSmall } from './rotate-log';
export type { ServiceFile, ServiceSpec } from './service-manager';
export type { ServiceStatus } from './user-services';
export { waitForUpgrade } from './wait-for-upgrade';
