import * as vscode from 'vscode';
import { messageOf } from '../../shared/errors';
import { firstLine } from '../../shared/format';
import type { EditorRuntime } from '../runtime/editor-runtime';
import { workspaceFolders } from '../ui/current-editor';
import { inform } from '../ui/dialogs';
import { escapeIcons } from '../ui/escape';
import { openMachineSettings } from '../ui/open';
import { onSettingsChange, readSettings } from '../ui/settings';
import { Wizard } from '../ui/wizard';

const SCHEME = 'wheelhouse-prompt';
const PATHS = { own: '/Own prompt.md', result: '/With rules.md' };

const folder = (): string | undefined => workspaceFolders()[0];

/** Serves both sides of the preview diff, and refreshes them when the settings change. The query names the model. */
export function registerPromptPreview(runtime: EditorRuntime): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ path, query }) =>
        runtime.services.promptRules
          .preview(query, folder())
          .then(({ own, result }) => (path === PATHS.own ? own : result), messageOf),
    }),
    onSettingsChange('promptRules', () => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }),
  );
}

export async function showPromptPreview(runtime: EditorRuntime): Promise<void> {
  const model = await pickModel(runtime);
  if (!model) return;
  const { own, result, unmatched } = await runtime.services.promptRules.preview(model, folder());
  const sides = Object.values(PATHS).map((path) => vscode.Uri.from({ scheme: SCHEME, path, query: model }));
  await vscode.commands.executeCommand('vscode.diff', ...sides, `Prompt of ${model}: own ↔ with rules`);

  const { filterEnabled, injectionEnabled } = readSettings('promptRules');
  const areOff = !filterEnabled && !injectionEnabled;
  const notes = [
    own === result
      ? 'No rule changes this prompt.'
      : areOff && 'The rules are off. This is what switching them on would do.',
    unmatched.length > 0 &&
      `Nothing matches ${unmatched.map((text) => `“${firstLine(text, 40)}”`).join(', ')}.`,
  ].filter(Boolean);
  if (notes.length > 0) void offerRuleSettings(notes.join(' '));
}

export async function offerRuleSettings(message: string): Promise<void> {
  if (await inform(message, 'Open Settings')) await openMachineSettings('wheelhouse.promptRules');
}

async function pickModel(runtime: EditorRuntime): Promise<string | undefined> {
  const { setup } = runtime.services.codex;
  const { ready, models, defaultModel } = await setup.settled();
  if (!ready) throw new Error('Codex is not ready. The chat says why.');
  const ids = new Set([defaultModel ?? [], models.map(({ id }) => id)].flat());
  const choices = [...ids].map((id) => ({
    label: escapeIcons(id),
    description: id === defaultModel ? 'default' : undefined,
    choose: () => id,
  }));
  return new Wizard('Preview System Prompt').pick('Each model has its own prompt. Which one?', choices);
}
