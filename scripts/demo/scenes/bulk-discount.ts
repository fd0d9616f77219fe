// The task and the patches of the scenes that fix the sample's bulk discount.
export const BULK_TASK = {
  id: 'bulk-discount',
  title: 'Start the bulk discount at ten items',
  description: 'Change lineTotal in src/cart.js, so that ten of an item cost 10% less.',
  required: true,
  depends_on: [],
  parallel_group: null,
};

/** Builds a patch of one line from the file's current text, which other scenes may have edited. */
function replaceLine(path: string, content: string, line: RegExp, next: string): string {
  return `*** Update File: ${path}\n@@\n-${line.exec(content)?.[0]}\n${next.replace(/^/gm, '+')}`;
}

export function expectPrice(tests: string, cents: number): string {
  const next = `  assert.equal(lineTotal({ cents: 100, quantity: 10 }), ${cents});`;
  return replaceLine('test/cart.test.js', tests, /^ {2}assert.*quantity: 10 .*$/m, next);
}

export function replaceDiscount(source: string, next: string): string {
  return replaceLine('src/cart.js', source, /^ {2}const discount = .*$/m, next);
}

export function fixDiscount(source: string): string {
  return replaceDiscount(source, '  const discount = quantity >= BULK_QUANTITY ? BULK_DISCOUNT : 0;');
}
