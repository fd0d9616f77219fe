import { sum, tokensOf, type Series, type UsageReport } from '../../shared/usage';
import type { UsageRecord } from './usage-store';
import type { Prices } from './prices';

const REPORT_DAYS = 30;

/** The local date `daysBack` days before `time`. Counts calendar days, since a day need not have 24 hours. */
export function dayOf(time: Date, daysBack = 0): string {
  const date = new Date(Date.UTC(time.getFullYear(), time.getMonth(), time.getDate() - daysBack));
  return date.toISOString().slice(0, 10);
}

export function buildReport(
  since: (day: string) => readonly UsageRecord[],
  prices: Prices,
  now: Date,
): UsageReport {
  const dates = Array.from({ length: REPORT_DAYS }, (_, index) => dayOf(now, REPORT_DAYS - 1 - index));
  const records = since(dayOf(now, REPORT_DAYS - 1));

  const seriesOf = (share: readonly UsageRecord[], name = ''): Series => {
    const byDay = Map.groupBy(share, ({ day }) => day);
    const days = dates.map((date) => sum((byDay.get(date) ?? []).map((record) => prices.totalOf(record))));
    return { name, days, total: sum(days) };
  };
  /** A renamed account stays one series, under its latest name. */
  const split = (key: 'model' | 'accountId', name: 'model' | 'accountName'): Series[] =>
    [...Map.groupBy(records, (record) => record[key]).values()]
      .map((share) => seriesOf(share, share.at(-1)?.[name]))
      .sort((a, b) => tokensOf(b.total) - tokensOf(a.total));

  const all = seriesOf(records);
  return {
    days: all.days.map((total, index) => ({ date: dates[index] ?? '', total })),
    total: all.total,
    series: { model: split('model', 'model'), account: split('accountId', 'accountName') },
    faults: prices.faults,
  };
}
