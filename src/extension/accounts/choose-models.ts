// The questions about a provider's models. Each resolves with undefined if the user cancels.
import * as vscode from 'vscode';
import type { ConnectionTest, ProviderDraft } from '../../services/codex/accounts';
import { messageOf } from '../../shared/errors';
import { withCancel } from '../ui/dialogs';
import { escapeIcons, escapeLinks } from '../ui/escape';
import { ifSet, Wizard } from '../ui/wizard';

const PROMPT = 'Type the names of the models, with commas between them. The first is the default.';

/** Offers the models that the server lists, and falls back to asking for their names. */
export async function chooseModels(
  title: string,
  connection: ConnectionTest,
  draft: ProviderDraft,
): Promise<string[] | undefined> {
  const { name, models } = draft;
  let listed: string[] | undefined;
  try {
    listed = await withCancel(`Asking ${name} for its models…`, (signal) =>
      connection.listModels(draft, signal),
    );
  } catch (error) {
    return typeModels(title, models, `${PROMPT} They could not be listed: ${escapeLinks(messageOf(error))}`);
  }
  if (!listed) return typeModels(title, models);

  const all = [...new Set([...models, ...listed])];
  const isPicked = (id: string): boolean => models.includes(id) || all.length === 1;
  const items = all.map((id) => ({ id, label: escapeIcons(id), picked: isPicked(id) }));
  const placeHolder = 'Which models should the chat offer? Choose none to type their names.';
  const options = { title, placeHolder, ignoreFocusOut: true, canPickMany: true } as const;
  const picked = await vscode.window.showQuickPick(items, options);
  if (picked?.length === 0) return typeModels(title, models);
  return picked && all.filter((id) => picked.some((item) => item.id === id));
}

export async function typeModels(
  title: string,
  models: readonly string[],
  prompt = PROMPT,
): Promise<string[] | undefined> {
  const namesIn = (text: string): string[] => [...new Set(text.split(/\s*[,;]\s*/).filter(Boolean))];
  const validate = (text: string): string | undefined =>
    namesIn(text).length > 0 ? undefined : 'Name a model.';
  return ifSet(await new Wizard(title).text({ prompt, value: models.join(', '), validate }), namesIn);
}

/** Resolves with `models` reordered so that the chosen default comes first. */
export function chooseDefaultModel(title: string, models: readonly string[]): Promise<string[] | undefined> {
  const choices = models.map((id) => ({
    label: escapeIcons(id),
    choose: () => [...new Set([id, ...models])],
  }));
  return new Wizard(title).pick('Which model is the default?', choices);
}
