import { DAMAGED_RUN, gatePasses } from '../../services/gate';
import { commandToPaste } from '../../services/platform/process/quoting';
import { count, formatDuration, truncateList } from '../../shared/format';
import type { AgentOutput, Blocker, Failure, GateCondition, Run, RunCheck, RunTask } from '../../shared/runs';
import { portableMarkdown } from '../../shared/reply-markers';
import {
  hasUntakenResult,
  isOpenRun,
  markOptional,
  runStatusLabel,
  taskStatusLabel,
  waitSentence,
} from '../../shared/status-label';
import {
  declinedLines,
  evidenceLines,
  existingFailureLines,
  notableLines,
  resultLines,
  type VerdictLine,
} from '../../shared/verdict';
import { oneLine, quoteLines } from './terminal';

const MAX_LISTED = 20;

const CHECK_MARKS: Readonly<Record<RunCheck['status'], string>> = {
  pending: '    ',
  running: '....',
  pass: 'PASS',
  fail: 'FAIL',
  skipped: 'SKIP',
};

export function textSection(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : [];
}

export function runHeadline(run: Run): string {
  return `${oneLine(run.name)}: ${run.status} (${runStatusLabel(run).label.toLowerCase()})`;
}

export function usageText({ used, limits }: Run): string {
  const loops = `${used.loops} of ${count(limits.loops, 'loop')}`;
  return `${loops}, ${formatDuration(used.seconds * 1000)}, ${count(used.tokens, 'token')}`;
}

/** Without `detailed`, omits resolved failures and blockers, and the gate conditions that are met. */
export function runLines(run: Run, detailed: boolean): string[] {
  const shown = ({ status }: Failure | Blocker): boolean => detailed || status === 'open';
  const tasks = run.tasks.flatMap((task) => taskLines(task, run, detailed));
  const checks = run.checks.flatMap((check) => checkLines(check, detailed));
  const failures = run.failures.filter(shown).flatMap((each) => failureLines(each, detailed));
  return [
    runHeadline(run),
    ...(run.halt ? [oneLine(run.halt.message)] : []),
    ...(run.waiting ? [oneLine(waitSentence(run.waiting))] : []),
    ...verdictSections(run, detailed),
    '',
    `Objective  ${oneLine(run.objective)}`,
    `Profile    ${oneLine(run.profile.name)} (${oneLine(run.profile.path)})`,
    ...placeLines(run),
    `Used       ${usageText(run)}`,
    ...(run.ownerLabel === undefined ? [] : [`Runs in    ${oneLine(run.ownerLabel)}`]),
    ...(detailed ? [`Id         ${run.id}`, ...textSection('Prompt', quoteLines(run.prompt))] : []),
    ...textSection('Tasks', tasks),
    ...textSection('Checks', checks),
    ...textSection('Failures', failures),
    ...textSection('Blockers', run.blockers.filter(shown).flatMap(blockerLines)),
    '',
    ...gateLines(run, detailed),
  ];
}

export function placeLines({ worktree, folder }: Run): string[] {
  return worktree ? [`Worktree   ${oneLine(folder)}${worktree.isRemoved ? ' (removed)' : ''}`] : [];
}

export function resultSection(run: Run): string[] {
  return textSection(
    'Result',
    resultLines(run).map(({ text }) => `  ${oneLine(text)}`),
  );
}

/** The evidence, the changed files and what deserves a look. Before there is any, what was red at the start. */
export function verdictSections(run: Run, detailed: boolean): string[] {
  const { changedFiles = [], changedFileCount = 0 } = run.evidence ?? {};
  const list = (lines: readonly string[]): string[] =>
    truncateList(lines, detailed ? Infinity : MAX_LISTED).map((line) => `  ${oneLine(line)}`);
  const texts = (lines: readonly VerdictLine[]): string[] => list(lines.map(({ text }) => text));
  return [
    ...textSection('Evidence', texts(evidenceLines(run))),
    ...textSection(
      count(changedFileCount, 'changed file'),
      list(changedFiles.map(({ path, change }) => `${change.padEnd(7)}  ${path}`)),
    ),
    ...textSection('Deserves a look', texts(notableLines(run))),
    ...textSection('Declined', texts(declinedLines(run))),
    ...(run.evidence && !detailed ? [] : existingFailureSection(run)),
  ];
}

export function existingFailureSection(run: Run): string[] {
  const lines = (optional: boolean): string[] =>
    existingFailureLines(run)
      .filter(({ isOptional }) => isOptional === optional)
      .map(({ text }) => `  ${oneLine(text)}`);
  const note = run.allowsExistingFailures
    ? 'and allowed to stay so'
    : 'and must turn green, unless you give --allow-existing-failures';
  return [
    ...textSection(`Red at the start, ${note}`, lines(false)),
    ...textSection('Red at the start, but not required', lines(true)),
  ];
}

export function gateLines({ gate, sincePass }: Run, detailed: boolean): string[] {
  if (sincePass?.state === 'unknown') return [`The gate does not pass. ${oneLine(sincePass.reason)}`];
  const line = ({ title, holds, detail }: GateCondition): string =>
    `  ${holds ? 'yes' : 'NO '}  ${title}${detail ? `. ${oneLine(detail)}` : ''}`;
  const conditions = gate.filter(({ holds }) => detailed || !holds).map(line);
  return [gatePasses(gate) ? 'The gate passes.' : 'The gate does not pass.', ...conditions];
}

export function taskLines(task: RunTask, run: Run, detailed: boolean): string[] {
  const { label } = markOptional(taskStatusLabel(task, run), task.required);
  const line = `  ${oneLine(task.id)}: ${oneLine(task.title)} [${label}]`;
  if (!detailed) return [line];
  const facts = Object.entries({
    owner: task.owner,
    after: task.dependsOn.join(', '),
    group: task.parallelGroup ?? '',
    modules: task.modules.join(', '),
  }).flatMap(([name, value]) => (value === '' ? [] : `${name}: ${oneLine(value)}`));
  return [line, `    ${facts.join('; ')}`, ...quoteLines(task.description)];
}

export function checkLine({ id, title, required, status, flaky, last }: RunCheck): string {
  const hasEnded = last && status !== 'pending' && status !== 'running';
  const facts = [
    hasEnded && status !== 'pass' && last.summary,
    hasEnded && status !== 'skipped' && formatDuration(last.durationMs),
    status === 'pending' && 'not run',
    flaky && 'flaky',
    hasEnded && last.isAllowed && 'as at the start, allowed',
    !required && 'optional',
  ].filter(Boolean);
  const name = title === id ? id : `${id}: ${title}`;
  return `  ${CHECK_MARKS[status]}  ${oneLine(facts.length > 0 ? `${name} (${facts.join(', ')})` : name)}`;
}

export function checkLines(check: RunCheck, detailed: boolean): string[] {
  const { status, last } = check;
  const hasMore =
    last && ((status === 'fail' && (detailed || !last.isAllowed)) || (detailed && status === 'pass'));
  const more = hasMore ? [...quoteLines(last.excerpt), `    Log: ${oneLine(last.logPath)}`] : [];
  return [checkLine(check), ...more];
}

export function outputLines(output: AgentOutput, detailed: boolean): string[] {
  const about = output.taskId === undefined ? '' : ` on ${output.taskId}`;
  const heading = `${localTime(output.createdAt)}  ${oneLine(output.agent + about)}`;
  return [heading, ...quoteLines(detailed ? portableMarkdown(output.content) : output.summary)];
}

/** Such as 2026-03-01 14:05:09. */
export function localTime(epochMs: number): string {
  return new Date(epochMs).toLocaleString('sv');
}

/** Runs in different worktrees can have the same name. */
export function runCommandText({ id, name, worktree }: Run, command: string, ...more: string[]): string {
  return commandToPaste(['wheelhouse', command, '--task-name', worktree ? id : name, ...more]);
}

/** The commands to suggest for a run that waits for a person. */
export function nextSteps(run: Run): string[] {
  const { waiting, worktree, result } = run;
  const next = (...commands: string[]): string[] =>
    textSection(
      'Next',
      commands.map((command) => `  ${command}`),
    );
  if (waiting?.kind === 'prompt' && waiting.approvalId)
    return next(`wheelhouse approve ${waiting.approvalId}`, `wheelhouse decline ${waiting.approvalId}`);
  if (result?.problem !== undefined)
    return next(runCommandText(run, 'resume'), runCommandText(run, 'resume', '--branch', 'ANOTHER_NAME'));
  if (worktree && hasUntakenResult(run))
    return next(
      commandToPaste(['wheelhouse', 'worktree', 'apply', worktree.name]),
      ...['branch', 'pr', 'abandon'].map((command) => runCommandText(run, command)),
    );
  if (!isOpenRun(run) || run.ownerLabel !== undefined) return [];
  if (run.halt?.message === DAMAGED_RUN || run.gate.some(({ detail }) => detail === DAMAGED_RUN))
    return next('Repeat the `wheelhouse run` that began it, and add --force.');
  if (
    run.halt?.kind === 'needsPerson' &&
    run.halt.message.includes('--on-approval wait') &&
    !worktree?.isRemoved
  )
    return next(runCommandText(run, 'resume', '--on-approval', 'wait'));
  const commands = (): string[] => {
    if (worktree?.isRemoved) return ['abandon'];
    if (run.status === 'BLOCKED_EXTERNAL') return ['unblock'];
    if (run.breaches.length > 0) return ['accept', 'reject'];
    if (gatePasses(run.gate)) return ['close'];
    // Until an agent has replied, the work may be a person's own.
    return run.outputs.length === 0 ? ['verify', 'resume'] : ['resume'];
  };
  return next(...commands().map((command) => runCommandText(run, command)));
}

function failureLines({ kind, status, summary, details }: Failure, detailed: boolean): string[] {
  // A failing check's output is already printed under that check.
  const showsDetails = detailed && (kind !== 'check' || status !== 'open');
  return [`  ${status}: ${oneLine(summary)}`, ...(showsDetails ? quoteLines(details) : [])];
}

function blockerLines({ status, raisedBy, reason, evidence, nextAction }: Blocker): string[] {
  return [
    `  ${status}, from the ${raisedBy}: ${oneLine(reason)}`,
    ...(evidence ? [`    Evidence: ${oneLine(evidence)}`] : []),
    ...(nextAction ? [`    To do: ${oneLine(nextAction)}`] : []),
  ];
}
