import { commandToPaste } from '../../services/platform/process/quoting';
import { groupActions, isOpenGroup, winnerOf, type AttemptGroup } from '../../shared/attempts';
import { ATTEMPT_FACTS, attemptsTable, type AttemptFact, type AttemptRow } from '../../shared/attempts-table';
import { alignColumns } from './columns';
import { nextSteps, textSection } from './run-text';
import { oneLine } from './terminal';

const FACTS = Object.keys(ATTEMPT_FACTS) as AttemptFact[];

export function attemptsLines(group: AttemptGroup): string[] {
  const { name, status, message, result, problem, totals, rows } = attemptsTable(group);
  const notes = rows.flatMap(({ number, notes }) => notes.map((note) => `  ${number}: ${oneLine(note)}`));
  return [
    `${oneLine(name)}: ${status.label.toLowerCase()}`,
    ...[message, result, problem].flatMap((line) => (line ? oneLine(line) : [])),
    '',
    ...tableLines(rows),
    '',
    totals,
    ...textSection('Notes', notes),
    ...textSection('Next', nextCommands(group, rows)),
  ];
}

function tableLines(rows: readonly AttemptRow[]): string[] {
  const hasModels = rows.some(({ model }) => model !== undefined);
  const heading = ['Attempt', ...(hasModels ? ['Model'] : []), 'Verdict', ...Object.values(ATTEMPT_FACTS)];
  const cells = rows.map(({ number, isWinner, model = '', verdict, facts }) => [
    isWinner ? `${number} winner` : String(number),
    ...(hasModels ? [oneLine(model)] : []),
    verdict.label,
    ...FACTS.map((fact) => facts[fact]),
  ]);
  return alignColumns([heading, ...cells]).map((line) => `  ${line}`);
}

function nextCommands(group: AttemptGroup, rows: readonly AttemptRow[]): string[] {
  if (!isOpenGroup(group)) return [];
  const command = (...words: string[]): string =>
    `  ${commandToPaste(['wheelhouse', ...words, '--task-name', group.id])}`;
  if (group.status === 'running') return [command('stop')];
  const winner = winnerOf(group);
  const worktree = winner?.run?.worktree?.name;
  const other = rows.find(({ canChoose }) => canChoose)?.number;
  // Only an attempt that waits for a decision needs a command of its own.
  const decisions = group.attempts.flatMap(({ run }) =>
    run?.halt?.kind === 'held' || run?.halt?.kind === 'blocked' ? nextSteps(run).slice(2) : [],
  );
  return [
    ...(worktree ? [`  ${commandToPaste(['wheelhouse', 'worktree', 'apply', worktree])}`] : []),
    ...(winner?.run ? [`  ${commandToPaste(['wheelhouse', 'branch', '--task-name', winner.run.id])}`] : []),
    ...(groupActions(group).includes('resume') ? [command('resume')] : []),
    ...(winner && other ? [command('attempts', 'diff', String(winner.number), String(other))] : []),
    ...(other ? [command('attempts', 'choose', String(other))] : []),
    ...decisions,
    command('abandon'),
  ];
}
