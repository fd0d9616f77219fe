import type { Command } from 'commander';
import type { Services } from '../../services/create-services';
import type { Disposable } from '../../services/platform/events';
import type { Monitors } from '../../services/automation/monitors/api';
import { tokenFile, webhookToken } from '../../services/automation/monitors/sources/webhook/token';
import { choose } from '../../services/external-servers/choice';
import { messageOf } from '../../shared/errors';
import { webhookAddress } from '../../shared/monitor-text';
import type { Monitor, MonitorConfig } from '../../shared/monitors';
import { EXIT } from '../output/exit-codes';
import { addMonitorFlags, readMonitor, type SourceFlags } from '../flags/monitor';
import { deliveryRow, dryRunRows } from '../output/monitor-rows';
import { printRows } from '../output/tab-rows';
import { oneLine, say } from '../output/terminal';
import type { Runtime } from '../runtime/runtime';
import { lastFailure, tellPrompts } from '../output/troubles';

export function makeWatcher(command: Command, source: SourceFlags, runtime: Runtime): Command {
  command.option('--dry-run', 'show the target and what is due, and send nothing');
  command.option('--retry', 'first run again the work that failed in an earlier watch');
  return addMonitorFlags(command, source).action(async () => {
    const services = runtime.open();
    const config = await readMonitor(runtime, command, source);
    const flags = command.opts<{ dryRun?: boolean; retry?: boolean }>();
    if (flags.dryRun) await dryRun(services, config, runtime.data.database);
    else await watch(services, config, runtime, flags.retry);
  });
}

async function dryRun({ monitors }: Services, config: MonitorConfig, store: string): Promise<void> {
  const result = await monitors.dryRun(config);
  printRows(dryRunRows(config, result, store));
  const faults = result.findings.filter(({ status }) => status !== 'ok');
  say(faults.map(({ status, message }) => `${status === 'warn' ? 'warning' : status}: ${message}`));
  if (faults.some(({ status }) => status === 'error')) process.exitCode = EXIT.failed;
}

async function watch(
  services: Services,
  config: MonitorConfig,
  runtime: Runtime,
  retry = false,
): Promise<void> {
  const { monitors } = services;
  await refuseAmbiguity(services, config);
  await warnOfFaults(monitors, config);
  tellAddress(runtime, config);
  tellPrompts(services, (message) => say(oneLine(message)));
  let standing: string | undefined;
  let printing: Disposable | undefined;
  let failed = 0;
  const pausedItself = new AbortController();

  function report(monitor: Monitor): void {
    // Print deliveries only once this process owns the monitor, or a standby would print the owner's.
    if (monitor.ownedHere) printing ??= printDeliveries(monitors, monitor.id);
    if (retry) monitors.retry(monitor.id).catch((error: unknown) => say(oneLine(messageOf(error))));
    else if (monitor.failed > failed)
      say(oneLine(`warning: ${lastFailure(monitors, monitor)} To do so, watch again with --retry.`));
    [failed, retry] = [monitor.failed, false];
    if (monitor.paused) return pausedItself.abort(monitor.detail);
    const next = standingOf(monitor);
    if (!next || next === standing) return;
    standing = next;
    say(next);
  }

  const signal = AbortSignal.any([runtime.stop, pausedItself.signal]);
  await monitors.watch(config, signal, report).finally(() => printing?.dispose());
  if (!pausedItself.signal.aborted) return;
  say(oneLine(String(pausedItself.signal.reason)));
  process.exitCode = EXIT.waitsForPerson;
}

function printDeliveries(monitors: Monitors, monitorId: string): Disposable {
  let known = monitors.deliveries(monitorId);
  return monitors.onChange((changed) => {
    if (changed !== monitorId) return;
    const ids = new Set(known.map(({ id }) => id));
    known = monitors.deliveries(monitorId);
    printRows(
      known
        .filter(({ id }) => !ids.has(id))
        .toReversed()
        .map(deliveryRow),
    );
  });
}

/** A missing thread is fine, as the monitor waits for it. If several threads match, the user must choose one. */
export async function refuseAmbiguity(
  { servers }: Services,
  { target, folder }: MonitorConfig,
): Promise<void> {
  if (target.kind !== 'thread' || target.threadId) return;
  const wanted = { server: target.server, folder };
  const search = await servers.search(wanted);
  if (search.threads.length > 0) choose(search, wanted);
}

/** A monitor waits for a source or target that is missing, so a mistyped name would otherwise go unnoticed. */
export async function warnOfFaults(monitors: Monitors, config: MonitorConfig, id?: string): Promise<void> {
  const { findings } = await monitors.dryRun(config, id);
  for (const { area, status, message } of findings)
    if (status !== 'ok')
      say(oneLine(`warning: ${message} ${area === 'thread' ? 'Events wait for it.' : ''}`));
}

/** Also creates the token, so that a sender can be set up before the monitor first runs. */
export function tellAddress({ data }: Runtime, { source }: MonitorConfig): void {
  if (source.kind !== 'webhook') return;
  webhookToken(data, source.port);
  say(
    `POST events to ${webhookAddress(source.port)} with the bearer token in ${tokenFile(data, source.port)}`,
  );
}

function standingOf({ name, state, detail, owner, ownedHere, lastError }: Monitor): string | undefined {
  if (owner && !ownedHere) return oneLine(`Standing by: “${owner}” watches ${name}.`);
  if (state === 'failing') return oneLine(`error: ${lastError?.message} Trying again.`);
  if (detail) return oneLine(`Waiting: ${detail}`);
  return ownedHere ? oneLine(`Watching ${name}.`) : undefined;
}
