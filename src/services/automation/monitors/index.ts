export { createMonitors } from './create-monitors';
export type { MonitorDryRun, Monitors } from './monitors';
export type { RateLimits } from './rate-limits';
export { AgmsgInstallation } from './sources/agmsg/agmsg-installation';
export { agmsgMessageId, AgmsgSource } from './sources/agmsg/agmsg-source';
export type { SqlitePosition } from './sources/agmsg/sqlite-mailbox';
export type { HostEnvironment, SourceEvent } from './sources/monitor-source';
export { watchFiles } from './sources/watch-files';
export { webhookToken, webhookTokenFile } from './sources/webhook/webhook-token';
