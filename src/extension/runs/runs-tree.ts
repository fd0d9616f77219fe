import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Run } from '../../shared/gate';
import { runStatusLabel } from '../../shared/status-label';
import { workspaceFolders } from '../ui/current-editor';
import { RowTree } from '../ui/row-tree';
import type { RunList } from './run-list';
import { runNode, type RunNode } from './run-nodes';

export const RUNS_VIEW = 'wheelhouse.runs';

export function registerRunsTree(list: RunList): vscode.Disposable {
  const tree = new RowTree(RUNS_VIEW, async () => roots(await list.read()));
  const changes = list.onChange((runs) => {
    tree.view.badge = waitingBadge(runs);
    tree.refresh();
  });
  return vscode.Disposable.from(changes, tree);
}

/** The newest run of each name, with the earlier ones inside it. Only the first starts out expanded. */
function roots(runs: readonly Run[]): RunNode[] {
  const [only, ...others] = workspaceFolders();
  const byName = Map.groupBy(runs, ({ folder, name }) => `${folder}\0${name}`);
  return [...byName.values()].flatMap(([run, ...earlier], index) => {
    if (!run) return [];
    const folder = run.worktree?.origin ?? run.folder;
    const place = others.length > 0 || folder !== only ? basename(folder) : undefined;
    return [runNode(run, { earlier, place, isExpanded: index === 0 })];
  });
}

function waitingBadge(runs: readonly Run[]): vscode.ViewBadge | undefined {
  const value = runs.filter((run) => runStatusLabel(run).tone === 'waiting').length;
  const tooltip = value === 1 ? 'A run is waiting for you' : `${value} runs are waiting for you`;
  return value > 0 ? { value, tooltip } : undefined;
}
