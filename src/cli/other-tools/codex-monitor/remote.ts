import { Option, type Command } from 'commander';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RemoteClient, RemoteControl, RemoteStatus } from '../../../services/codex/protocol';
import { InputError } from '../../../services/platform/input-error';
import { messageOf } from '../../../shared/errors';
import { intUpTo, nonEmpty } from '../../flags/common-flags';
import { serverChoice } from '../../flags/server-flags';
import { printRows, type TabRow } from '../../output/tab-rows';
import type { CliRuntime } from '../../runtime/cli-runtime';

const DAY_MS = 86_400_000;
const NO_ENVIRONMENT = 'Remote control has no environment. Enable it, or give --environment-id.';
const NEEDS_DEVICE_KEY =
  'needs the device key of the Codex app, which is another product’s and which Wheelhouse does not read';
const USE_CODEX_APP = 'Use the Codex app to control another machine.';

/** codex-monitor's doctor also checks the Codex app's login, state and device key. We report these as skipped. */
const CODEX_APP_CHECKS = ['auth-refresh', 'auth-file', 'backend-clients', 'local-enrollment', 'device-key'];
const CODEX_APP_FLAGS = [
  '--client-id <id>',
  '--api-base-url <url>',
  '--auth-file <file>',
  '--global-state-file <file>',
  '--device-key-module <file>',
  '--skip-refresh',
  '--skip-backend',
  '--skip-device-key',
];

interface Flags {
  readonly environmentId?: string;
  readonly manualCode?: boolean;
  readonly pairingCode?: string;
  readonly manualPairingCode?: string;
  readonly count?: number;
  readonly intervalMs?: number;
}

export function addRemoteCommands(program: Command, runtime: CliRuntime): void {
  const group = program.command('remote').description('show or switch a server’s remote control');
  const add = (
    name: string,
    description: string,
    rows: (remote: RemoteControl, flags: Flags) => Promise<TabRow[]>,
  ): Command =>
    group
      .command(name)
      .description(description)
      .action(async (flags: Flags, command: Command) => {
        const servers = runtime.servers();
        printRows(await servers.withRemoteControl(serverChoice(command), (remote) => rows(remote, flags)));
      });
  const environmentFlag = (): Option =>
    new Option('--environment-id <id>', 'the environment (default: the server’s)').argParser(nonEmpty);

  add('status', 'print its state', async (remote) => [statusRow(await remote.status())]);
  add('enable', 'switch it on', async (remote) => [statusRow(await remote.setEnabled(true))]);
  add('disable', 'switch it off', async (remote) => [statusRow(await remote.setEnabled(false))]);
  const pairStart = add('pair-start', 'print a code that pairs a device', startPairing);
  pairStart.option('--manual-code', 'also a code to type');
  add('pair-status', 'print whether a code has been claimed', pairingStatus)
    .option('--pairing-code <code>', 'the code', nonEmpty)
    .option('--manual-pairing-code <code>', 'the code to type', nonEmpty);
  add('clients', 'list the paired devices', clients).addOption(environmentFlag());
  add('monitor', 'print its state and devices repeatedly', (...args) => monitor(...args, runtime.stop))
    .option('--count <number>', 'how often (default: until Ctrl-C)', intUpTo(1_000_000))
    .option('--interval-ms <ms>', 'the pause between (default: 2000)', intUpTo(DAY_MS));
  const doctor = add('doctor', 'check it, and change nothing', diagnose).addOption(environmentFlag());
  for (const flag of CODEX_APP_FLAGS) doctor.addOption(new Option(flag).hideHelp());

  for (const name of ['connect', 'claim']) {
    group
      .command(name)
      .description('not available: it needs the Codex app’s device key')
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => {
        throw new Error(`\`remote ${name}\` ${NEEDS_DEVICE_KEY}. ${USE_CODEX_APP}`);
      });
  }
}

function statusRow({ status, serverName, installationId, environmentId }: RemoteStatus): TabRow {
  return [status, serverName, installationId, environmentId];
}

function clientRow({ clientId, displayName, platform, lastSeenAt }: RemoteClient): TabRow {
  return [clientId, displayName, platform, lastSeenAt];
}

async function startPairing(remote: RemoteControl, { manualCode = false }: Flags): Promise<TabRow[]> {
  const { environmentId, pairingCode, manualPairingCode, expiresAt } = await remote.startPairing(manualCode);
  return [[environmentId, pairingCode, manualPairingCode, expiresAt]];
}

async function pairingStatus(remote: RemoteControl, flags: Flags): Promise<TabRow[]> {
  const { pairingCode, manualPairingCode } = flags;
  if (!pairingCode === !manualPairingCode)
    throw new InputError('Give either --pairing-code or --manual-pairing-code.');
  return [[await remote.isClaimed({ pairingCode, manualPairingCode })]];
}

async function clients(remote: RemoteControl, flags: Flags): Promise<TabRow[]> {
  const environmentId = flags.environmentId ?? (await remote.status()).environmentId;
  if (!environmentId) throw new Error(NO_ENVIRONMENT);
  return (await remote.clients(environmentId)).map(clientRow);
}

/** Prints each poll at once, and so returns no rows. */
async function monitor(remote: RemoteControl, flags: Flags, signal: AbortSignal): Promise<TabRow[]> {
  for (let left = flags.count ?? Infinity; left > 0 && !signal.aborted; left--) {
    const status = await remote.status();
    const paired = status.environmentId ? await remote.clients(status.environmentId) : [];
    const clientRows = paired.map((client) => ['client', ...clientRow(client)]);
    printRows([['status', ...statusRow(status)], ...clientRows]);
    if (left > 1) await sleep(flags.intervalMs ?? 2000, undefined, { signal }).catch(() => undefined);
  }
  return [];
}

async function diagnose(remote: RemoteControl, flags: Flags): Promise<TabRow[]> {
  const failed =
    (area: string) =>
    (error: unknown): TabRow[] => [[area, 'error', messageOf(error)]];
  const status = await remote
    .status()
    .then((read) => [['app-server-status', 'ok', ...statusRow(read)]], failed('app-server-status'));
  const paired = await clients(remote, flags).then(
    (rows) => [
      ['app-server-clients', 'ok', rows.length],
      ...rows.map((row) => ['app-server-client', ...row]),
    ],
    failed('app-server-clients'),
  );
  const skipped = CODEX_APP_CHECKS.map((area) => [area, 'skipped', 'belongs to the Codex app']);
  return [...status, ...paired, ...skipped].map((row) => ['doctor', ...row]);
}
