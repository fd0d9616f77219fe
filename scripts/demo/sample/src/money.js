const CURRENCY = 'USD';

export function formatMoney(cents) {
  return new Intl.NumberFormat('en', { style: 'currency', currency: CURRENCY }).format(cents / 100);
}
