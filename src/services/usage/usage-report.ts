import { sumUsage, totalTokens, type UsageReport, type UsageSeries } from '../../shared/usage';
import type { Prices } from './prices';
import type { UsageRecord } from './usage-store';

const REPORT_DAYS = 30;

/** The local date `daysBack` days before `time`. Counts calendar days, since a day need not have 24 hours. */
export function localDate(time: Date, daysBack = 0): string {
  const date = new Date(Date.UTC(time.getFullYear(), time.getMonth(), time.getDate() - daysBack));
  return date.toISOString().slice(0, 10);
}

export function buildUsageReport(
  since: (day: string) => readonly UsageRecord[],
  prices: Prices,
  now: Date,
): UsageReport {
  const dates = Array.from({ length: REPORT_DAYS }, (_, index) => localDate(now, REPORT_DAYS - 1 - index));
  const records = since(localDate(now, REPORT_DAYS - 1));

  const toSeries = (group: readonly UsageRecord[], name = ''): UsageSeries => {
    const byDay = Map.groupBy(group, ({ day }) => day);
    const days = dates.map((date) => prices.sum(byDay.get(date) ?? []));
    return { name, days, total: sumUsage(days) };
  };
  /** A renamed account stays one series, under its latest name. */
  const seriesBy = (key: 'model' | 'accountId', name: 'model' | 'accountName'): UsageSeries[] =>
    [...Map.groupBy(records, (record) => record[key]).values()]
      .map((group) => toSeries(group, group.at(-1)?.[name]))
      .sort((a, b) => totalTokens(b.total) - totalTokens(a.total));

  const all = toSeries(records);
  return {
    days: all.days.map((total, index) => ({ date: dates[index] ?? '', total })),
    total: all.total,
    series: { model: seriesBy('model', 'model'), account: seriesBy('accountId', 'accountName') },
    faults: prices.faults,
  };
}
