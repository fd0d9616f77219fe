import * as vscode from 'vscode';
import type { Codex } from '../../services/codex/setup';
import type { AccountAction, InstallAction, SetupAction } from '../../shared/setup';
import { registerCommands } from '../ui/commands';
import { offerCommand } from '../ui/dialogs';
import type { EditorLog } from '../ui/log';
import { openMachineSettings, openWebPage } from '../ui/open';
import { confirmInterrupt, type IsBusy } from './confirm-interrupt';
import { chooseProgram, openConfig, reconnectCodex, setUpSandbox } from './connect';
import { importPersonalFiles, useOwnHome } from './own-home';
import { openSignInPage, signInWith } from './sign-in';

const INSTALL_GUIDE = 'https://developers.openai.com/codex/cli';
const SANDBOX_GUIDE = 'https://developers.openai.com/codex/concepts/sandboxing#prerequisites';
const RELOAD_WINDOW = 'workbench.action.reloadWindow';
const READ_AT_START = ['wheelhouse.codex.path', 'http.proxy', 'http.noProxy'];

/** `codex()` loads the services, so it is called only when a command runs. */
export function registerCodex(codex: () => Codex, log: EditorLog, isBusy: IsBusy): vscode.Disposable {
  let choosing = false;

  const commands: Record<Exclude<SetupAction, InstallAction | AccountAction>, () => unknown> = {
    reconnect: () => reconnectCodex(codex(), isBusy()),
    openConfig: () => openConfig(codex()),
    showLog: () => log.show(),
    dismissWarnings: () => codex().setup.dismissWarnings(),
    openCodexSettings: () => openMachineSettings('wheelhouse.codex'),
    openProxySettings: () => openMachineSettings('http.proxy'),
    async chooseCodex() {
      choosing = true;
      const chosen = await chooseProgram().finally(() => (choosing = false));
      if (chosen) await reconnectCodex(codex(), isBusy());
    },
    openInstallGuide: () => openWebPage(INSTALL_GUIDE),
    signInWithBrowser: () => signInWith(codex(), 'browser', isBusy),
    signInWithDeviceCode: () => signInWith(codex(), 'deviceCode', isBusy),
    signInWithApiKey: () => signInWith(codex(), 'apiKey', isBusy),
    openSignInPage: () => openSignInPage(codex().signIn),
    cancelSignIn: () => codex().signIn.cancel(),
    openSandboxGuide: () => openWebPage(SANDBOX_GUIDE),
    setUpSandbox: () => setUpSandbox(codex(), isBusy),
    importPersonalFiles: () => importPersonalFiles(codex()),
    useOwnHome: async () => (await confirmInterrupt(isBusy(), 'Reload')) && useOwnHome(codex()),
    keepPrivateHome: () => codex().setup.keepPrivateHome(),
  };

  return vscode.Disposable.from(
    registerCommands(commands, log),
    // Offer the restart instead of doing it, because the settings editor saves while the user is still typing.
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('wheelhouse.codex.home')) {
        void offerCommand('Reload the window to use the new Codex home.', 'Reload', RELOAD_WINDOW);
      } else if (change.affectsConfiguration('wheelhouse.codex.endpoint')) {
        void offerCommand('Reload the window to use the new endpoint.', 'Reload', RELOAD_WINDOW);
      } else if (!choosing && READ_AT_START.some((key) => change.affectsConfiguration(key))) {
        const message = 'Reconnect to Codex to apply the changed setting.';
        void offerCommand(message, 'Reconnect', 'wheelhouse.reconnect');
      }
    }),
  );
}
