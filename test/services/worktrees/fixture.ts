import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Worktree } from '../../../src/services/worktrees/worktree-store';
import type { ApplyOptions } from '../../../src/services/worktrees/apply/worktree-applier';
import { WORKTREE_FILE, type Checkout } from '../../../src/shared/checkout';
import { createChatFixture, type View } from '../../support/chat-fixture';
import { writeFiles } from '../../support/codex-fixture';
import { initRepository } from '../../support/git';

export type RepositoryFixture = Awaited<ReturnType<typeof createRepositoryFixture>>;

export const DAY_MS = 24 * 3_600_000;
export const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';
export const read = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
export const edit = (folder: string, from: string, to: string, path = 'a.txt') =>
  writeFiles(folder, { [path]: read(folder, path).replace(from, to) });
export const approved = { approve: () => Promise.resolve('run' as const) };

export async function createRepositoryFixture() {
  const fixture = await createChatFixture();
  const main = fixture.workspace;
  writeFiles(main, { 'a.txt': LINES, 'lib/b.txt': 'b\n', '.gitignore': '.env*\nsecrets\nbuilt\n' });
  initRepository(main);
  const window = fixture.openWindow();
  const { worktrees, branches } = window.checkouts;
  return {
    ...{ ...fixture, main, window, worktrees, branches },
    setConfig: (recipe: object) => writeFiles(main, { [WORKTREE_FILE]: JSON.stringify(recipe) }),
    /** The status, and then the files. */
    async applied(worktree: Worktree, options: ApplyOptions = {}) {
      const { status, files } = await worktrees.apply(worktree, options);
      return [status, ...files];
    },
    async readyWorktree(folder = main) {
      const worktree = await worktrees.prepare(await worktrees.create(folder), approved);
      assert.deepEqual([worktree.state, worktree.problem], ['ready', undefined]);
      return worktree;
    },
  };
}

export function untilCheckout(view: View, matches: (checkout: Checkout | undefined) => boolean) {
  return view.until(() =>
    matches(view.received.findLast((message) => message.type === 'checkout')?.checkout),
  );
}
