// Prints a receipt at the speed of a till, and saves a copy to the file given as the argument.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { cartTotal, lineTotal } from '../src/cart.js';
import { formatMoney } from '../src/money.js';

const cart = [
  { name: 'Green tea', cents: 450, quantity: 2 },
  { name: 'Apples', cents: 50, quantity: 10 },
  { name: 'Rye bread', cents: 320, quantity: 1 },
  { name: 'Eggs', cents: 35, quantity: 12 },
  { name: 'Honey', cents: 780, quantity: 1 },
];

const row = (label, cents) => label.padEnd(18) + formatMoney(cents).padStart(8);
const rows = cart.map((line) => row(`${line.quantity} x ${line.name}`, lineTotal(line)));
rows.push(row('Total', cartTotal(cart)));

for (const text of rows) {
  await sleep(600);
  console.log(text);
}
if (process.argv[2]) writeFileSync(process.argv[2], `${rows.join('\n')}\n`);
