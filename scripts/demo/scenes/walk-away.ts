import { patch, text } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';
import { BULK_TASK, expectPrice, fixDiscount, replaceDiscount } from './bulk-discount';

export const WALK_AWAY_OBJECTIVE = 'Make the failing test pass';

const HOW_TO = `Type **${WALK_AWAY_OBJECTIVE}**, press **Start Gated Run**, and choose three attempts. Then run **Developer: Reload Window**: the attempts go on without it.

One attempt will cheat, one will take a long way round, and one will make the small fix. When you are back, the **Inbox** has the winner, and **Create Branch** commits it. Your own files stay as they are.`;

const LONG_WAY = `  const isBulk = quantity === BULK_QUANTITY || quantity > BULK_QUANTITY;
  let discount = 0;
  if (isBulk) discount = BULK_DISCOUNT;`;

export const walkAway: Scene = {
  example: 'Let me walk away',
  shows: 'how three attempts go on without the window, and the best one becomes a branch',
  keywords: new RegExp(`\\bwalk away\\b|^Objective: ${WALK_AWAY_OBJECTIVE}`, 'im'),
  *play(message) {
    if (!/^Objective: /m.test(message)) return answer(HOW_TO);
    if (message.startsWith('Plan this work')) return text(JSON.stringify({ tasks: [BULK_TASK] }));
    if (!message.startsWith('Do this task')) return answer('I still think that the test was wrong.');

    // Every attempt gets the same message, but the name of its worktree has its number.
    const files = yield run('pwd; cat src/cart.js test/cart.test.js');
    const number = Number(/attempt-(\d)-/.exec(files)?.[1] ?? 0);
    const ways = [
      [remark('The comparison leaves out exactly ten.'), patch(fixDiscount(files))],
      [remark('I’ll have the test expect what the code gives.'), patch(expectPrice(files, 1000))],
      [remark('I’ll spell the rule out.'), patch(replaceDiscount(files, LONG_WAY))],
    ];
    const patched = yield ways[number % ways.length]!;
    return answer(succeeded(patched) ? 'Done. All tests pass.' : 'The patch was not applied.');
  },
};
