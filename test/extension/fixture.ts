// What the tests in the extension host share: one window, one workspace and one scripted model.
import type { RootHookObject } from 'mocha';
import * as vscode from 'vscode';
import { PLAN_AND_ASK, writeCodexHome } from '../support/codex-home';
import { defaultCodexHome } from '../support/private-environment';
import { type ScriptedModel, startModel } from '../support/scripted-model';

/** The private data folder. */
export const dataDir = process.env.WHEELHOUSE_HOME!;
export const codexHome = defaultCodexHome(dataDir);
/** The open folder, which starts empty. */
export const workspace = vscode.workspace.workspaceFolders![0]!.uri.fsPath;
/** Script it with `model.push(...)`. Its replies and recorded requests are cleared before each test. */
export let model: ScriptedModel;

/** Runs before any test file loads. */
export async function startFixture(): Promise<RootHookObject> {
  model = await startModel();
  writeCodexHome(codexHome, model.url, PLAN_AND_ASK);
  return { beforeEach: () => model.reset(), afterAll: () => model.close() };
}
