import { patch, plan, reasoning } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';

const RUN_TESTS = 'node --test-reporter=spec test/cart.test.js';
const STEPS = ['Reproduce the failure', 'Fix the cause', 'Run the tests again'];

const FIX = `*** Update File: src/cart.js
@@ export function lineTotal({ cents, quantity }) {
-  const discount = quantity > BULK_QUANTITY ? BULK_DISCOUNT : 0;
+  const discount = quantity >= BULK_QUANTITY ? BULK_DISCOUNT : 0;`;

const SUMMARY = `All three tests pass. The bulk discount started at eleven items instead of ten, because [cart.js](src/cart.js:6) compared with \`>\` where it needed \`>=\`.

| Quantity at 100 cents | Before | After |
| --- | --: | --: |
| 9 | 900 | 900 |
| **10** | **1000** | **900** |
| 11 | 990 | 990 |`;

function planWithDone(done: number) {
  const statusAt = (index: number) =>
    index < done ? 'completed' : index === done ? 'in_progress' : 'pending';
  return plan(STEPS.map((step, index) => ({ step, status: statusAt(index) })));
}

export const fixTest: Scene = {
  example: 'Fix the failing test',
  shows: 'reasoning, a plan, commands and a patch',
  keywords: /\b(fix|bug|fail|test|plan|patch)/i,
  *play() {
    yield [
      reasoning('**Planning the fix**\n\nI want to see the test fail before changing anything.'),
      planWithDone(0),
    ];
    const before = yield [remark('I’ll run the tests to see what fails.'), run(RUN_TESTS)];
    if (succeeded(before)) {
      yield planWithDone(STEPS.length);
      return answer('The tests already pass. To see the fix again, change `>=` to `>` at `src/cart.js:6`.');
    }
    if (!before.includes('1000 !== 900')) {
      return answer('The tests did not fail in the way this script expects. Their output above says why.');
    }

    yield [
      reasoning('**Finding the cause**\n\nTen items cost 1000, not 900: the threshold is off by one.'),
      planWithDone(1),
    ];
    const patched = yield [
      remark('Exactly ten items miss the discount. I’ll fix the comparison.'),
      patch(FIX),
    ];
    if (!succeeded(patched)) return answer('The patch was not applied, so the test still fails.');

    yield planWithDone(2);
    if (!succeeded(yield run(RUN_TESTS))) return answer('I fixed the comparison, but a test still fails.');
    yield planWithDone(STEPS.length);
    return answer(SUMMARY);
  },
};
