export { chooseThread, NoThreadError, type FoundThread, type ThreadQuery } from './choose-thread';
export { deliverOnce } from './deliver-once';
export { MANAGED_ENDPOINT, type ServerChoice } from './discovery';
export { createExternalServers, type ExternalServers } from './external-servers';
export { OwnThreads } from './own-threads';
export { readProcessList } from './process-list';
export type { SendResult } from './send-external';
export { ServerHost } from './server-host';
