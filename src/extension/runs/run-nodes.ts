import * as vscode from 'vscode';
import type { Run, Violation } from '../../shared/gate';
import { formatAge } from '../../shared/history';
import { runActions } from '../../shared/run-actions';
import {
  checkStatusLabel,
  conditionStatusLabel,
  markOptional,
  runStatusLabel,
  taskStatusLabel,
} from '../../shared/status-label';
import { toneIcon } from '../ui/icons';
import { runTreeNode, type RunNode, type RunTreeRow } from './run-tree-node';

type Leaf = Omit<RunTreeRow, 'runId'>;

interface NodeOptions {
  readonly earlier?: readonly Run[];
  /** The folder's name, where it is not obvious. */
  readonly place?: string;
  readonly title?: string;
  readonly isExpanded?: boolean;
}

const VIOLATION_LABELS: Readonly<Record<Violation['kind'], string>> = {
  changed: 'changed',
  deleted: 'deleted',
  newConfiguration: 'new configuration',
  testVanished: 'test vanished',
  testSkipped: 'test skipped',
  report: 'no usable report',
};

export function runNode(run: Run, { earlier = [], place, title, isExpanded }: NodeOptions): RunNode {
  const { label, tone } = runStatusLabel(run);
  return runTreeNode({
    runId: run.id,
    itemIds: run.breaches.map(({ id }) => id),
    key: 'run',
    title: title ?? run.name,
    description: [label, place].filter(Boolean).join(' · '),
    detail: [
      run.objective !== run.name && run.objective,
      run.driver && `Runs in ${run.driver}`,
      run.halt?.message,
    ]
      .filter(Boolean)
      .join('\n'),
    icon: toneIcon(tone),
    context: `run ${runActions(run).join(' ')} `,
    isExpanded,
    children: () => [...groups(run), ...earlierRuns(run, earlier)],
  });
}

function groups(run: Run): RunNode[] {
  const group = (title: string, icon: string, leaves: readonly Leaf[], isExpanded = false): RunNode[] => {
    if (leaves.length === 0) return [];
    const children = (): RunNode[] =>
      leaves.map((leaf) => runTreeNode({ ...leaf, runId: run.id, key: `${title}/${leaf.key}` }));
    const display = { description: String(leaves.length), icon: new vscode.ThemeIcon(icon) };
    return [runTreeNode({ runId: run.id, key: title, title, ...display, isExpanded, children })];
  };
  const isBlocked = run.blockers.some(({ status }) => status === 'open');
  return [
    ...group('To decide', 'law', violations(run.breaches, 'waiting'), true),
    ...group('Changed since it passed', 'diff', changedFiles(run), true),
    ...group('Blockers', 'debug-disconnect', blockers(run), isBlocked),
    ...group('Tasks', 'checklist', tasks(run), true),
    ...group('Checks', 'beaker', checks(run), true),
    ...group('Gate', 'verified', conditions(run)),
    ...group('Failures', 'bug', failures(run)),
    ...group('Accepted', 'law', violations(run.accepted, 'good')),
    ...group('Outputs', 'comment', outputs(run)),
  ];
}

function earlierRuns({ id }: Run, earlier: readonly Run[]): RunNode[] {
  if (earlier.length === 0) return [];
  const children = (): RunNode[] =>
    earlier.map((run) => runNode(run, { title: new Date(run.createdAt).toLocaleString() }));
  const display = { description: String(earlier.length), icon: new vscode.ThemeIcon('history') };
  return [runTreeNode({ runId: id, key: 'earlier', title: 'Earlier runs', ...display, children })];
}

function changedFiles({ sincePass }: Run): Leaf[] {
  const paths = sincePass?.state === 'changed' ? sincePass.paths : [];
  return paths.map((path) => ({ key: path, title: path, icon: new vscode.ThemeIcon('file') }));
}

function tasks(run: Run): Leaf[] {
  return run.tasks.map((task) => {
    const { label, tone } = markOptional(taskStatusLabel(task, run), task.required);
    const display = { title: task.title, description: label, detail: task.description, icon: toneIcon(tone) };
    return { key: task.id, itemIds: [task.id], opens: 'open', ...display };
  });
}

function checks(run: Run): Leaf[] {
  return run.checks.map((check) => {
    const { label, tone } = markOptional(checkStatusLabel(check, run), check.required);
    const display = { title: check.title, description: label, icon: toneIcon(tone) };
    return { key: check.id, itemIds: [check.id], opens: check.last && 'showLog', ...display };
  });
}

function conditions(run: Run): Leaf[] {
  return run.gate.map((condition) => {
    const { label, tone } = conditionStatusLabel(condition, run);
    const description = label || (condition.holds ? 'holds' : 'does not hold');
    return { key: condition.id, title: condition.title, description, icon: toneIcon(tone) };
  });
}

function violations(all: readonly Violation[], tone: 'waiting' | 'good'): Leaf[] {
  return all.map(({ id, kind, subject, summary }) => ({
    key: id,
    itemIds: [id],
    title: subject,
    description: VIOLATION_LABELS[kind],
    detail: summary,
    icon: toneIcon(tone),
    context: tone === 'waiting' ? 'breach accept reject ' : undefined,
    opens: 'showBreaches',
  }));
}

function blockers(run: Run): Leaf[] {
  return run.blockers.map(({ id, reason, status }) => ({
    ...withDetails(id, reason, status),
    icon: toneIcon(status === 'open' ? 'waiting' : 'skipped'),
  }));
}

function failures(run: Run): Leaf[] {
  return run.failures.map(({ id, summary, status }) => ({
    ...withDetails(id, summary, status),
    icon: status === 'open' ? toneIcon('bad') : new vscode.ThemeIcon('check'),
  }));
}

function outputs(run: Run): Leaf[] {
  return run.outputs.map(({ id, summary, agent, createdAt }) => ({
    ...withDetails(id, summary, `${agent} · ${formatAge(createdAt, Date.now())}`),
    icon: new vscode.ThemeIcon('comment'),
  }));
}

function withDetails(id: string, title: string, description: string): Omit<Leaf, 'icon'> {
  return { key: id, itemIds: [id], title, description, opens: 'showDetails' };
}
