export type { ImportFiles } from './import-archive';
export type { InstallJob } from './install-job';
export { installProgressText, pruneResultText, versionLabels } from './install-text';
export { Installer, type InstallStatus } from './installer';
export { WindowInstalls } from './window-installs';
