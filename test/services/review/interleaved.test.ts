// @slow
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { choose, edit } from './interleaved/edits';
import { createWorld, type World } from './interleaved/world';

const place = fc.constantFrom('main', 'main', 'worktree');
const way = fc.constantFrom('saved', 'unsaved', 'outside');
const sometimes = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const call = fc.record({
  edit,
  by: fc.constantFrom('patch', 'command'),
  before: sometimes(fc.record({ edit, way })),
  during: sometimes(edit),
});
const named = (weight: number, names: string[], fields: object = {}) => ({
  weight,
  arbitrary: fc.record({ name: fc.constantFrom(...names), place, number: fc.nat(11), ...fields }),
});
const step = fc.oneof(
  named(4, ['turn'], { calls: fc.array(call, { minLength: 1, maxLength: 3 }) }),
  named(4, ['edit'], { edit, way }),
  named(2, ['commit', 'stash', 'pop']),
  named(2, ['keepHunk', 'keepFile', 'keepTurn']),
  named(4, ['undoHunk', 'undoFile', 'undoTurn', 'redo']),
  named(2, ['apply', 'apply', 'remove']),
);

async function runStep(
  world: World,
  undoIds: string[],
  { name, place, number, calls, edit, way },
): Promise<unknown> {
  const { fixture, worktrees, worktree, views } = world;
  const { review } = fixture;
  const { conversation, turns } = views[place];
  const turnId = choose(
    turns.filter(({ id }) => review.turns.card(id)?.state === 'done'),
    number,
  )?.id;
  const file = await world.pending(place, number);
  const undo = async (attempt) => {
    const outcome = await world.undo(attempt);
    if (outcome?.status === 'done') undoIds.push(outcome.undoId!);
  };
  const git = (...args: string[]) => {
    try {
      fixture.git(...args);
    } catch {
      // Nothing to commit or to pop, or a conflict, whose markers no user would keep.
      fixture.git('reset', '--merge');
    }
  };

  switch (name) {
    case 'turn':
      return world.turn(place, calls);
    case 'edit':
      return world.userEdits(place, edit, way);
    case 'commit':
      return [git('add', '--all'), git('commit', '-m', 'Mine')];
    case 'stash':
      return git('stash', '--include-untracked');
    case 'pop':
      return git('stash', 'pop');
    case 'keepHunk':
    case 'keepFile':
    case 'keepTurn': {
      const before = world.state();
      if (name === 'keepTurn' && turnId) await review.turns.keep(turnId);
      if (name === 'keepHunk' && file) await review.unreviewed.keepHunks(file.path, file.range);
      if (name === 'keepFile' && file) await review.unreviewed.keep([file.path]);
      return assert.deepEqual(world.state(), before);
    }
    case 'undoHunk':
      return file && undo((consent) => review.discard.hunks(file.path, file.range, consent));
    case 'undoFile':
      return file && undo((consent) => review.discard.files([file.path], consent));
    case 'undoTurn':
      return turnId && undo((consent) => review.undo.turn(conversation, turnId, consent));
    case 'redo':
      return undoIds.length > 0 && world.redo(undoIds.splice(number % undoIds.length, 1)[0]!);
    case 'apply':
      return world.apply();
    case 'remove': {
      const before = world.state();
      await worktrees.remove(worktree);
      assert.deepEqual(world.state(), { ...before, worktree: {} });
      await worktrees.restore(worktree);
      return assert.deepEqual(world.state(), before);
    }
  }
}

describe('the user’s edits, interleaved with Codex’s @long', () => {
  // To search further: INTERLEAVED_RUNS=50 INTERLEAVED_SEED=2.
  const [numRuns, seed] = [process.env.INTERLEAVED_RUNS ?? 4, process.env.INTERLEAVED_SEED ?? 1].map(Number);

  it('lose no line without a question, whatever is kept, undone, redone, applied or removed', () => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
      const world = await createWorld();
      const undoIds: string[] = [];
      try {
        for (const [index, each] of steps.entries()) {
          const before = world.state();
          await runStep(world, undoIds, each as never)
            .then(world.assertAuthorship)
            .catch((error) => {
              const details = JSON.stringify({ step: each, before, after: world.state() }, undefined, 1);
              throw new Error(`Step ${index}: ${error.message}\n${details}`, { cause: error });
            });
        }
        assert.deepEqual(world.fixture.errors, []);
      } finally {
        await world.fixture.close();
      }
    });
    return fc.assert(property, { seed, numRuns, endOnFailure: true });
  }).timeout(numRuns! * 120_000);
});
