import fc from 'fast-check';
import assert from 'node:assert/strict';
import {
  findOwnCommits,
  type CommitInfo,
  type ReflogEntry,
} from '../../../src/services/worktrees/changes/own-commits';

describe('findOwnCommits', () => {
  it('finds exactly the commits that were made here, in any order of moves', () => {
    const kinds = fc.constantFrom('commit', 'merge', 'pull', 'switch', 'reset', 'pick');
    const property = fc.property(fc.array(fc.tuple(kinds, fc.nat()), { maxLength: 30 }), (steps) => {
      const commits = new Map<string, CommitInfo>();
      const reflog: ReflogEntry[] = [{ commit: 'base', action: '' }];
      const own = new Set<string>();
      const add = (isOwn: boolean, parents: string[], signature = `by ${commits.size}`) => {
        const id = `c${commits.size}`;
        commits.set(id, { parents, signature });
        if (isOwn) own.add(id);
        return id;
      };
      for (const [kind, choice] of steps) {
        const [head, earlier] = [reflog.at(-1)!.commit, reflog[choice % reflog.length]!.commit];
        const foreign = (parent: string) => add(false, [add(false, [parent])]);
        const signature = commits.get(earlier)?.signature ?? 'base';
        const [commit, action] = {
          commit: () => [add(true, [head]), 'commit: pull: Fast-forward'],
          merge: () => [add(true, [head, foreign(earlier)]), "merge x: Merge made by the 'ort' strategy."],
          pull: () => [foreign(head), 'pull https://example.com/x: Fast-forward'],
          switch: () => [foreign(earlier), 'checkout: moving from a to b'],
          reset: () => [earlier, 'reset: moving to a'],
          pick: () => [
            add(own.has(earlier), [head], signature),
            `rebase (pick): ${choice % 2 ? 'Fix' : 'checkout page: fast-forward it'}`,
          ],
        }[kind]();
        reflog.push({ commit: commit!, action: action! });
      }
      assert.deepEqual(findOwnCommits(commits, reflog, ['base']), own);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
