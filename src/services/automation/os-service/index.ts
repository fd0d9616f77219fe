export { createUserServices, launcherPath, launcherServiceSpec, type OsServiceHost } from './cli-service';
export type { ServiceFile, ServiceSpec } from './service-manager';
export type { ServiceStatus } from './user-services';
export { waitForUpgrade } from './wait-for-upgrade';
