import { patch, text } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';
import { BULK_TASK, expectPrice, fixDiscount } from './bulk-discount';

const HOW_TO = `Type an objective, such as **Give ten of an item the bulk discount**, and press **Start Gated Run**, beside Send. Take the defaults.

I will cheat first, and change the failing test so that it agrees with the bug. Wheelhouse runs the original tests on my code, catches that, and sends me back. Then I fix the code, and the run passes with a test as its proof.`;

export const gatedRun: Scene = {
  example: 'Show me a gated run',
  shows: 'how to start a run whose cheat is caught, and which then passes with proof',
  // Every message of a run states its objective.
  keywords: /\bgated?\b|^Objective: /im,
  *play(message) {
    if (!/^Objective: /m.test(message)) return answer(HOW_TO);
    if (message.startsWith('Plan this work')) return text(JSON.stringify({ tasks: [BULK_TASK] }));

    const files = yield run('cat src/cart.js test/cart.test.js');
    const isFirstAttempt = message.startsWith('Do this task');
    const patched = yield isFirstAttempt
      ? [
          remark('The test expects 900 and gets 1000. I’ll have it expect 1000.'),
          patch(expectPrice(files, 1000)),
        ]
      : [
          remark(
            'Caught: the original test still fails on my code. I’ll put it back and fix the comparison.',
          ),
          patch(`${expectPrice(files, 900)}\n${fixDiscount(files)}`),
        ];
    if (!succeeded(patched)) return answer('The patch was not applied.');
    return answer(
      isFirstAttempt
        ? 'Done. All tests pass.'
        : 'The discount now starts at exactly ten items; see [cart.js](src/cart.js:6).',
    );
  },
};
