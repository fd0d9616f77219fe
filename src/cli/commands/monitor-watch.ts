import type { Command } from 'commander';
import { webhookToken, webhookTokenFile, type Monitors } from '../../services/automation/monitors';
import type { Services } from '../../services/create-services';
import { chooseThread } from '../../services/external-servers';
import type { Disposable } from '../../services/platform/events';
import { messageOf } from '../../shared/errors';
import type { SourceKind } from '../../shared/monitor-sources';
import { webhookAddress } from '../../shared/monitor-text';
import type { Monitor, MonitorConfig } from '../../shared/monitors';
import { addMonitorFlags, readMonitor } from '../flags/monitor-flags';
import { lastFailureText, logPrompts } from '../output/background-log';
import { dryRunRows } from '../output/codex-monitor-rows';
import { EXIT } from '../output/exit-codes';
import { deliveryRow } from '../output/monitor-rows';
import { printRows } from '../output/tab-rows';
import { oneLine, printErr } from '../output/terminal';
import type { CliRuntime } from '../runtime/cli-runtime';

export function asWatchCommand(command: Command, kind: SourceKind, runtime: CliRuntime): Command {
  command.option('--dry-run', 'show the target and what is due, and send nothing');
  command.option('--retry', 'first run again the work that failed in an earlier watch');
  return addMonitorFlags(command, kind).action(async () => {
    const services = runtime.open();
    const config = await readMonitor(runtime, command, kind);
    const flags = command.opts<{ dryRun?: boolean; retry?: boolean }>();
    if (flags.dryRun) await dryRun(services, config, runtime.data.database);
    else await watch(services, config, runtime, flags.retry);
  });
}

async function dryRun({ monitors }: Services, config: MonitorConfig, store: string): Promise<void> {
  const result = await monitors.dryRun(config);
  printRows(dryRunRows(config, result, store));
  const problems = result.findings.filter(({ status }) => status !== 'ok');
  printErr(problems.map(({ status, message }) => `${status === 'warn' ? 'warning' : status}: ${message}`));
  if (problems.some(({ status }) => status === 'error')) process.exitCode = EXIT.failed;
}

async function watch(
  services: Services,
  config: MonitorConfig,
  runtime: CliRuntime,
  retry = false,
): Promise<void> {
  const { monitors } = services;
  await rejectAmbiguousThread(services, config);
  await warnOfProblems(monitors, config);
  printWebhookAddress(runtime, config);
  logPrompts(services, (message) => printErr(oneLine(message)));
  let lastStatus: string | undefined;
  let deliveryPrinter: Disposable | undefined;
  let failed = 0;
  const selfPaused = new AbortController();

  function onUpdate(monitor: Monitor): void {
    // Print deliveries only once this process owns the monitor, or a standby would print the owner's.
    if (monitor.ownedHere) deliveryPrinter ??= printDeliveries(monitors, monitor.id);
    if (retry) monitors.retry(monitor.id).catch((error: unknown) => printErr(oneLine(messageOf(error))));
    else if (monitor.failed > failed)
      printErr(oneLine(`warning: ${lastFailureText(monitors, monitor)} To do so, watch again with --retry.`));
    [failed, retry] = [monitor.failed, false];
    if (monitor.paused) return selfPaused.abort(monitor.detail);
    const next = statusLine(monitor);
    if (!next || next === lastStatus) return;
    lastStatus = next;
    printErr(next);
  }

  const signal = AbortSignal.any([runtime.stop, selfPaused.signal]);
  await monitors.watch(config, signal, onUpdate).finally(() => deliveryPrinter?.dispose());
  if (!selfPaused.signal.aborted) return;
  printErr(oneLine(String(selfPaused.signal.reason)));
  process.exitCode = EXIT.waitsForPerson;
}

function printDeliveries(monitors: Monitors, monitorId: string): Disposable {
  let known = monitors.deliveries(monitorId);
  return monitors.onChange((changed) => {
    if (changed !== monitorId) return;
    const ids = new Set(known.map(({ id }) => id));
    known = monitors.deliveries(monitorId);
    const added = known.filter(({ id }) => !ids.has(id));
    printRows(added.toReversed().map(deliveryRow));
  });
}

/** A missing thread is fine, as the monitor waits for it. If several threads match, the user must choose one. */
export async function rejectAmbiguousThread(services: Services, config: MonitorConfig): Promise<void> {
  const { target, folder } = config;
  if (target.kind !== 'thread' || target.threadId) return;
  const wanted = { server: target.server, folder };
  const search = await services.externalServers.search(wanted);
  if (search.threads.length > 0) chooseThread(search, wanted);
}

/** A monitor waits for a source or target that is missing, so a mistyped name would otherwise go unnoticed. */
export async function warnOfProblems(monitors: Monitors, config: MonitorConfig, id?: string): Promise<void> {
  const { findings } = await monitors.dryRun(config, id);
  for (const { area, status, message } of findings)
    if (status !== 'ok')
      printErr(oneLine(`warning: ${message} ${area === 'thread' ? 'Events wait for it.' : ''}`));
}

/** Also creates the token, so that a sender can be set up before the monitor first runs. */
export function printWebhookAddress({ data }: CliRuntime, { source }: MonitorConfig): void {
  if (source.kind !== 'webhook') return;
  webhookToken(data, source.port);
  const tokenFile = webhookTokenFile(data, source.port);
  printErr(`POST events to ${webhookAddress(source.port)} with the bearer token in ${tokenFile}`);
}

function statusLine({ name, state, detail, owner, ownedHere, lastError }: Monitor): string | undefined {
  if (owner && !ownedHere) return oneLine(`Standing by: “${owner}” watches ${name}.`);
  if (state === 'failing') return oneLine(`error: ${lastError?.message} Trying again.`);
  if (detail) return oneLine(`Waiting: ${detail}`);
  return ownedHere ? oneLine(`Watching ${name}.`) : undefined;
}
