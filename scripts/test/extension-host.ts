// Runs mocha inside a real extension host: desktop VS Code's where there is one, else code-server's.
import { runTests } from '@vscode/test-electron';
import { join, resolve } from 'node:path';
import { format } from 'node:util';
import { launchEditor } from '../../test/support/editor';
import { createPrivateEnvironment, type PrivateEnvironment } from '../../test/support/private-environment';
import { tempDir } from '../../test/support/temp';
import { ensureBrowser } from '../tooling/browser';
import { serverPath } from '../tooling/code-server';
import { findDesktopEditor } from '../tooling/desktop';
import { prepareProfile, withoutParentEditor } from '../tooling/editor-profile';
import { ensureCodeServer, vscodeOptions } from '../tooling/install-code-server';
import { withLock } from '../tooling/lock';
import { pathFromEnvironment, ROOT } from '../tooling/paths';
import { buildForRelease } from '../tooling/vsix';
import type { Suite } from './layers';

const SUITE_TIMEOUT_MS = 10 * 60_000;
const ENTRY = join(ROOT, 'test', 'extension', 'index.cjs');

/** The workbench's own log arrives mixed with mocha's report. */
const WORKBENCH_CHATTER =
  /^(Resolv\w+ connection token|Creating a socket|Creation of workbench|Updating additional|Ignoring fetching|Timed out waiting for authentication|\[(reconnection|Service Worker|AgentHost|AccountPolicy))/;

/** A newly opened chat takes the focus after a delay, which would close an open picker. */
const SETTINGS = { 'workbench.quickOpen.closeOnFocusLost': false };

type Launch = Pick<PrivateEnvironment, 'workspace' | 'env'> & { readonly extension: string };

export async function runInExtensionHost({ files, mochaOptions, countsFile }: Suite): Promise<void> {
  const desktop = await findDesktopEditor();
  if (!desktop) {
    await ensureCodeServer();
    await ensureBrowser();
  }
  const prebuilt = pathFromEnvironment('WHEELHOUSE_EXTENSION_DIR');
  const { workspace, env } = createPrivateEnvironment();
  const suiteEnv = {
    WHEELHOUSE_TEST_SUITE: JSON.stringify({ files, mochaOptions }),
    WHEELHOUSE_TEST_COUNTS: countsFile,
  };
  const launch = { workspace, env: { ...env, ...suiteEnv }, extension: resolve(prebuilt ?? ROOT) };

  // The host loads dist/ lazily, so hold the build lock until the suite ends.
  await withLock('editor', () =>
    withLock('build', async () => {
      if (!prebuilt) await buildForRelease();
      console.log(`Running in ${desktop ?? 'code-server'}`);
      await (desktop ? runOnDesktop(desktop, launch) : runInCodeServer(launch));
    }),
  );
}

async function runOnDesktop(executable: string, { workspace, env, extension }: Launch): Promise<void> {
  const profile = prepareProfile(tempDir(), { ...SETTINGS, 'update.mode': 'none' });
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: extension,
    extensionTestsPath: ENTRY,
    extensionTestsEnv: withoutParentEditor(env),
    // Under a private HOME, asking for the system's keychain would open a dialog.
    launchArgs: [workspace, ...profile.args, '--use-inmemory-secretstorage'],
  });
}

async function runInCodeServer({ workspace, env, extension }: Launch): Promise<void> {
  const remote = (path: string) => `vscode-remote://remote${encodeURI(serverPath(path))}`;
  const ended = Promise.withResolvers<string | undefined>();
  const editor = await launchEditor({
    workspace,
    env,
    // Match the desktop: code-server turns auto-save on by default.
    settings: { ...SETTINGS, 'files.autoSave': 'off' },
    // Without this option the workbench silently ignores the payload.
    serverArgs: vscodeOptions(['enable-smoke-test-driver']),
    allBuiltIn: true,
    payload: { extensionDevelopmentPath: remote(extension), extensionTestsPath: remote(ENTRY) },
    async onPage(page) {
      await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
        const line = format(...args);
        if (!WORKBENCH_CHATTER.test(line)) console.log(line);
      });
      await page.exposeFunction('codeAutomationExit', (code: number) => {
        ended.resolve(code === 0 ? undefined : `the extension host ended with exit code ${code}.`);
      });
      page.on('crash', () => ended.resolve('the browser crashed.'));
    },
  });
  const deadline = setTimeout(ended.resolve, SUITE_TIMEOUT_MS, 'the suite did not finish in time.');
  const problem = await ended.promise;
  clearTimeout(deadline);
  await editor.close();
  if (problem) throw new Error(problem);
}
