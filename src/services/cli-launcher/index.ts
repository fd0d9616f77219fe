export { readEditorRecord, settingsFromRecord } from './editor-record';
export { ensureLauncher, installCliLauncher } from './install-launcher';
