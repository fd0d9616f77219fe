import type { ApplyPreview, RemovalPreview, Worktree, WorktreeSummary } from '../../services/worktrees';
import { count, firstLine, truncateList } from '../../shared/format';
import { formatAge } from '../../shared/history';
import { alignColumns } from './columns';
import { isoTime } from './json';
import { textSection } from './run-text';
import { oneLine } from './terminal';

const MAX_LISTED = 50;
const TITLE_CHARS = 60;

export function worktreeJson({
  name,
  title,
  path,
  folder,
  repository,
  base,
  createdAt,
  removal,
}: Worktree): object {
  const times = { created_at: isoTime(createdAt), removed_at: isoTime(removal?.at) };
  return { name, title: title ?? null, path, folder, repository, base, ...times };
}

export function worktreeSummaryJson({ worktree, title, status, run }: WorktreeSummary): object {
  const { state, label } = status;
  return {
    ...worktreeJson({ ...worktree, title }),
    state,
    label,
    run_id: run?.id ?? null,
    task_name: run?.name ?? null,
  };
}

export interface WorktreeRow {
  readonly worktree: Worktree;
  readonly state: string;
  readonly at?: number;
  readonly title?: string;
}

export function worktreeTable(rows: readonly WorktreeRow[], showsRepository: boolean): string[] {
  const heading = ['Name', 'State', 'Age', ...(showsRepository ? ['Repository'] : []), 'Work'];
  const cells = rows.map(({ worktree, state, at, title = '' }) => [
    worktree.name,
    state,
    at === undefined ? '' : formatAge(at, Date.now()),
    ...(showsRepository ? [worktree.repository] : []),
    firstLine(title, TITLE_CHARS),
  ]);
  return alignColumns([heading, ...cells.map((row) => row.map(oneLine))]);
}

export function pathSection(title: string, entries: readonly string[]): string[] {
  return textSection(
    title,
    truncateList(entries, MAX_LISTED).map((entry) => `  ${oneLine(entry)}`),
  );
}

export function leftOutSections({ ignored, outputs, skipped, foreignCommits }: ApplyPreview): string[] {
  const commits =
    foreignCommits > 0 ? [`${count(foreignCommits, 'commit')} that it took from elsewhere`] : [];
  return pathSection('Not applied', [
    ...ignored.map((path) => `${path} (ignored)`),
    ...outputs.map((path) => `${path} (written by a check)`),
    ...skipped.map((path) => `${path} (a nested repository, a submodule’s commit or a sparse deletion)`),
    ...commits,
  ]);
}

export function leftOutJson({ ignored, outputs, skipped, foreignCommits }: ApplyPreview): object {
  return { ignored, check_outputs: outputs, skipped, foreign_commits: foreignCommits };
}

export function onlyThereSections({ files, commits, nested, ignored }: RemovalPreview): string[] {
  return [
    ...pathSection('Changes that are only there', files),
    ...pathSection('Commits on no branch, or only in its submodules', commits),
    ...pathSection('Nested repositories and submodules', nested),
    ...pathSection('Ignored files that differ from the main checkout', ignored),
  ];
}
