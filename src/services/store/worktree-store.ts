import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { WorktreeState } from '../../shared/checkout';
import { isInside } from '../paths';
import type { Database } from './database';

/** A worktree of ours. Its row outlives it, so that its conversations still know their repository. */
export interface Worktree {
  /** Unique, and the last part of `path`. */
  readonly name: string;
  readonly path: string;
  /** The root of the checkout that it was made from, and is applied to. */
  readonly repository: string;
  /** The project's folder in that checkout, as the editor spells it, and the same folder in the worktree. */
  readonly origin: string;
  readonly folder: string;
  /** The commit that its work is counted from. */
  readonly base: string;
  /** The Git tree that it held when it was last applied. */
  readonly applied?: string;
  /** False until its files have been checked out. */
  readonly filled: boolean;
  readonly state: WorktreeState;
  /** Why it is unfinished. */
  readonly problem?: string;
}

/** Our worktrees, and the setup commands that the user has agreed to. All Codex homes share them. */
export class WorktreeStore {
  constructor(
    private readonly database: Database,
    readonly root: string,
  ) {}

  /** Newest first. */
  all(): Worktree[] {
    return this.select('ORDER BY rowid DESC');
  }

  /** The worktree that a folder lies in, or lay in. */
  containing(folder: string): Worktree | undefined {
    if (!isInside(this.root, folder)) return undefined;
    return this.select('WHERE name = ?', relative(this.root, folder).split(sep)[0] ?? '')[0];
  }

  add(worktree: Worktree): void {
    this.database
      .prepare('INSERT INTO worktrees (name, body) VALUES (?, ?)')
      .run(worktree.name, JSON.stringify(worktree));
  }

  /** An `undefined` removes its field. */
  update(name: string, changes: Partial<Worktree>): void {
    const patch = JSON.stringify(changes, (_, value: unknown) => value ?? null);
    this.database.prepare('UPDATE worktrees SET body = json_patch(body, ?) WHERE name = ?').run(patch, name);
  }

  approvedSetup(repository: string): string | undefined {
    const sql = 'SELECT command FROM approved_setups WHERE repository = ?';
    return this.database.prepare<[string], string>(sql).pluck().get(repository);
  }

  approveSetup(repository: string, command: string): void {
    const sql = 'INSERT OR REPLACE INTO approved_setups (repository, command) VALUES (?, ?)';
    this.database.prepare(sql).run(repository, command);
  }

  private select(clause: string, ...values: string[]): Worktree[] {
    const worktrees = this.database.bodies<Worktree>(`SELECT body FROM worktrees ${clause}`, ...values);
    // One can be deleted without us.
    return worktrees.map((worktree) =>
      existsSync(worktree.path) ? worktree : { ...worktree, state: 'gone' },
    );
  }
}

/** Beside the worktree, so that it never counts as work. */
export function setupLogOf({ path, name }: Worktree): string {
  return join(path, '..', `${name}.log`);
}
