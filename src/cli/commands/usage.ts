import type { Command } from 'commander';
import { formatNumber } from '../../shared/format';
import {
  isEmptyUsage,
  NO_USAGE,
  totalTokens,
  type UsageReport,
  type UsageSeries,
  type UsageTotal,
} from '../../shared/usage';
import { costOmissions, formatCost } from '../../shared/usage-text';
import { detailedFlag, jsonFlag, type ReportFlags } from '../flags/common-flags';
import { alignColumns } from '../output/columns';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

type UsageRow = Pick<UsageSeries, 'name' | 'total'>;

export function addUsageCommand(program: Command, runtime: CliRuntime): void {
  program
    .command('usage')
    .description('show the tokens and estimated cost of the last 30 days, in all projects')
    .addOption(detailedFlag('each day'))
    .addOption(jsonFlag())
    .action(({ detailed = false, json }: ReportFlags) => {
      const report = runtime.open().usage.report();
      printErr(report.faults.map(oneLine));
      if (json) printJson(usageReportJson(report));
      else print(usageLines(report, detailed));
    });
}

function usageLines({ days, total, series }: UsageReport, detailed: boolean): string[] {
  if (isEmptyUsage(total)) return [`Nothing has been used in the last ${days.length} days.`];
  const periods = [
    { name: 'Today', total: days.at(-1)?.total ?? NO_USAGE },
    { name: `Last ${days.length} days`, total },
  ];
  const used = days.filter((day) => detailed && !isEmptyUsage(day.total));
  const rows = [
    ...table('Period', periods),
    ...table('Model', series.model),
    ...table('Account', series.account),
    ...table(
      'Day',
      used.map((day) => ({ name: day.date, total: day.total })),
    ),
  ];
  return [
    ...alignColumns(rows),
    ...costOmissions(total).map(oneLine),
    'Costs are estimates at API list prices, not a bill. A ChatGPT plan is not billed by the token.',
  ];
}

/** Ends in an empty row. */
function table(heading: string, rows: readonly UsageRow[]): string[][] {
  const cells = rows.map(({ name, total }) => [
    oneLine(name),
    ...[total.input + total.cacheWrite, total.cachedInput, total.output].map(formatNumber),
    formatCost(total),
  ]);
  return rows.length > 0 ? [[heading, 'Input', 'Cached', 'Output', 'Estimated cost'], ...cells, []] : [];
}

function usageReportJson({ days, total, series }: UsageReport): object {
  const named = (rows: readonly UsageRow[]): object[] =>
    rows.map((row) => ({ name: row.name, ...totalJson(row.total) }));
  return {
    today: totalJson(days.at(-1)?.total ?? NO_USAGE),
    total: totalJson(total),
    models: named(series.model),
    accounts: named(series.account),
    days: days.map((day) => ({ date: day.date, ...totalJson(day.total) })),
  };
}

function totalJson(total: UsageTotal): object {
  return {
    tokens: totalTokens(total),
    input_tokens: total.input,
    cached_input_tokens: total.cachedInput,
    cache_write_tokens: total.cacheWrite,
    output_tokens: total.output,
    cost_usd: total.cost ?? (isEmptyUsage(total) ? 0 : null),
    unpriced_models: total.unpriced,
    unreported_turns: total.unreported,
  };
}
