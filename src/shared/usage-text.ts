import { count, formatNumber } from './format';
import { isEmpty, tokensOf, type Total } from './usage';

const HALF_A_CENT = 0.005;

/** "980", "12.3K", "4.5M". */
export function shortNumber(value: number): string {
  return value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

export function dollars(amount: number): string {
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

/** "~$1.20", with "+" if the cost is incomplete. An unknown cost is never shown as zero. */
export function costText(total: Total): string {
  const { cost } = total;
  if (isEmpty(total)) return dollars(0);
  if (cost === undefined) return 'unknown';
  const isTiny = cost > 0 && cost < HALF_A_CENT;
  if (omissions(total).length > 0) return `~${dollars(isTiny ? 0.01 : cost)}+`;
  return isTiny ? '<$0.01' : `~${dollars(cost)}`;
}

/** "12.3K tokens · ~$0.04". */
export function summaryText(total: Total): string {
  if (tokensOf(total) === 0 && total.unreported > 0) return 'Tokens not reported';
  const cost = total.unpriced.length > 0 && total.cost === undefined ? 'cost unknown' : costText(total);
  return `${shortNumber(tokensOf(total))} tokens · ${cost}`;
}

/** A sentence for each thing that the cost leaves out. */
export function omissions({ unpriced, unreported }: Total): string[] {
  const sentences: string[] = [];
  if (unpriced.length > 0) sentences.push(`Leaves out ${unpriced.join(', ')}, for which no price is set.`);
  if (unreported > 0)
    sentences.push(`Leaves out ${count(unreported, 'turn')} whose tokens Codex did not report.`);
  return sentences;
}

/** For a tooltip or a screen reader. */
export function detailText(subject: string, total: Total): string {
  const input = formatNumber(total.input + total.cacheWrite);
  return [
    `${subject}: estimated cost ${costText(total)}.`,
    `Tokens: ${input} input, ${formatNumber(total.cachedInput)} cached, ${formatNumber(total.output)} output.`,
    ...(total.fast ? ['Includes fast mode.'] : []),
    ...omissions(total),
  ].join('\n');
}
