export { PluginService } from './plugin-service';
export { parseServerAddress, validateServerName } from './server-address';
