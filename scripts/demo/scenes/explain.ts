import { reasoning } from '../../../test/support/replies';
import { answer, run, type Scene } from '../scene';

const OVERVIEW = `## A small shopping cart

Prices are whole **cents** until they are shown, so no rounding error builds up.

| File | What it does |
| --- | --- |
| [cart.js](src/cart.js:5) | Prices a line and a whole cart |
| [money.js](src/money.js:3) | Formats cents for people |
| [receipt.js](scripts/receipt.js) | Prints a receipt |
| [cart.test.js](test/cart.test.js#L9) | Checks the prices |

Ten or more of an item should cost 10% less:

\`\`\`js
import { lineTotal } from './src/cart.js';

lineTotal({ cents: 100, quantity: 9 }); // 900
lineTotal({ cents: 100, quantity: 20 }); // 1800
\`\`\`

The edge of that rule is at \`src/cart.js:6\`. Say **Fix the failing test** to have it checked.`;

export const explain: Scene = {
  example: 'Explain this project',
  shows: 'streamed Markdown with a table, code and file links',
  keywords: /\b(explain|overview|describe|project|markdown)/i,
  *play() {
    yield [
      reasoning('**Getting oriented**\n\nThe pricing rules are the core, so I read them first.'),
      run('cat src/cart.js'),
    ];
    return answer(OVERVIEW);
  },
};
