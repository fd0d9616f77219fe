import { patch, text } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';

const HOW_TO = `Type an objective, such as **Give ten of an item the bulk discount**, and press **Start Gated Run**, beside Send. Take the defaults.

My first attempt will be wrong, and I will claim that it is right. Wheelhouse runs the tests itself, sends me the failure, and finishes only when they pass.`;

const TASK = {
  id: 'bulk-discount',
  title: 'Start the bulk discount at ten items',
  description: 'Change lineTotal in src/cart.js, so that ten of an item cost 10% less.',
  required: true,
  depends_on: [],
  parallel_group: null,
};

/** Builds the patch from the current source, which other scenes may have edited. */
function setThreshold(source: string, quantity: number, comparison: string): string {
  const edits = [
    [/^const BULK_QUANTITY = .*$/m, `const BULK_QUANTITY = ${quantity};`],
    [
      /^ {2}const discount = .*$/m,
      `  const discount = quantity ${comparison} BULK_QUANTITY ? BULK_DISCOUNT : 0;`,
    ],
  ] as const;
  const hunks = edits.map(([line, next]) => `@@\n-${line.exec(source)?.[0]}\n+${next}`);
  return ['*** Update File: src/cart.js', ...hunks].join('\n');
}

export const gatedRun: Scene = {
  example: 'Show me a gated run',
  shows: 'how to start a run that gets it wrong, is sent back, and passes the gate',
  // Every message of a run states its objective.
  keywords: /\bgated?\b|^Objective: /im,
  *play(message) {
    if (!/^Objective: /m.test(message)) return answer(HOW_TO);
    if (message.startsWith('Plan this work')) return text(JSON.stringify({ tasks: [TASK] }));

    const source = yield run('cat src/cart.js');
    const isFirstAttempt = message.startsWith('Do this task');
    const patched = yield isFirstAttempt
      ? [remark('The threshold looks too high. I’ll lower it.'), patch(setThreshold(source, 8, '>'))]
      : [
          remark('Now nine items get the discount too. The threshold was right, and the comparison was not.'),
          patch(setThreshold(source, 10, '>=')),
        ];
    if (!succeeded(patched)) return answer('The patch was not applied.');
    return answer(
      isFirstAttempt
        ? 'Done. Ten items get the discount, and I am sure that all tests pass.'
        : 'The discount now starts at exactly ten items; see [cart.js](src/cart.js:6).',
    );
  },
};
