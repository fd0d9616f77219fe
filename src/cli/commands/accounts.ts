import type { Command } from 'commander';
import { accountStatusLines, describeAccount } from '../../shared/account-text';
import type { Account, AccountsState, Quota } from '../../shared/accounts';
import { jsonFlag, type ReportFlags } from '../flags/common-flags';
import { findAccount } from '../lookup/find-by-name';
import { isoTime, snakeCase } from '../output/json';
import { oneLine, print, printErr, printJson } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

export function addAccountCommands(program: Command, runtime: CliRuntime): void {
  const group = program.command('account').description('list accounts and providers, and choose one');
  group
    .command('list')
    .description('list the accounts with their quota; * marks the one in use')
    .addOption(jsonFlag())
    .action((flags: ReportFlags) => listAccounts(runtime, flags));
  group
    .command('use')
    .description('use an account from the next turn on, here and in every editor')
    .argument('<account>', 'its name or id')
    .addOption(jsonFlag())
    .action((nameOrId: string, flags: ReportFlags) => useAccount(runtime, nameOrId, flags));
}

async function listAccounts(runtime: CliRuntime, { json }: ReportFlags): Promise<void> {
  const { accounts } = runtime.open();
  await accounts.refresh();
  const { state } = accounts;
  if (json) return printJson(state.accounts.map((account) => accountJson(account, state)));
  print(
    state.accounts.flatMap((account) => [
      `${account.id === state.activeId ? '*' : ' '} ${oneLine(`${account.name} (${describeAccount(account)})`)}`,
      ...accountStatusLines(account, Date.now()).map((line) => `    ${oneLine(line)}`),
    ]),
  );
}

function useAccount(runtime: CliRuntime, nameOrId: string, { json }: ReportFlags): void {
  const { accounts } = runtime.open();
  const account = findAccount(accounts.state, nameOrId);
  accounts.choose(account.id);
  if (account.signedOut) printErr('It needs a sign-in or a key before a turn can run.');
  if (json) printJson(accountJson(account, accounts.state));
  else print(`The next turn uses ${oneLine(account.name)}.`);
}

function accountJson(account: Account, { activeId }: AccountsState): object {
  const { id, kind, name, chatGpt, provider, signedOut, exhausted, quota, quotaError } = account;
  return {
    id,
    name,
    kind: snakeCase(kind),
    active: id === activeId,
    signed_out: signedOut,
    exhausted,
    email: chatGpt?.email ?? null,
    plan: chatGpt?.plan ?? null,
    base_url: provider?.baseUrl ?? null,
    models: provider?.models ?? null,
    key_variable: provider?.keyVariable ?? null,
    quota: quota ? quotaJson(quota) : null,
    quota_error: quotaError ?? null,
  };
}

function quotaJson({ windows, blocked, readAt }: Quota): object {
  return {
    blocked,
    read_at: isoTime(readAt),
    windows: windows.map(({ remainingPercent, minutes, resetsAt }) => ({
      remaining_percent: remainingPercent,
      minutes: minutes ?? null,
      resets_at: isoTime(resetsAt),
    })),
  };
}
