import { execa } from 'execa';
import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { endBackgroundProcesses } from '../../test/support/background';
import { DEFAULT_MODEL, PLAN_AND_ASK, writeCodexHome } from '../../test/support/codex-home';
import { defaultCodexHome } from '../../test/support/private-environment';
import { startModel } from '../../test/support/scripted-model';
import { tempDir } from '../../test/support/temp';
import { demoSideReply } from './side-replies';
import { demoReply, THINGS_TO_TRY } from './model';

/** A fresh copy of the sample, and a data folder whose Codex talks to the scripted model. */
export async function startDemo() {
  const workspace = tempDir('corner-shop');
  cpSync(join(__dirname, 'sample'), workspace, { recursive: true });
  appendFileSync(join(workspace, 'README.md'), `\n${THINGS_TO_TRY}\n`);
  await makeRepository(workspace);

  const dataDir = tempDir();
  process.prependOnceListener('exit', () => endBackgroundProcesses(dataDir));
  const model = await startModel(demoReply, { side: demoSideReply });
  const codexHome = writeCodexHome(defaultCodexHome(dataDir), model.url, {
    ...PLAN_AND_ASK,
    model: DEFAULT_MODEL,
    providerName: 'Scripted demo model',
  });
  return {
    workspace,
    env: { WHEELHOUSE_HOME: dataDir, WHEELHOUSE_CODEX_HOME: codexHome },
    close: model.close,
  };
}

/** Creates a repository for trying branches and worktrees. The demo also runs without Git. */
async function makeRepository(workspace: string): Promise<void> {
  // The user's own configuration could sign the commit or run hooks.
  const env = { GIT_CONFIG_GLOBAL: join(workspace, 'none'), GIT_CONFIG_NOSYSTEM: '1' };
  const steps = [
    ['init', '--initial-branch=main'],
    ['config', 'user.name', 'Demo'],
    ['config', 'user.email', 'demo@example.com'],
    ['add', '.'],
    ['commit', '--message=Open the shop'],
  ];
  for (const step of steps) {
    if ((await execa('git', ['-C', workspace, ...step], { env, reject: false })).failed) return;
  }
}
