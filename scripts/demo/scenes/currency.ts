import { ask, patch } from '../../../test/support/replies';
import { answer, remark, run, type Scene, succeeded } from '../scene';

const options = [
  { label: 'EUR', description: 'Euros, as in €4.50' },
  { label: 'GBP', description: 'Pounds sterling, as in £4.50' },
  { label: 'USD', description: 'US dollars, as in $4.50' },
];

const declaration = (code: string) => `const CURRENCY = '${code}';`;

export const currency: Scene = {
  example: 'Change the currency',
  shows: 'a question, and a patch that follows your answer',
  keywords: /\b(currenc|question|ask\b)/i,
  *play() {
    const source = yield run('cat src/money.js');
    const current = /const CURRENCY = '(\w+)';/.exec(source)?.[1];
    if (!current) return answer('I could not find the currency in [money.js](src/money.js).');

    const reply = yield [
      remark(`Prices are shown in ${current} now.`),
      ask([{ id: 'currency', header: 'Currency', question: 'Which currency should the shop use?', options }]),
    ];
    const chosen = options.find(({ label }) => reply.toUpperCase().includes(label))?.label;
    if (!chosen) return answer('This script knows only the currencies it offered, so I changed nothing.');
    if (chosen === current) return answer(`The shop already uses ${chosen}, so I changed nothing.`);

    const change = [
      '*** Update File: src/money.js',
      '@@',
      `-${declaration(current)}`,
      `+${declaration(chosen)}`,
    ];
    return succeeded(yield patch(change.join('\n')))
      ? answer(`Prices are now shown in **${chosen}**; see [money.js](src/money.js:1).`)
      : answer(`The patch was not applied, so prices are still in ${current}.`);
  },
};
