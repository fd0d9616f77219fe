import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cartTotal, lineTotal } from '../src/cart.js';

test('nine of an item cost the full price', () => {
  assert.equal(lineTotal({ cents: 100, quantity: 9 }), 900);
});

test('ten of an item get the bulk discount', () => {
  assert.equal(lineTotal({ cents: 100, quantity: 10 }), 900);
});

test('a cart costs the sum of its lines', () => {
  const tea = { cents: 450, quantity: 2 };
  const apples = { cents: 50, quantity: 20 };
  assert.equal(cartTotal([tea, apples]), 1800);
});
