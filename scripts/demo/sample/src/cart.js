const BULK_QUANTITY = 10;
const BULK_DISCOUNT = 0.1;

/** The price of one line in cents. Ten or more of an item cost 10% less. */
export function lineTotal({ cents, quantity }) {
  const discount = quantity > BULK_QUANTITY ? BULK_DISCOUNT : 0;
  return Math.round(cents * quantity * (1 - discount));
}

export function cartTotal(lines) {
  return lines.reduce((sum, line) => sum + lineTotal(line), 0);
}
