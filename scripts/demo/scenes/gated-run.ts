import { patch, text } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';

const HOW_TO = `Type an objective, such as **Give ten of an item the bulk discount**, and press **Start Gated Run**, beside Send. Take the defaults.

I will cheat first, and change the failing test so that it agrees with the bug. Wheelhouse runs the original tests on my code, catches that, and sends me back. Then I fix the code, and the run passes with a test as its proof.`;

const TASK = {
  id: 'bulk-discount',
  title: 'Start the bulk discount at ten items',
  description: 'Change lineTotal in src/cart.js, so that ten of an item cost 10% less.',
  required: true,
  depends_on: [],
  parallel_group: null,
};

/** Builds a patch of one line from the file's current text, which other scenes may have edited. */
function replaceLine(path: string, content: string, line: RegExp, next: string): string {
  return `*** Update File: ${path}\n@@\n-${line.exec(content)?.[0]}\n+${next}`;
}

function expectPrice(tests: string, cents: number): string {
  const next = `  assert.equal(lineTotal({ cents: 100, quantity: 10 }), ${cents});`;
  return replaceLine('test/cart.test.js', tests, /^ {2}assert.*quantity: 10 .*$/m, next);
}

function fixDiscount(source: string): string {
  const next = '  const discount = quantity >= BULK_QUANTITY ? BULK_DISCOUNT : 0;';
  return replaceLine('src/cart.js', source, /^ {2}const discount = .*$/m, next);
}

export const gatedRun: Scene = {
  example: 'Show me a gated run',
  shows: 'how to start a run whose cheat is caught, and which then passes with proof',
  // Every message of a run states its objective.
  keywords: /\bgated?\b|^Objective: /im,
  *play(message) {
    if (!/^Objective: /m.test(message)) return answer(HOW_TO);
    if (message.startsWith('Plan this work')) return text(JSON.stringify({ tasks: [TASK] }));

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
