import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** No welcome pages, no built-in chat, and nothing that contacts another host. */
const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': 'off',
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'terminal.integrated.gpuAcceleration': 'off', // Keeps a terminal's text in the DOM.
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export interface EditorProfile {
  readonly dir: string;
  readonly extensionsDir: string;
  /** The arguments that make VS Code or code-server use this profile instead of the user's own. */
  readonly args: readonly string[];
}

/** Settings that an earlier run left in `dir` are kept. */
export function prepareProfile(dir: string, settings: object = {}): EditorProfile {
  const dataDir = join(dir, 'data');
  const extensionsDir = join(dir, 'extensions');
  writeSettings(join(dataDir, 'User'), { ...QUIET_SETTINGS, ...settings });
  // code-server shows a remote window, which reads machine-scoped settings from a separate file.
  const ofMachine = Object.entries(settings).filter(([key]) =>
    /^wheelhouse\.(codex|inbox|usage|promptRules)\./.test(key),
  );
  writeSettings(join(dataDir, 'Machine'), Object.fromEntries(ofMachine));
  return { dir, extensionsDir, args: [`--user-data-dir=${dataDir}`, `--extensions-dir=${extensionsDir}`] };
}

function writeSettings(folder: string, settings: object): void {
  const file = join(folder, 'settings.json');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(settings, null, 2));
}

/** Removes a VS Code terminal's variables, which would send the launch to the editor that is already open. */
export function withoutParentEditor(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.keys(process.env).filter((name) => /^(VSCODE_|ELECTRON_|CODE_SERVER_)/.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    // Tells VS Code that the environment is complete, so it does not replace it with a login shell's.
    VSCODE_CLI: '1',
    ...env,
  };
}
