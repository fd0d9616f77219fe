export { readEditorRecord, recordedSettings, settingsFromRecord } from './editor-record';
export { ensureLauncher, installCliLauncher } from './install-launcher';
