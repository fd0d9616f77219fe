import * as vscode from 'vscode';
import type { Services } from '../../services/create-services';
import type { UnreviewedFile } from '../../services/review/unreviewed';
import type { Commands } from '../commands';
import type { Runtime } from '../runtime';
import { carryOut } from '../undo/carry-out';
import { decideFiles, type Decision } from './decisions';
import type { PendingFiles } from './pending-files';
import { activeDiff, type DiffScope } from './shown-diffs';
import { pathOf } from './versions';

/** Keep and Undo in the title bar of our diffs. They decide what the diff shows, and nothing else. */
export function diffCommands(runtime: Runtime, pending: PendingFiles): Commands {
  async function decide(decision: Decision): Promise<void> {
    const { services } = runtime;
    const scope = scopeOfActiveTab();
    if (!scope) throw new Error('The active editor shows none of Codex’s changes.');
    if ('paths' in scope) {
      await decideFiles(services, decision, filesOf(scope, pending));
    } else if (decision === 'keep') {
      for (const turnId of scope.turnIds) await services.review.turns.keep(turnId, scope.path);
    } else {
      const conversation = services.conversations.get(scope.conversationId);
      if (!conversation) throw new Error('The conversation that made these changes is gone.');
      const { undo } = services.review;
      await carryOut(
        'Undo',
        (consent) => undo.some(conversation, scope.turnIds, consent, scope.path),
        services,
      );
    }
    await pending.refresh();
  }
  return { 'review.keepShown': () => decide('keep'), 'review.undoShown': () => decide('undo') };
}

/** Tells the menus what the active diff can decide. */
export function registerDiffKeys(runtime: Runtime, pending: PendingFiles): vscode.Disposable {
  let sent = '';
  let loaded: Services | undefined;
  function update(): void {
    const scope = scopeOfActiveTab();
    const offers = scope ? ['shown', ...offersOf(scope, pending, loaded)].join(' ') : '';
    if (offers !== sent)
      void vscode.commands.executeCommand('setContext', 'wheelhouse.diffOffers', (sent = offers));
  }
  return vscode.Disposable.from(
    vscode.window.tabGroups.onDidChangeTabs(update),
    vscode.window.tabGroups.onDidChangeTabGroups(update),
    pending.onChange(update),
    runtime.whenLoaded((services) => {
      loaded = services;
      update();
      return services.review.turns.onChange(update);
    }),
  );
}

function scopeOfActiveTab(): DiffScope | undefined {
  const { input } = vscode.window.tabGroups.activeTabGroup.activeTab ?? {};
  const sides = input instanceof vscode.TabInputTextDiff ? [input.modified, input.original] : [];
  const label = vscode.window.tabGroups.activeTabGroup.activeTab?.label ?? '';
  const path = label.endsWith('(Codex Changes)') ? sides.map(pathOf).find(Boolean) : undefined;
  return path ? { paths: [path] } : activeDiff();
}

function offersOf(scope: DiffScope, pending: PendingFiles, services: Services | undefined): Decision[] {
  if ('paths' in scope) return filesOf(scope, pending).length > 0 ? ['keep', 'undo'] : [];
  const cards = scope.turnIds.flatMap((turnId) => services?.review.turns.card(turnId) ?? []);
  const offers = new Set<Decision>();
  for (const { state, files } of cards) {
    const shown = files.filter(({ path }) => path === (scope.path ?? path));
    if (shown.some(({ review }) => review === 'unreviewed')) offers.add('keep');
    if (state === 'done' && shown.some(({ review }) => review !== 'undone')) offers.add('undo');
  }
  return [...offers];
}

function filesOf({ paths }: { readonly paths: readonly string[] }, pending: PendingFiles): UnreviewedFile[] {
  return paths.flatMap((path) => pending.get(vscode.Uri.file(path)) ?? []);
}
