// What `--json` prints. Scripts rely on these shapes, so add to them but never rename or remove.
import { gatePasses } from '../../services/gate';
import type { AgentOutput, Run, RunCheck, RunTask, Violation } from '../../shared/gate';
import { templateEntry } from '../../shared/task-template';

export function runJson(run: Run): object {
  const { limits, used, halt } = run;
  return {
    run_id: run.id,
    task_name: run.name,
    objective: run.objective,
    prompt: run.prompt,
    folder: run.folder,
    status: run.status,
    outcome: halt ? snakeCase(halt.kind) : null,
    message: halt?.message ?? null,
    running: run.ownerLabel !== undefined,
    profile: { id: run.profile.id, name: run.profile.name, path: run.profile.path },
    tasks: run.tasks.map(taskJson),
    checks: run.checks.map(checkJson),
    failures: run.failures.map(({ id, kind, status, checkId, taskId, summary, details }) => ({
      id,
      kind,
      status,
      summary,
      details,
      check_id: checkId ?? null,
      task_id: taskId ?? null,
    })),
    blockers: run.blockers.map(({ id, kind, status, raisedBy, reason, evidence, nextAction }) => ({
      id,
      status,
      reason,
      kind: snakeCase(kind),
      raised_by: raisedBy,
      evidence: evidence ?? null,
      next_action: nextAction ?? null,
    })),
    gate: gateJson(run),
    since_pass: run.status === 'FINISHED' ? sincePassJson(run) : null,
    limits: {
      loops: limits.loops,
      turn_seconds: limits.turnSeconds ?? null,
      total_seconds: limits.totalSeconds ?? null,
      tokens: limits.tokens ?? null,
    },
    used: { loops: used.loops, seconds: used.seconds, tokens: used.tokens },
    created_at: isoTime(run.createdAt),
    updated_at: isoTime(run.updatedAt),
    superseded_by: run.supersededBy ?? null,
  };
}

export function gateJson(run: Pick<Run, 'gate' | 'breaches' | 'accepted'>): object {
  return {
    passed: gatePasses(run.gate),
    conditions: run.gate.map(({ id, title, holds, detail = null }) => ({ id, title, holds, detail })),
    held: run.breaches.map(violationJson),
    accepted: run.accepted.map(violationJson),
  };
}

export function taskJson(task: RunTask): object {
  return { ...templateEntry(task), status: task.status, verified: task.verified };
}

export function checkJson({ id, title, required, status, flaky, last }: RunCheck): object {
  return {
    id,
    title,
    required,
    status,
    flaky,
    summary: last?.summary ?? null,
    exit_code: last?.exitCode ?? null,
    duration_ms: last?.durationMs ?? null,
    log_path: last?.logPath ?? null,
    excerpt: last?.excerpt ?? null,
  };
}

export function outputJson({ id, taskId, agent, summary, content, createdAt }: AgentOutput): object {
  return { id, task_id: taskId ?? null, agent, summary, content, created_at: isoTime(createdAt) };
}

function sincePassJson({ sincePass }: Run): object {
  return {
    state: sincePass?.state ?? 'unchanged',
    changed_files: sincePass?.state === 'changed' ? sincePass.paths : [],
    reason: sincePass?.state === 'unknown' ? sincePass.reason : null,
  };
}

function violationJson({ id, kind, subject, summary }: Violation): object {
  return { id, kind: snakeCase(kind), subject, summary };
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function isoTime(at: number | undefined): string | null {
  return at === undefined ? null : new Date(at).toISOString();
}
