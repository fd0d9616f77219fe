export { verifyBinary } from './codex-binary';
export { CodexLauncher, type LauncherOptions } from './codex-launcher';
export { configuredValue, endpointSetting, type CodexSettings, type ConfiguredValue } from './codex-settings';
export type { CodexSetup } from './codex-setup';
export { configFile, readToml, rewriteConfig } from './config-file';
export { createCodex, type Codex, type CodexOptions } from './create-codex';
export {
  nextVersion,
  prunable,
  VERSION_SCHEMA,
  wantsUpdate,
  withActive,
  type InstallRecord,
} from './install-record';
export { ENTRYPOINT, InstalledVersions } from './installed-versions';
export { MERGED_CONFIG } from './merge-user-config';
export { configForAccountHome } from './portable-config';
export { withProxy } from './proxy';
export {
  archiveName,
  MAX_ARCHIVE_BYTES,
  MAX_UNPACKED_BYTES,
  OFFICIAL_API,
  OFFICIAL_PAGE,
  targetTriple,
} from './release-platform';
export type { SignInFlow } from './sign-in-flow';
export { filesUsedByHooks, MCP_LOGINS_FILE, SETUP_FILES, SETUP_FOLDERS } from './user-codex-home';
