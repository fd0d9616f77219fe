// `npm start [-- folder | --demo]`
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { tempDir } from '../../test/support/temp';
import { startDemo } from '../demo/demo';
import { SCENES } from '../demo/scenes';
import { pinnedCodex } from '../pinned-codex.mjs';
import { findDesktopEditor } from '../tooling/desktop';
import { prepareProfile } from '../tooling/editor-profile';
import { CACHE } from '../tooling/paths';
import { runMain } from '../tooling/run-main';
import { packageExtension } from '../tooling/vsix';
import { type Launch, openInBrowser, openOnDesktop } from './open-editor';

const USAGE = 'Usage: npm start -- [folder | --demo] [--port <number>]';
const OPTIONS = {
  demo: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  port: { type: 'string', default: '0' },
} as const;

runMain(async () => {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (positionals.length > (values.demo ? 0 : 1) || !/^\d+$/.test(values.port)) throw new Error(USAGE);

  const launch = values.demo ? await demoLaunch() : ordinaryLaunch(positionals[0]);
  const vsix = await packageExtension();
  const desktop = await findDesktopEditor();
  await (desktop ? openOnDesktop(desktop, launch) : openInBrowser(vsix, Number(values.port), launch));
  return 0;
});

function ordinaryLaunch(folder: string | undefined): Launch {
  // npm runs scripts in the project's root, and says here where it was called from.
  const workspace = folder && resolve(process.env.INIT_CWD ?? '.', folder);
  if (workspace && !existsSync(workspace)) throw new Error(`${workspace} does not exist.`);
  return {
    workspace,
    profile: prepareProfile(join(CACHE, 'profile')),
    env: { WHEELHOUSE_CODEX_PATH: process.env.WHEELHOUSE_CODEX_PATH ?? pinnedCodex().path },
    args: [],
    notes: workspace ? ['Trust the folder when VS Code asks: Wheelhouse stays off in Restricted Mode.'] : [],
  };
}

async function demoLaunch(): Promise<Launch> {
  const { workspace, env } = await startDemo();
  return {
    workspace,
    profile: prepareProfile(tempDir(), { 'workbench.startupEditor': 'readme' }),
    env: { ...env, WHEELHOUSE_CODEX_PATH: pinnedCodex().path },
    args: ['--disable-workspace-trust'],
    notes: [
      'Demo: the model is SCRIPTED. Codex, its commands and its edits are real. Try in the chat:',
      ...SCENES.map(({ example }) => `  ${example}`),
      `The sample project is in ${workspace}, and is deleted when the demo ends.`,
    ],
  };
}
